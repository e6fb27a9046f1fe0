#include "harness/fuel/oracle/tick.h"
#include "harness/fuel/oracle/tolerance.h"

namespace respawn::fuel {
namespace {

void survey_place(SavePoint& point, vec3 vehicle, const auto& world, const Tuning& tuning) {
  const int in_void = int{!world.exists(vehicle)} + int{!world.exists(point.at)};
  point.has_one_end_in_void = in_void == 1;
  if (in_void == 2 && point.refused == nullptr) point.refused = "the world does not exist there";
  if (world.is_colliding(vehicle, point.at)) {
    point.refused = "something is in the way";
    point.in_wall = world.is_colliding(point.at, point.at);
  }
  if (out_of_area(point.at, tuning)) point.unsafe = "it is out of area";
  if (world.is_water(point.at)) point.unsafe = "it is in water";
}

void survey_ahead(SavePoint& point, vec3 vehicle, const auto& world, const Tuning& tuning) {
  survey_place(point, vehicle, world, tuning);
  const double excess = double{point.at.y} - world.ground_y(point.at) - tuning.max_height;
  if (!(excess >= -kTolerance) || excess == 0) return;
  const Side own_spot = side_of(point.at, vehicle, tuning.own_spot);
  point.on_an_edge = own_spot == Side::kOver || own_spot == Side::kEither;
  if (excess > kTolerance && own_spot == Side::kOver)
    point.refused = "it is over {height:g} m above the ground";
}

SavePoints survey(const VehicleState& vehicle, const auto& world, const Tuning& tuning) {
  const char* everywhere = bad_state(vehicle, tuning);
  const std::array<vec3, 3> places = save_points(vehicle, tuning);
  SavePoints points{{{.at = places[0], .refused = everywhere},
                     {.at = places[1], .refused = everywhere},
                     {.at = places[2], .refused = everywhere}}};
  survey_place(points[0], vehicle.position, world, tuning);
  for (SavePoint& point : std::span(points).last(2))
    survey_ahead(point, vehicle.position, world, tuning);
  return points;
}

/// How many bits each number has set. Plain x86-64 has no instruction for that.
constexpr std::array<std::uint8_t, 8> kBitsSet{0, 1, 1, 2, 1, 2, 2, 3};

}  // namespace

SavePoints survey_points(const FrameInput& input, const World& world, const Tuning& tuning) {
  return input.open_ground ? survey(input.vehicle, static_cast<const OpenGround&>(world), tuning)
                           : survey(input.vehicle, world, tuning);
}

bool allow_for_rounding_at_edges(SavePoints& points, const VehicleState& vehicle,
                                 const World& world, const Tuning& tuning) {
  if (bad_state(vehicle, tuning) != nullptr) return false;
  bool any = false;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const SavePoint ours = points[i];
    const glm::dvec3 exact = unrounded_point(vehicle, i, tuning);
    // Each corner of the box that rounding allows. A bit of `corner` picks the side on one axis.
    for (unsigned corner = 0; corner < 8; ++corner) {
      SavePoint theirs{ours.at};
      for (int axis = 0; axis < 3; ++axis) {
        const float slack =
            exact[axis] == ours.at[axis] ? 0 : rounding_slack(ours.at[axis], tuning);
        theirs.at[axis] += (corner >> axis & 1U) != 0 ? slack : -slack;
      }
      survey_ahead(theirs, vehicle.position, world, tuning);
      if (theirs.has_same_flaws(ours)) continue;
      any = true;
      points[i].on_an_edge = true;
      if (theirs.refused == nullptr) points[i].refused = nullptr;
      if (theirs.unsafe == nullptr) points[i].unsafe = nullptr;
    }
  }
  return any;
}

TickReading Tick::read(std::span<const ListChange> changes) const {
  const Side clear = before.size() == 0
                         ? Side::kEither
                         : side_of(points[0].at, before.newest(), tuning.clear_distance);
  TickReading best = read_one(changes.front(), clear);
  for (std::size_t i = 1; i < changes.size() && best.fault != TickFault::kNone; ++i) {
    if (const TickReading other = read_one(changes[i], clear); other.fault < best.fault)
      best = other;
  }
  return best;
}

TickReading Tick::read_one(const ListChange& change, Side clear) const {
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

  TickReading best{&change, kForeignPoint};
  // Tries each set of points that has as many as the list gained.
  for (std::uint8_t saved = 0; saved < 8 && best.fault != kNone; ++saved) {
    if (kBitsSet[saved] < change.added || (kBitsSet[saved] > change.added && !full)) continue;
    const auto consider = [&](bool from_empty) {
      const TickReading other = follow({&change, kNone, saved, 0, from_empty});
      if (other.fault < best.fault) best = other;
    };
    consider(cleared);
    if (cleared && full && clear == Side::kEither) consider(false);
  }
  if (not_cleared) best.fault = kNotCleared;
  return best;
}

/// As the subject rounded it, unless the same tick dropped it again.
const vec3& Tick::entry_for(const TickReading& reading, std::size_t point) const {
  const std::size_t later = kBitsSet[reading.saved >> (point + 1)];
  const ListChange& change = *reading.change;
  return later < change.added ? change.points[change.added - 1 - later] : points[point].at;
}

/// Goes through the three points as if the tick had saved those that the reading says.
TickReading Tick::follow(TickReading reading) const {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (reading.saves(i) && !nearly_same_place(entry_for(reading, i), points[i].at, tuning))
      return {reading.change, TickFault::kForeignPoint};
  }
  ListTail tail = tail_at(reading, 0);
  for (std::uint8_t i = 0; i < 3 && reading.fault == TickFault::kNone; ++i) {
    reading.point = i;
    if (reading.saves(i)) {
      reading.fault = fault_of_saving(reading, i, tail);
      tail.push(entry_for(reading, i));
    } else if (allowance(i, tail) == Allowance::kNone) {
      reading.fault = TickFault::kSkipped;
    }
  }
  return reading;
}

ListTail Tick::tail_at(const TickReading& reading, std::size_t point) const {
  const std::size_t size = reading.from_empty ? 0 : before.size();
  ListTail tail{size > 0 ? &before.newest() : nullptr, size > 1 ? &before.newest(1) : nullptr,
                near_last_save};
  for (std::size_t i = 0; i < point; ++i) {
    if (reading.saves(i)) tail.push(entry_for(reading, i));
  }
  return tail;
}

TickFault Tick::fault_of_saving(const TickReading& reading, std::size_t i,
                                const ListTail& tail) const {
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

Allowance Tick::allowance(std::size_t i, const ListTail& tail) const {
  const SavePoint& point = points[i];
  const auto near = [&](const vec3* entry) {
    return entry != nullptr && side_of(point.at, *entry, allowed_spacing(tuning)) != Side::kOver;
  };
  if (point.flaw() != nullptr || point.has_one_end_in_void) return Allowance::kUnsafe;
  if (near(tail.newest)) return Allowance::kNearNewest;
  if (tail.gated && tail.newest != nullptr) return Allowance::kGate;
  if (near(tail.second)) return Allowance::kNearSecond;
  return point.on_an_edge ? Allowance::kEdge : Allowance::kNone;
}

}  // namespace respawn::fuel
