// The claims about what one tick or one clear does to the list.
#include "harness/fuel/invariants/call.h"

namespace respawn::fuel {
namespace {

std::string name_of(std::size_t point, const Call& call) {
  const std::string where = describe(call.points[point].at);
  if (point == 0) return "the vehicle's position " + where;
  return fmt::format("the point {:g} m ahead, {},", distances_ahead(call.tuning)[point], where);
}

Finding foreign_point(const Call& call) {
  std::vector<std::string> added(call.added());
  for (std::size_t i = 0; i < added.size(); ++i)
    added[i] = describe(call.reading.change->points[i]);
  return {fmt::format("a tick saves from {}, {} and {}, in that order", describe(call.points[0].at),
                      describe(call.points[1].at), describe(call.points[2].at)),
          "the tick saves " + joined(added)};
}

}  // namespace

/// The run itself reports a crash, and a list that it cannot follow.
Ruling in_bounds(const Call& call, Memory& /*memory*/) {
  // A subject may recover from a non-finite input by starting its list afresh.
  if (call.reading.fault != TickFault::kLostEntries || (call.wild && call.empties())) return kHolds;
  return Finding{fmt::format("a tick drops only old entries, and never the newest {}",
                             never_dropped(call.tuning)),
                 fmt::format("{} of {} entries are gone, and the size is {}",
                             with_commas(call.reading.change->dropped),
                             with_commas(call.before.size()), with_commas(call.size_after))};
}

Ruling save_rules(const Call& call, Memory& /*memory*/) {
  if (call.kind != Call::kSave) return kNotExercised;
  const Reading& reading = call.reading;
  const SavePoint& point = call.points[reading.point];
  const auto gap = [&] {
    if (!reading.newest) return std::string("the list is empty");
    return fmt::format("is {:g} m from the newest entry",
                       distance_between(point.at, *reading.newest));
  };
  switch (reading.fault) {
    case TickFault::kSavedTooNear:
      return Finding{
          fmt::format("{} is skipped: it {}", name_of(reading.point, call), gap()),
          fmt::format("a point under {:g} m from the newest entry is saved", call.tuning.spacing)};
    case TickFault::kSavedRefused:
      return Finding{
          name_of(reading.point, call) + " is skipped: " + with_numbers(point.refused, call.tuning),
          "a point is saved although " + with_numbers(point.refused, call.tuning)};
    case TickFault::kSkipped:
      return Finding{
          name_of(reading.point, call) + " is saved: it passes every check, and " + gap(),
          "a point that the game saves is skipped"};
    case TickFault::kForeignPoint:
      return foreign_point(call);
    default:
      return kHolds;
  }
}

Ruling clear_rules(const Call& call, Memory& /*memory*/) {
  const ListMirror& before = call.before;
  if (call.kind == Call::kRespawn || before.size() == 0) return kNotExercised;
  if (call.kind == Call::kClear && call.size_after > 0) {
    return Finding{"a hub, a helipad or a mission empties the list",
                   "the list keeps " + entries(call.size_after)};
  }
  const auto away = [&] {
    return distance_between(call.vehicle.position, before.at(before.size() - 1));
  };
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

Ruling safe_saves(const Call& call, Memory& /*memory*/) {
  for (std::size_t i = 0; i < call.points.size(); ++i) {
    const SavePoint& point = call.points[i];
    if ((call.reading.saved & (1U << i)) == 0 || point.flaw() == nullptr) continue;
    const std::string why = with_numbers(point.flaw(), call.tuning);
    return Finding{name_of(i, call) + " is skipped: " + why,
                   describe(point.at) + " is saved although " + why};
  }
  return call.reading.saved != 0 ? kHolds : kNotExercised;
}

}  // namespace respawn::fuel
