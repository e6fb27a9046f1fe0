// What a Fleet stores, and the kernels that work on it.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "arithmetic.h"
#include "checks.h"
#include "poison.h"
#include "respawn/fuel/fleet.h"
#include "respawn/fuel/save_clock.h"
#include "taken_places.h"

namespace respawn::fuel::detail {

using Deaths = std::span<const Fleet::Death>;

struct Kernels {
  std::string_view instruction_set;
  std::size_t lanes;
  Deaths (*update)(FleetState&, double time, std::span<const VehicleState>, const World&);
  std::ptrdiff_t (*search)(const FleetState&, std::size_t vehicle, const glm::vec3& death);
  std::size_t (*save)(FleetState&, const Frame&);
  void (*check_deaths)(FleetState&, const Frame&, float dt);
  bool (*is_in_bad_state)(const VehicleState&, const Tuning&);
};

/// The best ones if `name` is empty. A small fleet's `update` may come from a narrower set.
Kernels find_kernels(std::string_view name, std::size_t vehicles);

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Each coordinate of a position that a vehicle does not have, such as the newest entry of an empty
/// list. Any distance to it is NaN, and so neither too short nor too long: no rule needs a flag.
inline constexpr float kNoPosition = std::numeric_limits<float>::quiet_NaN();

/// A frame adds to a timer at most this, or this many times what the last one did if that is more.
inline constexpr float kMaxTimerStep = 0.25f;
inline constexpr float kMaxTimerStepGrowth = 4;

/// Vehicles are stored in groups of kMaxLanes, so that one value of a group is one cache line.
template <class T>
struct alignas(kCacheLine) Lanes : std::array<T, kMaxLanes> {};

constexpr std::size_t group_of(std::size_t vehicle) { return vehicle / kMaxLanes; }
constexpr std::size_t lane_of(std::size_t vehicle) { return vehicle % kMaxLanes; }

struct Positions {
  Lanes<float> x, y, z;

  [[nodiscard]] glm::vec3 get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, glm::vec3 position) {
    x[lane] = position.x;
    y[lane] = position.y;
    z[lane] = position.z;
  }
};

/// The timers and limits that the death rules read in every frame.
struct HotDeathState {
  Lanes<float> side_time, close_time, air_time;
  Lanes<float> max_sideways_speed;
  Lanes<float> upright_limit;  // the greater of flipped_dot and min_uprightness
};

/// The limits that are read only when a cheap test finds that a vehicle may die.
struct ColdDeathLimits {
  Lanes<float> min_uprightness, landing_air_time, max_landing_pitch, max_landing_roll,
      max_underwater;
};

/// The positions that a save tick reads or writes.
struct TickState {
  Positions newest;  // a copy of that entry, so that a tick reads no ring
  Positions last_saved, last_good;
  Lanes<PackedHeading> last_good_heading;
  Positions last_respawn;  // until a tick sets last_good

  std::array<Positions*, 4> all_positions() {
    return {&newest, &last_saved, &last_good, &last_respawn};
  }
};

/// The columns of FleetState::cursors.
enum Cursor : std::uint8_t { kHead, kCount, kCursorCount };

/// The arrays of a ring: x, y, z, and the bits of a PackedHeading.
inline constexpr std::size_t kRingArrays = 4;

/// The floats from one array of a ring to the next. Under AddressSanitizer there is a gap, and the
/// number is even, since a poisoned range can end only at a multiple of 8 bytes.
constexpr std::size_t axis_stride(std::size_t capacity) {
  return kPoisons ? capacity + capacity % 2 + kMaxLanes : capacity;
}

/// Each list is a ring of `capacity` slots. It grows downwards: the newest entry is at kHead, so
/// the backward search reads upwards and the first lane is the newest. Padding at both ends lets
/// the kernels reach kMaxLanes from any slot.
struct FleetState {
  FleetState(std::size_t size, const Tuning& thresholds, std::string_view simd_name);

  [[nodiscard]] float* ring(std::size_t vehicle) const {
    return rings[0] + kMaxLanes + vehicle * ring_stride;
  }
  [[nodiscard]] std::size_t head(std::size_t vehicle) const {
    return static_cast<std::size_t>(cursors[kHead][vehicle]);
  }
  [[nodiscard]] std::size_t count(std::size_t vehicle) const {
    return static_cast<std::size_t>(cursors[kCount][vehicle]);
  }
  [[nodiscard]] std::size_t slot_of(std::size_t vehicle, std::size_t index) const {
    const std::size_t capacity = tuning.capacity;
    const std::size_t slot = head(vehicle) + count(vehicle) - 1 - index;
    return slot < capacity ? slot : slot - capacity;
  }
  [[nodiscard]] glm::vec3 entry(std::size_t vehicle, std::size_t index) const {
    const float* x = ring(vehicle) + slot_of(vehicle, index);
    return {x[0], x[axis_stride(tuning.capacity)], x[2 * axis_stride(tuning.capacity)]};
  }
  [[nodiscard]] PackedHeading entry_heading(std::size_t vehicle, std::size_t index) const {
    const float* x = ring(vehicle) + slot_of(vehicle, index);
    return std::bit_cast<PackedHeading>(x[3 * axis_stride(tuning.capacity)]);
  }

  /// What a frame of `dt` adds to the timers. A pause or a stall must not kill, but a game whose
  /// frames are all long must still count them whole.
  float timer_step(float dt) {
    if (dt > kMaxTimerStep) [[unlikely]] {
      dt = std::min(dt, std::max(kMaxTimerStep, kMaxTimerStepGrowth * last_timer_step));
    }
    if (dt > 0) last_timer_step = dt;
    return dt;
  }
  void zero_timers(std::size_t vehicle) {
    HotDeathState& hot = death_states[group_of(vehicle)];
    const std::size_t lane = lane_of(vehicle);
    hot.side_time[lane] = hot.close_time[lane] = hot.air_time[lane] = 0;
  }
  /// Without a world, every entry counts as safe.
  Respawn respawn(std::size_t vehicle, const VehicleState& state, const World* world);
  /// Gives the frame's deaths their places, a clearance apart.
  Deaths respawn_dead(const VehicleState* states, const World& world);

  Kernels simd;
  FrameClock clock;
  float last_timer_step = kMaxTimerStep;
  Tuning tuning;
  std::size_t vehicles;
  std::size_t ticked = vehicles;  ///< The vehicles below this have had the current interval's tick.
  bool spreads_ticks = false;
  std::size_t ring_stride;
  float search_radius_squared;
  float min_spacing_squared;
  /// The shorter of the two on-side times: until then no vehicle needs the on-side rule.
  float min_side_time;
  /// A vehicle with this much damage fails the cheap test in may_have_event(). It is 1, or
  /// -infinity to make every vehicle fail it; see event_damage_for().
  float event_damage;
  /// The least landing_air_time that any vehicle has had: no shorter jump needs the landing rules.
  float min_landing_air_time = VehicleParams{}.landing_air_time;
  Columns<float> rings;
  Columns<std::int32_t> cursors;
  // These three have one element for each group of kMaxLanes vehicles.
  std::vector<HotDeathState> death_states;
  std::vector<ColdDeathLimits> death_limits;
  std::vector<TickState> tick_states;

  Columns<Causes> causes;
  std::vector<glm::vec3> headings;
  std::vector<Fleet::Death> deaths;  // room for every vehicle; the first death_count are in use
  std::size_t death_count = 0;
  std::vector<std::uint32_t> entries_kept;  // by each of those vehicles, until its place is taken
  TakenPlaces taken;
};

}  // namespace respawn::fuel::detail
