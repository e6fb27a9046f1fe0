// Where a vehicle reappears, and which way it faces there.
#include <cmath>

#include "state.h"

namespace respawn::fuel::detail {
namespace {

float squared_length(glm::vec3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

bool is_safe(glm::vec3 at, const World& world) {
  return world.exists(at) && !world.is_water(at) && !world.is_colliding(at, at);
}

bool is_in_water_or_out_of_area(const VehicleState& state, const Tuning& tuning) {
  const glm::vec3 at = state.position;
  const bool in_area = std::abs(at.x) <= tuning.area_extent &&
                       std::abs(at.z) <= tuning.area_extent && at.y >= tuning.min_y;
  return !in_area || state.underwater > 0;
}

/// The search again, for when its first choice is not safe. On a road the oldest entries in reach
/// are the farthest, so starting from those leaves few to ask the world about.
[[gnu::noinline]] std::ptrdiff_t farthest_safe(const FleetState& fleet, std::size_t vehicle,
                                               glm::vec3 death, std::size_t unsafe,
                                               const World& world) {
  const auto distance = [&](std::size_t i) {
    return squared_length(fleet.entry(vehicle, i) - death);
  };
  // Go back to the oldest entry that the search passes.
  std::size_t index = unsafe;
  while (index > 0 && distance(index - 1) < fleet.search_radius_squared) --index;
  std::ptrdiff_t farthest = -1;
  float greatest = 0;
  for (; index < fleet.count(vehicle); ++index) {
    if (index == unsafe || distance(index) < greatest) continue;
    if (!is_safe(fleet.entry(vehicle, index), world)) continue;
    greatest = distance(index);
    farthest = static_cast<std::ptrdiff_t>(index);
  }
  return farthest;
}

Respawn respawn_without_entry(const VehicleState& state, glm::vec3 last_good, const Tuning& tuning,
                              const World* world) {
  const bool has_last_good = !std::isnan(last_good.x);
  const bool uses_last_good =
      has_last_good &&
      (is_in_water_or_out_of_area(state, tuning) ||
       (world != nullptr && !is_safe(state.position, *world) && is_safe(last_good, *world)));
  if (uses_last_good) return {last_good, Respawn::Source::kLastGood};
  return {state.position, Respawn::Source::kDeathPosition};
}

/// The direction of `route`, or else `own`, or else +x. std::isnormal() refuses a length that is
/// zero, tiny, infinite or NaN.
glm::vec3 heading_along(glm::vec3 route, glm::vec3 own) {
  if (const float squared = squared_length(route); std::isnormal(squared))
    return route / std::sqrt(squared);
  return std::isnormal(squared_length(own)) ? own : VehicleState{}.forward;
}

}  // namespace

// The world is asked before anything changes, in case it throws.
Respawn FleetState::respawn(std::size_t vehicle, const VehicleState& state, const World* world) {
  TickState& tick = tick_states[group_of(vehicle)];
  const std::size_t lane = lane_of(vehicle);
  std::ptrdiff_t found = simd.kernels.search(*this, vehicle, state.position);
  if (found >= 0 && world != nullptr) {
    const auto first_choice = static_cast<std::size_t>(found);
    if (!is_safe(entry(vehicle, first_choice), *world))
      found = farthest_safe(*this, vehicle, state.position, first_choice, *world);
  }

  Respawn respawn;
  glm::vec3 route{0};
  if (found >= 0) {
    // The chosen entry and all newer ones are discarded, so its index is also the number kept.
    const auto kept = static_cast<std::size_t>(found);
    respawn = {entry(vehicle, kept), Respawn::Source::kList};
    if (kept + 1 < count(vehicle)) route = entry(vehicle, kept + 1) - respawn.position;
    tick.newest.set(lane, kept > 0 ? entry(vehicle, kept - 1) : glm::vec3{kNoPosition});
    const std::size_t slot = head(vehicle) + count(vehicle) - kept;
    cursors[kHead][vehicle] =
        static_cast<std::int32_t>(slot < tuning.capacity ? slot : slot - tuning.capacity);
    cursors[kCount][vehicle] = static_cast<std::int32_t>(kept);
  } else {
    respawn = respawn_without_entry(state, tick.last_good.get(lane), tuning, world);
  }
  headings[vehicle] = heading_along(route, state.forward);
  zero_timers(vehicle);
  tick.last_saved.set(lane, glm::vec3{kNoPosition});
  return respawn;
}

}  // namespace respawn::fuel::detail
