#include "state.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace respawn::fuel::detail {
namespace {

constexpr std::uint32_t kMaxCapacity = 1U << 20U;

// Half a cache line between rings, or the heads of all lists would share a few of the cache's sets.
constexpr std::size_t kRingGap = kMaxLanes / 2;

const Tuning& checked(const Tuning& t) {
  if (t.capacity < 1 || t.capacity > kMaxCapacity) {
    throw std::invalid_argument("Tuning::capacity must be from 1 to 1048576");
  }
  using Field = std::pair<std::string, float>;
  // clang-format off
  for (const auto& [name, distance] : {
           Field{"travel_gate", t.travel_gate}, {"epsilon", t.epsilon}, {"spacing", t.spacing},
           {"near_ahead", t.near_ahead}, {"far_ahead", t.far_ahead}, {"own_spot", t.own_spot},
           {"clear_distance", t.clear_distance}, {"search_radius", t.search_radius},
           {"area_extent", t.area_extent}}) {
    if (std::isfinite(distance) && distance >= 0) continue;
    throw std::invalid_argument("Tuning::" + name + " must be finite and not negative");
  }
  for (const auto& [name, limit] : {
           Field{"max_height", t.max_height}, {"min_velocity_y", t.min_velocity_y},
           {"min_steepness", t.min_steepness}, {"max_forward_y", t.max_forward_y},
           {"min_forward_y", t.min_forward_y}, {"side_sed", t.side_sed},
           {"slow_speed", t.slow_speed}, {"side_time_slow", t.side_time_slow},
           {"side_time_fast", t.side_time_fast}, {"flipped_dot", t.flipped_dot},
           {"close_time", t.close_time}, {"min_y", t.min_y}}) {
    if (std::isnan(limit)) throw std::invalid_argument("Tuning::" + name + " must not be NaN");
  }
  // clang-format on
  return t;
}

// "More than x" is "at least the next float", so one comparison serves with and without an epsilon.
float squared_spacing(const Tuning& tuning) {
  const float spacing = tuning.spacing + tuning.epsilon;
  return tuning.epsilon > 0 ? std::nextafter(spacing * spacing, kInfinity) : spacing * spacing;
}

}  // namespace

FleetState::FleetState(std::size_t size, const Tuning& thresholds, std::string_view simd_name)
    : simd(find_instruction_set(simd_name, size)),
      clock(thresholds.save_interval),
      tuning(checked(thresholds)),
      vehicles(checked_fleet_size(size)),
      ring_stride(3 * axis_stride(tuning.capacity) + kRingGap),
      search_radius_squared(tuning.search_radius * tuning.search_radius),
      least_spacing_squared(squared_spacing(tuning)),
      least_side_time(std::min(tuning.side_time_slow, tuning.side_time_fast)),
      safe_damage(tuning.close_time < 0 || tuning.min_y > -kInfinity ? -kInfinity : 1),
      rings(1, vehicles * ring_stride + 2 * kMaxLanes),
      cursors(kCursors, vehicles),
      mortals(group_of(vehicles + kMaxLanes - 1)),
      limits(mortals.size()),
      ends(mortals.size()),
      causes(1, vehicles),
      headings(vehicles),
      deaths(vehicles) {
  poison(rings[0], rings.stride() * sizeof(float));
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      unpoison(ring(vehicle) + axis * axis_stride(tuning.capacity),
               tuning.capacity * sizeof(float));
  }
}

}  // namespace respawn::fuel::detail
