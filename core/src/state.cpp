// Allocates what a Fleet and a Frame store.
#include "state.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>
#include <string>

namespace respawn::fuel::detail {
namespace {

constexpr std::uint32_t kMaxCapacity = 1U << 20U;

// Each ring starts this many slots on from the last one's. Otherwise the heads of all lists would
// compete for a few of the cache's sets. A gap between the rings would do too, but at the default
// capacity a ring is one page of memory, and a save would then touch two.
constexpr std::size_t kHeadStagger = kMaxLanes;

const Tuning& checked(const Tuning& t) {
  if (t.capacity < 1 || t.capacity > kMaxCapacity)
    refuse("Tuning::capacity must be from 1 to 1048576");
  using Field = std::pair<std::string, float>;
  // clang-format off
  for (const auto& [name, distance] : {
           Field{"travel_gate", t.travel_gate}, {"epsilon", t.epsilon}, {"spacing", t.spacing},
           {"near_ahead", t.near_ahead}, {"far_ahead", t.far_ahead}, {"own_spot", t.own_spot},
           {"clear_distance", t.clear_distance}, {"search_radius", t.search_radius},
           {"area_extent", t.area_extent}, {"clearance", t.clearance}}) {
    if (is_finite(distance) && distance >= 0) continue;
    refuse("Tuning::" + name + " must be finite and not negative");
  }
  for (const auto& [name, limit] : {
           Field{"max_height", t.max_height}, {"min_velocity_y", t.min_velocity_y},
           {"min_steepness", t.min_steepness}, {"max_forward_y", t.max_forward_y},
           {"min_forward_y", t.min_forward_y}, {"side_sed", t.side_sed},
           {"slow_speed", t.slow_speed}, {"side_time_slow", t.side_time_slow},
           {"side_time_fast", t.side_time_fast}, {"flipped_dot", t.flipped_dot},
           {"close_time", t.close_time}, {"min_y", t.min_y}}) {
    if (!(limit <= kInfinity)) refuse("Tuning::" + name + " must not be NaN");
  }
  // clang-format on
  return t;
}

// "More than x" is "at least the next float", so one comparison serves with and without an epsilon.
float squared_spacing(const Tuning& tuning) {
  const float spacing = tuning.spacing + tuning.epsilon;
  return tuning.epsilon > 0 ? std::nextafter(spacing * spacing, kInfinity) : spacing * spacing;
}

// The cheap test in may_have_event() looks for neither a floor nor a negative close_time, which
// kills with nothing close. A tuning with either sends every vehicle through the full rules. Doing
// that with the damage limit spares all other tunings a test in each frame.
float event_damage_for(const Tuning& tuning) {
  const bool always_needs_full_rules = tuning.close_time < 0 || tuning.min_y > Tuning::kNoFloor;
  return always_needs_full_rules ? -kInfinity : 1;
}

}  // namespace

ColumnMemory::ColumnMemory(std::size_t columns, std::uint64_t rows, std::size_t item_bytes) {
  // Half of what one allocation may have, so that the padding cannot overflow either.
  if (rows > PTRDIFF_MAX / 2 / columns / item_bytes)
    refuse("too many vehicles or entries for this program's address space", /*too_large=*/true);
  const auto vectors = static_cast<std::size_t>(rows + kMaxLanes - 1) / kMaxLanes;
  const std::size_t poisoned_vectors = kPoisons ? 1 : 0;
  // `| 1` makes the number odd, so that one row of all the columns spreads over the cache's sets.
  stride = ((vectors + poisoned_vectors) | 1U) * kMaxLanes;
  const std::size_t used_bytes = vectors * kMaxLanes * item_bytes;
  const std::size_t stride_bytes = stride * item_bytes;
  const std::size_t bytes = columns * stride_bytes;
  void* block = ::operator new(bytes, std::align_val_t{kCacheLine});
  data = {std::memset(block, 0, bytes), Free{bytes}};
  for (std::size_t column = 0; column < columns; ++column) {
    char* first = static_cast<char*>(data.get()) + column * stride_bytes;
    poison(first + used_bytes, stride_bytes - used_bytes);
  }
}

void ColumnMemory::Free::operator()(void* block) const {
  unpoison(block, bytes);  // a game's own allocator may hand it out again
  ::operator delete(block, std::align_val_t{kCacheLine});
}

FleetState::FleetState(std::size_t size, const Tuning& thresholds, std::string_view simd_name)
    : simd(find_kernels(simd_name, size)),
      clock(thresholds.save_interval),
      tuning(checked(thresholds)),
      vehicles(checked_fleet_size(size)),
      ring_stride(kRingArrays * axis_stride(tuning.capacity)),
      search_radius_squared(tuning.search_radius * tuning.search_radius),
      min_spacing_squared(squared_spacing(tuning)),
      min_side_time(std::min(tuning.side_time_slow, tuning.side_time_fast)),
      event_damage(event_damage_for(tuning)),
      rings(1, std::uint64_t{vehicles} * ring_stride + 2 * kMaxLanes),
      cursors(kCursorCount, vehicles),
      death_states(group_of(vehicles + kMaxLanes - 1)),
      death_limits(death_states.size()),
      tick_states(death_states.size()),
      causes(1, vehicles),
      headings(vehicles),
      deaths(vehicles),
      entries_kept(vehicles),
      taken(vehicles, tuning.clearance) {
  // Everything but the slots themselves stays poisoned.
  poison(rings[0], rings.stride() * sizeof(float));
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) {
    cursors[kHead][vehicle] = static_cast<std::int32_t>(vehicle * kHeadStagger % tuning.capacity);
    for (std::size_t axis = 0; axis < kRingArrays; ++axis)
      unpoison(ring(vehicle) + axis * axis_stride(tuning.capacity),
               tuning.capacity * sizeof(float));
  }
}

}  // namespace respawn::fuel::detail
