// The claims about where a vehicle respawns.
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

/// The place that a repeat is offered, if it surely has no safe entry in reach.
std::optional<vec3> way_out(const Call& call) {
  const ListMirror& list = call.before;
  const auto may_be_within = [&](vec3 place, float distance) {
    return may_be_under(side_of(place, call.vehicle.position, distance));
  };
  const auto leads_out = [&](vec3 place) {
    return !may_be_within(place, call.tuning.spacing) && call.hazard_at(place) == nullptr;
  };
  std::size_t left = list.size();
  for (; left > 0 && may_be_within(list.at(left - 1), call.tuning.search_radius); --left) {
    if (call.hazard_at(list.at(left - 1)) == nullptr) return std::nullopt;
  }
  if (call.past.last_good && leads_out(*call.past.last_good)) return call.past.last_good;
  for (; left > 0; --left) {
    if (leads_out(list.at(left - 1))) return list.at(left - 1);
  }
  return std::nullopt;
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

Side side_of_last_respawn(const Call& call) {
  if (!call.past.last_respawn || !is_stuck(call.vehicle, call.rules)) return Side::kOver;
  return side_of(call.vehicle.position, *call.past.last_respawn, call.tuning.spacing);
}

CheckResult search_rules(const Call& call, InvariantState& /*state*/) {
  if (call.kind != Call::kRespawn) return kNotExercised;
  if (!call.dropped_only_newest) {
    return Finding{"a respawn discards its entry and all newer ones, no others",
                   "it discards an entry and keeps a newer one"};
  }
  const vec3 death = call.vehicle.position;
  const bool from_list = call.size_after < call.before.size();
  const bool is_at_its_entry = from_list && call.respawn == call.before.at(call.size_after);
  if ((from_list ? is_at_its_entry : call.respawn == death) && could_choose(call, call.size_after))
    return kHolds;
  const bool needs_rescue = call.vehicle.underwater > 0 ||
                            hazard_at(death, call.world, call.tuning) != nullptr ||
                            may_be_under(side_of_last_respawn(call));
  if (needs_rescue && (!from_list || is_at_its_entry) && could_choose(call, call.before.size()))
    return judge_rescue(call);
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
  const bool in_water = !call.rules.params.drives_on_water &&
                        (from_list ? call.before.saved_in_water(call.size_after)
                                   : at != *call.past.last_good && call.world.is_water(at));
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
      !call.past.last_good_is_latest || call.hazard_at(*last_good) != nullptr)
    return kNotExercised;
  const vec3 at = call.respawn;
  const char* hazard = is_finite(at) ? call.hazard_at(at) : "out of area";
  if (hazard == nullptr) return kHolds;
  return Finding{"a respawn at a place that is safe now, such as the last good position " +
                     describe(*last_good),
                 fmt::format("the vehicle reappears {} at {}{}", hazard, describe(at),
                             at == call.vehicle.position ? ", where it died" : "")};
}

CheckResult no_loop(const Call& call, InvariantState& /*state*/) {
  if (call.kind != Call::kRespawn || side_of_last_respawn(call) != Side::kUnder ||
      !call.past.last_good_is_latest)
    return kNotExercised;
  const std::optional<vec3> out = way_out(call);
  if (!out) return kNotExercised;
  const float spacing = call.tuning.spacing;
  if (side_of(call.respawn, call.vehicle.position, spacing) != Side::kUnder) return kHolds;
  return Finding{
      fmt::format("a vehicle that is stuck at its last respawn moves {:g} m or more, as to {}",
                  spacing, describe(*out)),
      fmt::format("it reappears at {} again, where {}", describe(call.respawn),
                  with_numbers(bad_state(call.vehicle, call.tuning), call.tuning))};
}

}  // namespace respawn::fuel
