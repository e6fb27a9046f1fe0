// What a Fleet stores, and the kernels that work on it.
#pragma once
#include <array>
#include <limits>
#include <stdexcept>

#include "poison.h"
#include "respawn/fuel/fleet.h"
#include "respawn/fuel/save_clock.h"

namespace respawn::fuel::detail {

using Deaths = std::span<const Fleet::Death>;

struct Kernels {
  std::size_t lanes;
  Deaths (*update)(FleetState&, double time, std::span<const VehicleState>, const World&);
  std::ptrdiff_t (*search)(const FleetState&, std::size_t vehicle, const glm::vec3& death);
  std::size_t (*save)(FleetState&, const Frame&);
  void (*check_deaths)(FleetState&, const Frame&, float dt);
};

struct InstructionSet {
  std::string_view name;
  Kernels kernels;
};

/// The best one if `name` is empty. A small fleet's `update` may come from a narrower one.
InstructionSet find_instruction_set(std::string_view name, std::size_t vehicles);

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Each coordinate of a position that a vehicle does not have, such as the newest entry of an empty
/// list. Any distance to it is NaN, and so neither too short nor too long: no rule needs a flag.
inline constexpr float kNoPosition = std::numeric_limits<float>::quiet_NaN();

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

/// The positions that a save tick reads.
struct TickState {
  Positions newest;  // a copy of that entry, so that a tick reads no ring
  Positions last_saved, last_good;
};

/// The columns of FleetState::cursors.
enum Cursor : std::uint8_t { kHead, kCount, kCursorCount };

/// The floats from a slot's x to its y, and from there to its z. Under AddressSanitizer there is a
/// gap, and the number is even, since a poisoned range can end only at a multiple of 8 bytes.
constexpr std::size_t axis_stride(std::size_t capacity) {
  return kPoisons ? capacity + capacity % 2 + kMaxLanes : capacity;
}

/// Each list is a ring of `capacity` x, then as many y and z. It grows downwards: the newest entry
/// is at kHead, so the backward search reads upwards and the first lane is the newest. Padding at
/// both ends lets the kernels reach kMaxLanes from any slot.
struct FleetState {
  FleetState(std::size_t size, const Tuning& thresholds, std::string_view simd_name);

  [[nodiscard]] float* ring(std::size_t vehicle) {
    return rings[0] + kMaxLanes + vehicle * ring_stride;
  }
  [[nodiscard]] const float* ring(std::size_t vehicle) const {
    return rings[0] + kMaxLanes + vehicle * ring_stride;
  }
  [[nodiscard]] std::size_t head(std::size_t vehicle) const {
    return static_cast<std::size_t>(cursors[kHead][vehicle]);
  }
  [[nodiscard]] std::size_t count(std::size_t vehicle) const {
    return static_cast<std::size_t>(cursors[kCount][vehicle]);
  }
  [[nodiscard]] glm::vec3 entry(std::size_t vehicle, std::size_t index) const {
    const std::size_t capacity = tuning.capacity;
    const std::size_t slot = head(vehicle) + count(vehicle) - 1 - index;
    const float* x = ring(vehicle) + (slot < capacity ? slot : slot - capacity);
    return {x[0], x[axis_stride(capacity)], x[2 * axis_stride(capacity)]};
  }

  void zero_timers(std::size_t vehicle) {
    HotDeathState& hot = death_states[group_of(vehicle)];
    const std::size_t lane = lane_of(vehicle);
    hot.side_time[lane] = hot.close_time[lane] = hot.air_time[lane] = 0;
  }
  /// Without a world, every entry counts as safe.
  Respawn respawn(std::size_t vehicle, const VehicleState& state, const World* world);

  InstructionSet simd;
  FrameClock clock;
  Tuning tuning;
  std::size_t vehicles;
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
};

inline std::size_t checked_fleet_size(std::size_t vehicles) {
  if (vehicles > (std::size_t{1} << 31U)) throw std::length_error("more than 2^31 vehicles");
  return vehicles;
}

}  // namespace respawn::fuel::detail
