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

/// Stands for a place that a vehicle does not have. No distance to it is under or over anything,
/// which is just what the rules want of an empty list or a forgotten place.
inline constexpr float kNowhere = std::numeric_limits<float>::quiet_NaN();

/// Vehicles are stored in groups of kMaxLanes, so that one value of a group is one cache line.
template <class T>
struct alignas(kCacheLine) Lanes : std::array<T, kMaxLanes> {};

constexpr std::size_t group_of(std::size_t vehicle) { return vehicle / kMaxLanes; }
constexpr std::size_t lane_of(std::size_t vehicle) { return vehicle % kMaxLanes; }

struct Places {
  Lanes<float> x, y, z;

  [[nodiscard]] glm::vec3 get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, glm::vec3 place) {
    x[lane] = place.x;
    y[lane] = place.y;
    z[lane] = place.z;
  }
};

/// What every frame reads.
struct Mortals {
  Lanes<float> side_time, close_time, air_time;
  Lanes<float> max_sideways_speed, safe_uprightness;
};

/// What only a suspect's frame reads.
struct RareLimits {
  Lanes<float> min_uprightness, landing_air_time, max_landing_pitch, max_landing_roll,
      max_underwater;
};

/// What a tick reads.
struct ListEnds {
  Places newest;  // a copy of that entry, so that a tick reads no ring
  Places last_saved, last_good;
};

enum Cursor : std::uint8_t { kHead, kCount, kCursors };

/// From a slot's x to its y, and from there to its z. Poison ends only at a multiple of 8 bytes.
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
    Mortals& group = mortals[group_of(vehicle)];
    const std::size_t lane = lane_of(vehicle);
    group.side_time[lane] = group.close_time[lane] = group.air_time[lane] = 0;
  }
  /// Without a world, every entry counts as safe.
  Respawn respawn(std::size_t vehicle, const VehicleState& state, const World* world);

  InstructionSet simd;
  FrameClock clock;
  Tuning tuning;
  std::size_t vehicles;
  std::size_t ring_stride;
  float search_radius_squared;
  float least_spacing_squared;
  float least_side_time;
  /// 1, or -infinity to make every vehicle a suspect. That serves a negative close_time and a
  /// floor, so that the cheap tests need know of neither.
  float safe_damage;
  /// Of any vehicle so far: no shorter jump needs the landing rules.
  float least_landing_air_time = VehicleParams{}.landing_air_time;
  Columns<float> rings;
  Columns<std::int32_t> cursors;
  std::vector<Mortals> mortals;
  std::vector<RareLimits> limits;
  std::vector<ListEnds> ends;
  Columns<Causes> causes;
  std::vector<glm::vec3> headings;
  std::vector<Fleet::Death> deaths;
  std::size_t dead = 0;
};

inline std::size_t checked_fleet_size(std::size_t vehicles) {
  if (vehicles > (std::size_t{1} << 31U)) throw std::length_error("more than 2^31 vehicles");
  return vehicles;
}

}  // namespace respawn::fuel::detail
