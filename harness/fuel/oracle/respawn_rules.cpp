// The claims about a death and its respawn.
#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {
namespace {

/// A fix may pass over such an entry, or take it as the game does.
bool is_unsafe(const Call& call, std::size_t entry) {
  return hazard_at(call.before.at(entry), call.world, call.tuning) != nullptr;
}

/// Whether a search that settles each near miss as it likes could name `chosen`. The list's size
/// stands for no entry at all.
bool could_choose(const Call& call, std::size_t chosen) {
  const ListMirror& list = call.before;
  const vec3 death = call.vehicle.position;
  const float radius = call.tuning.search_radius;
  // How far a passed entry may be. It is negative if none may be, and keeps its sign when squared.
  const double reach =
      chosen == list.size() ? -1 : distance_between(list.at(chosen), death) + tolerance_at(radius);
  for (std::size_t i = list.size(); i-- > 0;) {
    const Side side = side_of(list.at(i), death, radius);
    if (i < chosen && side != Side::kUnder) return true;
    if (may_be_under(side) && exact_sed(list.at(i), death) <= reach * std::abs(reach)) continue;
    if (i == chosen || !is_unsafe(call, i)) return false;
  }
  return true;
}

CheckResult judge_rescue(const Call& call) {
  const float lowest = call.past.lowest - rounding_slack(call.past.lowest, call.tuning);
  const float highest = call.past.highest + rounding_slack(call.past.highest, call.tuning);
  const vec3 at = call.respawn;
  if (is_finite(at) && !out_of_area(at, call.tuning) && at.y >= lowest && at.y <= highest)
    return kHolds;
  return Finding{fmt::format("a respawn where it died, or in the area at a height from {} to {}",
                             kLowest, kHighest),
                 "the vehicle is sent to " + describe(at)};
}

std::string right_answer(const Call& call) {
  const auto [at, size_after] = games_respawn(call);
  if (size_after == call.before.size()) {
    return fmt::format("no entry is in reach, so a respawn at {} that leaves {}", describe(at),
                       entries(size_after));
  }
  const char* hazard = hazard_at(at, call.world, call.tuning);
  return fmt::format("a respawn at {}, {:g} m from the death, that leaves {} of {}{}", describe(at),
                     distance_between(at, call.vehicle.position), with_commas(size_after),
                     entries(call.before.size()),
                     hazard != nullptr
                         ? fmt::format("; since that is {}, the search may pass over it", hazard)
                         : "");
}

}  // namespace

RespawnChoice games_respawn(const ListMirror& list, std::size_t size, vec3 death,
                            const Tuning& tuning) {
  std::deque<vec3> passed;
  for (std::size_t i = size; i > 0 && sed(list.at(i - 1), death) < square(tuning.search_radius);
       --i)
    passed.push_front(list.at(i - 1));
  const std::optional<std::size_t> farthest = find_respawn(passed, death, tuning);
  if (!farthest) return {death, size};
  return {passed[*farthest], size - passed.size() + *farthest};
}

CheckResult search_rules(const Call& call, InvariantState& /*state*/) {
  if (call.kind != Call::kRespawn) return kNotExercised;
  if (!call.dropped_only_newest) {
    return Finding{"a respawn discards its entry and all newer ones, no others",
                   "it discards an entry and keeps a newer one"};
  }
  const vec3 death = call.vehicle.position;
  if (could_choose(call, call.size_after)) {
    const bool from_list = call.size_after < call.before.size();
    if (call.respawn == (from_list ? call.before.at(call.size_after) : death)) return kHolds;
    if (!from_list &&
        (call.vehicle.underwater > 0 || hazard_at(death, call.world, call.tuning) != nullptr))
      return judge_rescue(call);
  }
  return Finding{right_answer(call), fmt::format("a respawn at {} leaves {}",
                                                 describe(call.respawn), entries(call.size_after))};
}

CheckResult safe_respawn(const Call& call, InvariantState& /*state*/) {
  if (call.kind != Call::kRespawn || !call.dropped_only_newest || !call.past.last_good ||
      call.input.world_changes)
    return kNotExercised;
  // A recording knows of water only by the row that produced a position.
  const vec3 at = call.respawn;
  const bool from_list =
      call.size_after < call.before.size() && call.before.at(call.size_after) == at;
  const bool in_water = from_list ? call.before.saved_in_water(call.size_after)
                                  : at != *call.past.last_good && call.world.is_water(at);
  if (!in_water && !out_of_area(at, call.tuning) && !has_nan(at)) return kHolds;
  return Finding{
      "a respawn on dry land in the area, such as the last good position " +
          describe(*call.past.last_good),
      fmt::format("the vehicle reappears {} at {}{}", in_water ? "in water" : "out of area",
                  describe(at), at == call.vehicle.position ? ", where it died" : "")};
}

CheckResult safe_on_use(const Call& call, InvariantState& /*state*/) {
  const std::optional<vec3>& last_good = call.past.last_good;
  if (call.kind != Call::kRespawn || call.input.recorded || !last_good ||
      !call.past.last_good_is_latest || hazard_at(*last_good, call.world, call.tuning) != nullptr)
    return kNotExercised;
  const vec3 at = call.respawn;
  const char* hazard = is_finite(at) ? hazard_at(at, call.world, call.tuning) : "out of area";
  if (hazard == nullptr) return kHolds;
  return Finding{"a respawn at a place that is safe now, such as the last good position " +
                     describe(*last_good),
                 fmt::format("the vehicle reappears {} at {}{}", hazard, describe(at),
                             at == call.vehicle.position ? ", where it died" : "")};
}

/// A game plays by a frame's causes, so they must not be both a switch and a death.
CheckResult one_death(const Call& call, InvariantState& /*state*/) {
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
