// The claims about a death and its respawn.
#include "harness/fuel/invariants/call.h"

namespace respawn::fuel {
namespace {

/// Whether a search that settles each near miss as it likes could name `chosen`.
bool could_choose(const ListMirror& list, vec3 death, std::size_t chosen, float radius) {
  const double reach = distance_between(list.at(chosen), death) + tolerance_at(radius);
  for (std::size_t i = list.size(); i-- > 0;) {
    const Side side = side_of(list.at(i), death, radius);
    if (i < chosen && side != Side::kUnder) return true;
    if (!may_be_under(side) || exact_sed(list.at(i), death) > reach * reach) return false;
  }
  return true;
}

std::string right_answer(const Call& call) {
  const vec3 death = call.vehicle.position;
  std::deque<vec3> list(call.before.size());
  for (std::size_t i = 0; i < list.size(); ++i) list[i] = call.before.at(i);
  const std::optional<std::size_t> farthest = find_respawn(list, death, call.tuning);
  if (!farthest) {
    return fmt::format("no entry is in reach, so a respawn at {} that leaves {}", describe(death),
                       entries(list.size()));
  }
  return fmt::format("a respawn at {}, {:g} m from the death, that leaves {} of {}",
                     describe(list[*farthest]), distance_between(list[*farthest], death),
                     with_commas(*farthest), entries(list.size()));
}

}  // namespace

Ruling search_rules(const Call& call, Memory& /*memory*/) {
  if (call.kind != Call::kRespawn) return kNotExercised;
  if (!call.dropped_only_newest) {
    return Finding{"a respawn discards its entry and all newer ones, no others",
                   "it discards an entry and keeps a newer one"};
  }
  const ListMirror& list = call.before;
  const vec3 death = call.vehicle.position;
  const float radius = call.tuning.search_radius;
  if (call.size_after < list.size()) {
    if (call.respawn == list.at(call.size_after) &&
        could_choose(list, death, call.size_after, radius))
      return kHolds;
  } else if (list.size() == 0 || side_of(list.at(list.size() - 1), death, radius) != Side::kUnder) {
    if (call.respawn == death || call.vehicle.underwater > 0 || out_of_area(death, call.tuning))
      return kHolds;
  }
  return Finding{right_answer(call), fmt::format("a respawn at {} leaves {}",
                                                 describe(call.respawn), entries(call.size_after))};
}

Ruling safe_respawn(const Call& call, Memory& /*memory*/) {
  if (call.kind != Call::kRespawn || !call.dropped_only_newest || !call.last_good)
    return kNotExercised;
  // A recording knows of water only by the row that produced a position.
  const vec3 at = call.respawn;
  const bool from_list =
      call.size_after < call.before.size() && call.before.at(call.size_after) == at;
  const bool in_water = from_list ? call.before.saved_in_water(call.size_after)
                                  : at != *call.last_good && call.world.is_water(at);
  if (!in_water && !out_of_area(at, call.tuning) && !has_nan(at)) return kHolds;
  return Finding{
      "a respawn on dry land in the area, such as the last good position " +
          describe(*call.last_good),
      fmt::format("the vehicle reappears {} at {}{}", in_water ? "in water" : "out of area",
                  describe(at), at == call.vehicle.position ? ", where it died" : "")};
}

/// Core names a frame's causes and the game plays by them, so they must not be a switch and a
/// death.
Ruling one_death(const Call& call, Memory& /*memory*/) {
  if (call.kind != Call::kRespawn) return kNotExercised;
  const auto [causes, cutscenes] = call.death;
  const bool switches = (causes & kSwitch) != 0;
  if (switches ? causes == kSwitch && cutscenes == 0 : cutscenes == 1) return kHolds;
  return Finding{switches ? "a switch alone, with no cutscene" : "one cutscene",
                 fmt::format("{} for {}",
                             count_of(static_cast<std::uint64_t>(cutscenes), "cutscene plays",
                                      "cutscenes play"),
                             joined(cause_names(causes), " with "))};
}

}  // namespace respawn::fuel
