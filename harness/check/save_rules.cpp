#include "harness/check/save_rules.h"

#include <fmt/format.h>

#include <bit>

#include "harness/io/text.h"
#include "harness/model/list_model.h"

namespace respawn::harness {
namespace {

using enum Reading::Verdict;

constexpr std::size_t kNeverDropped = 64;

/// The newest two entries, as a tick goes from point to point.
struct Tail {
  std::optional<vec3> newest;
  std::optional<vec3> second;

  // No float is exactly 10.1, so there is no "exactly on" to be strict about.
  [[nodiscard]] bool excuses(vec3 point) const {
    const auto near = [&](const std::optional<vec3>& entry) {
      return entry && side_of(point, *entry, 10.1) != Side::kOver;
    };
    return near(newest) || near(second);
  }
};

}  // namespace

TickFacts::TickFacts(const VehicleState& state, const World& world) : vehicle(state) {
  const char* everywhere = bad_state(state);
  if (everywhere == nullptr && !world.exists(state.position)) {
    everywhere = "the world does not exist there";
  }
  const std::array<vec3, 3> places = save_points(state);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Point& point = points[i];
    point.at = places[i];
    point.refused = everywhere;
    if (world.is_colliding(state.position, point.at)) point.refused = "something is in the way";
    if (out_of_area(point.at)) point.unsafe = "it is out of area";
    if (world.is_water(point.at)) point.unsafe = "it is in water";
    if (i == 0) continue;
    const double excess = double{point.at.y} - world.ground_y(point.at) - 50;
    point.may_be_too_high = excess >= -kTolerance && excess != 0;
    if (excess > kTolerance) point.refused = "it is over 50 m above the ground";
  }
}

SaveRules::SaveRules(const ListMirror& before, const TickFacts& tick,
                     std::optional<vec3> last_saved_from)
    : before_(before),
      tick_(tick),
      near_last_save_(last_saved_from &&
                      may_be_under(side_of(tick.vehicle.position, *last_saved_from, 10))),
      clear_(before.size() == 0
                 ? Side::kEither
                 : side_of(tick.vehicle.position, before.at(before.size() - 1), 1000)) {}

Reading SaveRules::kindest(const std::vector<Change>& changes) const {
  Reading best = read(changes.front());
  for (std::size_t i = 1; i < changes.size() && best.verdict != kFine; ++i) {
    if (const Reading other = read(changes[i]); other.verdict < best.verdict) best = other;
  }
  return best;
}

Reading SaveRules::read(const Change& change) const {
  const std::size_t count = before_.size();
  const std::size_t kept = count - change.dropped;
  if (kept == 0 && (clear_ == Side::kUnder || clear_ == Side::kOn)) {
    // A short list cannot have been full, so there the distance clear is the likely fault.
    return {&change, count < kNeverDropped - 3 ? kClearedForNothing : kLostEntries};
  }
  if (kept > 0 && change.dropped > 0 && kept + change.added < kNeverDropped) {
    return {&change, kLostEntries};
  }
  Reading best{&change, kForeignPoint};
  for (unsigned saved = 0; saved < 8 && best.verdict != kFine; ++saved) {
    if (!saves_these(change, saved)) continue;
    if (const Reading other = judge(change, saved); other.verdict < best.verdict) best = other;
  }
  if (kept > 0 && must_clear()) best.verdict = kNotCleared;
  return best;
}

bool SaveRules::saves_these(const Change& change, unsigned saved) const {
  if (static_cast<std::size_t>(std::popcount(saved)) != change.added) return false;
  for (std::size_t i = 0, next = 0; i < 3; ++i) {
    if ((saved & (1U << i)) == 0) continue;
    if (!nearly_same_place(change.points[next++], tick_.points[i].at)) return false;
  }
  return true;
}

Reading SaveRules::judge(const Change& change, unsigned saved) const {
  Tail tail;
  if (const std::size_t count = before_.size(); change.dropped < count) {
    tail.newest = before_.at(count - 1);
    if (count >= 2) tail.second = before_.at(count - 2);
  }
  for (std::size_t i = 0, next = 0; i < 3; ++i) {
    const TickFacts::Point& point = tick_.points[i];
    const auto verdict = [&](Reading::Verdict found) {
      return Reading{&change, found, saved, i, tail.newest.value_or(vec3(0)), !tail.newest};
    };
    if ((saved & (1U << i)) != 0) {
      const vec3 entry = change.points[next++];
      // The subject may have measured from the point as we round it, or as it does.
      if (tail.newest && side_of(entry, *tail.newest, 10) == Side::kUnder &&
          side_of(point.at, *tail.newest, 10) == Side::kUnder) {
        return verdict(kSavedTooNear);
      }
      if (tail.newest && point.refused != nullptr) return verdict(kSavedRefused);
      tail = {entry, tail.newest};
      continue;
    }
    const bool forbidden =
        point.refused != nullptr || point.unsafe != nullptr || point.may_be_too_high;
    const bool gated = tail.newest && (near_last_save_ || next > 0);
    if (!forbidden && !gated && !tail.excuses(point.at)) return verdict(kSkipped);
  }
  return {&change, kFine, saved};
}

std::string SaveRules::name(std::size_t point) const {
  const std::string where = describe(tick_.points[point].at);
  if (point == 0) return "the vehicle's position " + where;
  return fmt::format("the point {} m ahead, {},", 5 * point, where);
}

Complaint SaveRules::complain(const Reading& reading) const {
  const Change& change = *reading.change;
  const TickFacts::Point& point = tick_.points[reading.point];
  const double gap = distance_between(point.at, reading.newest);
  const std::size_t count = before_.size();
  const double away =
      count > 0 ? distance_between(tick_.vehicle.position, before_.at(count - 1)) : 0;
  switch (reading.verdict) {
    case kSavedTooNear:
      return {fmt::format("{} is skipped: it is {:g} m from the newest entry", name(reading.point),
                          gap),
              "a point under 10 m from the newest entry is saved"};
    case kSavedRefused:
      return {fmt::format("{} is skipped: {}", name(reading.point), point.refused),
              fmt::format("a point is saved although {}", point.refused)};
    case kSkipped:
      return {
          fmt::format("{} is saved: it passes every check, and {}", name(reading.point),
                      reading.list_was_empty ? "the list is empty"
                                             : fmt::format("is {:g} m from the newest entry", gap)),
          "a point that the game saves is skipped"};
    case kNotCleared:
      return {
          fmt::format("the list is emptied: the vehicle is {:g} m from the newest entry", away),
          fmt::format("the list keeps {}", count_of(count - change.dropped, "entry", "entries"))};
    case kClearedForNothing:
      return {fmt::format("the list stays: the vehicle is only {:g} m from the newest entry", away),
              "the list is emptied"};
    case kLostEntries:
      return {
          "a tick drops only old entries, and never the newest 64",
          fmt::format("{} of {} entries are gone, and the size is {}", with_commas(change.dropped),
                      with_commas(count), with_commas(count - change.dropped + change.added))};
    case kForeignPoint:
    case kFine:
      break;
  }
  std::vector<std::string> added;
  added.reserve(change.added);
  for (std::size_t i = 0; i < change.added; ++i) added.push_back(describe(change.points[i]));
  return {
      fmt::format("a tick saves from {}, {} and {}, in that order", describe(tick_.points[0].at),
                  describe(tick_.points[1].at), describe(tick_.points[2].at)),
      fmt::format("the tick saves {}", fmt::join(added, ", "))};
}

std::optional<Complaint> SaveRules::unsafe_save(const Reading& reading) const {
  for (std::size_t i = 0; i < 3; ++i) {
    const TickFacts::Point& point = tick_.points[i];
    const char* why = point.refused != nullptr ? point.refused : point.unsafe;
    if ((reading.saved & (1U << i)) == 0 || why == nullptr) continue;
    return Complaint{fmt::format("{} is skipped: {}", name(i), why),
                     fmt::format("{} is saved although {}", describe(point.at), why)};
  }
  return std::nullopt;
}

}  // namespace respawn::harness
