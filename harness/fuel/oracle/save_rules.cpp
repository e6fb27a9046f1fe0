// The claims about what one tick or one clear does to the list.
#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {
namespace {

std::string point_name(std::size_t point, const Call& call) {
  const std::string where = describe(call.tick->points[point].at);
  if (point == 0) return "the vehicle's position " + where;
  return fmt::format("the point {:g} m ahead, {},", distances_ahead(call.tuning)[point], where);
}

Finding foreign_point(const Call& call) {
  const SavePoints& points = call.tick->points;
  std::vector<std::string> added;
  std::ranges::transform(call.saved(), std::back_inserter(added),
                         [](vec3 point) { return describe(point); });
  return {fmt::format("a tick saves from {}, {} and {}, in that order", describe(points[0].at),
                      describe(points[1].at), describe(points[2].at)),
          "the tick saves " + joined(added)};
}

}  // namespace

CheckResult save_rules(const Call& call, InvariantState& /*state*/) {
  if (call.kind != Call::kSave) return kNotExercised;
  const TickReading& reading = call.reading;
  const SavePoint& point = call.tick->points[reading.point];
  const auto gap = [&] {
    const vec3* newest = call.tick->tail_at(reading, reading.point).newest;
    if (newest == nullptr) return std::string("the list is empty");
    return fmt::format("is {:g} m from the newest entry", distance_between(point.at, *newest));
  };
  switch (reading.fault) {
    case TickFault::kSavedTooNear:
      return Finding{
          fmt::format("{} is skipped: it {}", point_name(reading.point, call), gap()),
          fmt::format("a point under {:g} m from the newest entry is saved", call.tuning.spacing)};
    case TickFault::kSavedRefused:
      return Finding{point_name(reading.point, call) +
                         " is skipped: " + with_numbers(point.refused, call.tuning),
                     "a point is saved although " + with_numbers(point.refused, call.tuning)};
    case TickFault::kSkipped:
      return Finding{
          point_name(reading.point, call) + " is saved: it passes every check, and " + gap(),
          "a point that the game saves is skipped; docs/invariants.md says which skips are "
          "allowed"};
    case TickFault::kForeignPoint:
      return foreign_point(call);
    default:
      return kHolds;
  }
}

CheckResult clear_rules(const Call& call, InvariantState& /*state*/) {
  const ListMirror& before = call.before;
  if (call.kind == Call::kRespawn || before.size() == 0) return kNotExercised;
  if (call.kind == Call::kClear && call.size_after > 0) {
    return Finding{"a hub, a helipad or a mission empties the list",
                   "the list keeps " + entries(call.size_after)};
  }
  const auto away = [&] { return distance_between(call.vehicle.position, before.newest()); };
  if (call.reading.fault == TickFault::kNotCleared) {
    return Finding{
        fmt::format("the list is emptied: the vehicle is {:g} m from the newest entry", away()),
        "the list keeps " + entries(call.size_after - call.added())};
  }
  if (call.reading.fault != TickFault::kClearedForNothing) return kHolds;
  return Finding{
      fmt::format("the list stays: the vehicle is only {:g} m from the newest entry", away()),
      "the list is emptied"};
}

CheckResult safe_saves(const Call& call, InvariantState& /*state*/) {
  if (call.reading.saved == 0) return kNotExercised;
  for (std::size_t i = 0; i < call.tick->points.size(); ++i) {
    const SavePoint& point = call.tick->points[i];
    if (!call.reading.saves(i) || point.flaw() == nullptr) continue;
    const std::string why = with_numbers(point.flaw(), call.tuning);
    return Finding{point_name(i, call) + " is skipped: " + why,
                   describe(point.at) + " is saved although " + why};
  }
  return kHolds;
}

}  // namespace respawn::fuel
