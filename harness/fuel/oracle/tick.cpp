#include "harness/fuel/oracle/tick.h"

namespace respawn::fuel {
namespace {

constexpr std::array<std::uint8_t, 8> kBitsSet{0, 1, 1, 2, 1, 2, 2, 3};

}  // namespace

Reading Tick::read(std::span<const Change> changes) const {
  const Side clear = before.size() == 0
                         ? Side::kEither
                         : side_of(points[0].at, before.newest(), tuning.clear_distance);
  Reading best = read(changes.front(), clear);
  for (std::size_t i = 1; i < changes.size() && best.fault != TickFault::kNone; ++i) {
    if (const Reading other = read(changes[i], clear); other.fault < best.fault) best = other;
  }
  return best;
}

Reading Tick::read(const Change& change, Side clear) const {
  using enum TickFault;
  const std::size_t kept = before.size() - change.dropped;
  const bool cleared = kept == 0 && (clear == Side::kOver || clear == Side::kEither);
  // A list of under four can lose all its entries, and the tick's first too, just by being full.
  const bool full = change.added >= tuning.capacity;
  if (kept == 0 && !cleared && !full) {
    // A short list cannot have been full, so there the distance clear is the likely fault.
    return {&change, before.size() + 3 < never_dropped(tuning) ? kClearedForNothing : kLostEntries};
  }
  const bool not_cleared = kept > 0 && clear == Side::kOver;
  const bool too_few =
      kept > 0 && change.dropped > 0 && kept + change.added < never_dropped(tuning);
  if ((too_few || change.leaves_gap) && !not_cleared) return {&change, kLostEntries};

  Reading best{&change, kForeignPoint};
  for (std::uint8_t saved = 0; saved < 8 && best.fault != kNone; ++saved) {
    if (kBitsSet[saved] < change.added || (kBitsSet[saved] > change.added && !full)) continue;
    const auto consider = [&](bool from_empty) {
      const Reading other = follow({&change, kNone, saved, 0, from_empty});
      if (other.fault < best.fault) best = other;
    };
    consider(cleared);
    if (cleared && full && clear == Side::kEither) consider(false);
  }
  if (not_cleared) best.fault = kNotCleared;
  return best;
}

Tail Tick::start(const Reading& reading) const {
  const std::size_t size = reading.from_empty ? 0 : before.size();
  return {size > 0 ? &before.newest() : nullptr, size > 1 ? &before.newest(1) : nullptr,
          near_last_save};
}

/// As the subject rounded it, unless the same tick dropped it again.
const vec3& Tick::entry_for(const Reading& reading, std::size_t point) const {
  const std::size_t later = kBitsSet[reading.saved >> (point + 1)];
  const Change& change = *reading.change;
  return later < change.added ? change.points[change.added - 1 - later] : points[point].at;
}

/// Goes through the three points as if the tick had saved those that the reading says.
Reading Tick::follow(Reading reading) const {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (reading.saves(i) && !nearly_same_place(entry_for(reading, i), points[i].at, tuning))
      return {reading.change, TickFault::kForeignPoint};
  }
  Tail tail = start(reading);
  for (std::uint8_t i = 0; i < 3 && reading.fault == TickFault::kNone; ++i) {
    reading.point = i;
    if (reading.saves(i)) {
      reading.fault = judge_save(reading, i, tail);
      tail.push(entry_for(reading, i));
    } else if (allowance(i, tail) == Allowance::kNone) {
      reading.fault = TickFault::kSkipped;
    }
  }
  return reading;
}

Tail Tick::tail_at(const Reading& reading, std::size_t point) const {
  Tail tail = start(reading);
  for (std::size_t i = 0; i < point; ++i) {
    if (reading.saves(i)) tail.push(entry_for(reading, i));
  }
  return tail;
}

TickFault Tick::judge_save(const Reading& reading, std::size_t i, const Tail& tail) const {
  const SavePoint& point = points[i];
  if (tail.newest == nullptr) return TickFault::kNone;
  // The subject may have measured from the point as it rounds it, as we do, or not rounded at all.
  const auto too_near = [&](vec3 place) {
    return side_of(place, *tail.newest, tuning.spacing) == Side::kUnder;
  };
  if (too_near(entry_for(reading, i)) && too_near(point.at) &&
      glm::distance(unrounded_point(vehicle, i, tuning), glm::dvec3(*tail.newest)) <
          tuning.spacing - tolerance_at(tuning.spacing)) {
    return TickFault::kSavedTooNear;
  }
  return point.refused != nullptr ? TickFault::kSavedRefused : TickFault::kNone;
}

Allowance Tick::allowance(std::size_t i, const Tail& tail) const {
  const SavePoint& point = points[i];
  const auto near = [&](const vec3* entry) {
    return entry != nullptr && side_of(point.at, *entry, allowed_spacing(tuning)) != Side::kOver;
  };
  if (point.flaw() != nullptr || point.in_void) return Allowance::kUnsafe;
  if (near(tail.newest)) return Allowance::kNearNewest;
  if (tail.gated && tail.newest != nullptr) return Allowance::kGate;
  if (near(tail.second)) return Allowance::kNearSecond;
  return point.on_an_edge ? Allowance::kEdge : Allowance::kNone;
}

}  // namespace respawn::fuel
