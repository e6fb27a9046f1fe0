#include "harness/fuel/invariants/tick.h"

#include <bit>
#include <utility>

namespace respawn::fuel {
namespace {

using enum TickFault;

struct TickReader {
  const ListMirror& before;
  const SavePoints& points;
  const Tuning& tuning;
  bool near_last_save;
  Side clear;  // of the distance that clears the list

  Reading read(const Change& change) const {
    const std::size_t kept = before.size() - change.dropped;
    const bool cleared = kept == 0 && (clear == Side::kOver || clear == Side::kEither);
    // A list of under four can lose all its entries, and the tick's first too, just by being full.
    const bool full = change.added >= tuning.capacity;
    if (kept == 0 && !cleared && !full) {
      // A short list cannot have been full, so there the distance clear is the likely fault.
      return {&change,
              before.size() + 3 < never_dropped(tuning) ? kClearedForNothing : kLostEntries};
    }
    if (kept > 0 && change.dropped > 0 && kept + change.added < never_dropped(tuning)) {
      return {&change, kLostEntries};
    }
    Reading best{&change, kForeignPoint};
    for (unsigned saved = 0; saved < 8 && best.fault != kNone; ++saved) {
      const auto count = static_cast<std::size_t>(std::popcount(saved));
      if (count < change.added || (count > change.added && !full)) continue;
      const auto consider = [&](bool from_empty) {
        const Reading other = follow(change, saved, from_empty);
        if (other.fault < best.fault) best = other;
      };
      consider(cleared);
      if (cleared && full && clear == Side::kEither) consider(false);
    }
    if (kept > 0 && clear == Side::kOver) best.fault = kNotCleared;
    return best;
  }

  /// Goes through the three points as if the tick had saved those of `saved`.
  Reading follow(const Change& change, unsigned saved, bool from_empty) const {
    std::array<vec3, 3> entries{};
    std::size_t unmatched = change.added;
    for (std::size_t i = 3; i-- > 0;) {
      if ((saved & (1U << i)) == 0) continue;
      entries[i] = unmatched > 0 ? change.points[--unmatched] : points[i].at;
      if (!nearly_same_place(entries[i], points[i].at, tuning)) return {&change, kForeignPoint};
    }
    std::optional<vec3> newest;
    std::optional<vec3> second;
    if (!from_empty && before.size() >= 1) newest = before.at(before.size() - 1);
    if (!from_empty && before.size() >= 2) second = before.at(before.size() - 2);
    bool gated = near_last_save;
    for (std::size_t i = 0; i < 3; ++i) {
      const bool saves = (saved & (1U << i)) != 0;
      const TickFault fault = saves ? judge_save(points[i], entries[i], newest)
                                    : judge_skip(points[i], newest, second, gated);
      if (fault != kNone) return {&change, fault, saved, i, newest};
      if (saves) second = std::exchange(newest, entries[i]);
      gated = gated || saves;
    }
    return {&change, kNone, saved};
  }

  TickFault judge_save(const SavePoint& point, vec3 entry,
                       const std::optional<vec3>& newest) const {
    if (!newest) return kNone;
    // The subject may have measured from the point as we round it, or as it does.
    if (side_of(entry, *newest, tuning.spacing) == Side::kUnder &&
        side_of(point.at, *newest, tuning.spacing) == Side::kUnder) {
      return kSavedTooNear;
    }
    return point.refused != nullptr ? kSavedRefused : kNone;
  }

  TickFault judge_skip(const SavePoint& point, const std::optional<vec3>& newest,
                       const std::optional<vec3>& second, bool gated) const {
    const auto near = [&](const std::optional<vec3>& entry) {
      return entry && side_of(point.at, *entry, allowed_spacing(tuning)) != Side::kOver;
    };
    const bool forbidden = point.flaw() != nullptr || point.may_be_too_high;
    return forbidden || (gated && newest) || near(newest) || near(second) ? kNone : kSkipped;
  }
};

}  // namespace

SavePoints survey_points(const VehicleState& vehicle, const World& world, const Tuning& tuning) {
  const char* everywhere = bad_state(vehicle, tuning);
  if (everywhere == nullptr && !world.exists(vehicle.position)) {
    everywhere = "the world does not exist there";
  }
  SavePoints points;
  const std::array<vec3, 3> places = save_points(vehicle, tuning);
  for (std::size_t i = 0; i < points.size(); ++i) {
    SavePoint& point = points[i] = {places[i], everywhere};
    if (world.is_colliding(vehicle.position, point.at)) point.refused = "something is in the way";
    if (out_of_area(point.at, tuning)) point.unsafe = "it is out of area";
    if (world.is_water(point.at)) point.unsafe = "it is in water";
    if (i == 0) continue;
    const double excess = double{point.at.y} - world.ground_y(point.at) - tuning.max_height;
    if (!(excess >= -kTolerance) || excess == 0) continue;
    const Side own_spot = side_of(point.at, vehicle.position, tuning.own_spot);
    point.may_be_too_high = own_spot == Side::kOver || own_spot == Side::kEither;
    if (excess > kTolerance && own_spot == Side::kOver)
      point.refused = "it is over {height:g} m above the ground";
  }
  return points;
}

Reading read_tick(const ListMirror& before, std::span<const Change> changes,
                  const SavePoints& points, std::optional<vec3> last_saved_from,
                  const Tuning& tuning) {
  const vec3 here = points[0].at;
  const TickReader reader{
      before, points, tuning,
      last_saved_from && may_be_under(side_of(here, *last_saved_from, allowed_gate(tuning))),
      before.size() == 0 ? Side::kEither
                         : side_of(here, before.at(before.size() - 1), tuning.clear_distance)};
  Reading best = reader.read(changes.front());
  for (std::size_t i = 1; i < changes.size() && best.fault != kNone; ++i) {
    if (const Reading other = reader.read(changes[i]); other.fault < best.fault) best = other;
  }
  return best;
}

}  // namespace respawn::fuel
