#include "harness/check/search_rules.h"

#include <fmt/format.h>

#include "harness/io/text.h"

namespace respawn::harness {
namespace {

/// Whether a search that settles each near miss as it likes could name `chosen`.
bool could_choose(const ListMirror& list, vec3 death, std::size_t chosen) {
  const double reach = distance_between(list.at(chosen), death) + kTolerance;
  for (std::size_t i = list.size(); i-- > 0;) {
    const Side side = side_of(list.at(i), death, 100);
    if (i < chosen && side != Side::kUnder) return true;
    if (!may_be_under(side) || exact_sed(list.at(i), death) > reach * reach) return false;
  }
  return true;
}

bool could_find_none(const ListMirror& list, vec3 death) {
  return list.size() == 0 || side_of(list.at(list.size() - 1), death, 100) != Side::kUnder;
}

std::string right_answer(const ListMirror& list, vec3 death) {
  std::optional<std::size_t> farthest;
  for (std::size_t i = list.size(); i-- > 0 && sed(list.at(i), death) < square(100);) {
    if (!farthest || sed(list.at(i), death) > sed(list.at(*farthest), death)) farthest = i;
  }
  if (!farthest) {
    return fmt::format("no entry is in reach, so a respawn at {} that leaves {}", describe(death),
                       count_of(list.size(), "entry", "entries"));
  }
  return fmt::format("a respawn at {}, {:g} m from the death, that leaves {} of {}",
                     describe(list.at(*farthest)), distance_between(list.at(*farthest), death),
                     with_commas(*farthest), count_of(list.size(), "entry", "entries"));
}

}  // namespace

std::optional<Complaint> judge_search(const ListMirror& before, const VehicleState& vehicle,
                                      vec3 result, std::size_t size_after) {
  const vec3 death = vehicle.position;
  if (size_after < before.size()) {
    if (result == before.at(size_after) && could_choose(before, death, size_after)) {
      return std::nullopt;
    }
  } else if (could_find_none(before, death)) {
    if (result == death || vehicle.underwater > 0 || out_of_area(death)) return std::nullopt;
  }
  return Complaint{right_answer(before, death),
                   fmt::format("a respawn at {} leaves {}", describe(result),
                               count_of(size_after, "entry", "entries"))};
}

}  // namespace respawn::harness
