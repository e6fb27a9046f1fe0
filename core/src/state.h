// What a Fleet stores, and the kernels that work on it.
#pragma once
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string_view>

#include "respawn/fuel/frame.h"

namespace respawn::fuel::detail {

struct FleetState;

struct Kernels {
  std::ptrdiff_t (*search)(const FleetState&, std::size_t vehicle, const glm::vec3& death);
  std::size_t (*save)(FleetState&, const Frame&);
  void (*check_deaths)(FleetState&, const Frame&, float dt);
};

struct InstructionSet {
  std::string_view name;
  Kernels kernels;
};

/// The best one if `name` is empty.
InstructionSet find_instruction_set(std::string_view name);

/// Stands for a place that a vehicle does not have. No distance to it is under or over anything,
/// which is just what the rules want of an empty list or a forgotten place.
inline constexpr float kNowhere = std::numeric_limits<float>::quiet_NaN();

// clang-format off
enum StateColumn : std::uint8_t {
  kSideTime, kCloseTime, kAirTime,
  kMaxSidewaysSpeed, kMinUprightness, kLandingAirTime, kMaxLandingPitch, kMaxLandingRoll,
  
  kNewestX, kNewestY, kNewestZ,  // a copy of the newest entry, so that a tick reads no list
  kLastSavedX, kLastSavedY, kLastSavedZ,
  kLastGoodX, kLastGoodY, kLastGoodZ,
  kStateColumns,
};
// clang-format on

enum BitsColumn : std::uint8_t { kCauses, kTraits, kBitsColumns };

/// A trait is 1 for a vehicle that drives on water. The death kernel puts it above the frame's
/// flags.
inline constexpr std::size_t kDrivesOnWater = 1U << 16U;

enum RingColumn : std::uint8_t { kHead, kCount, kRingColumns };

/// Each list is a ring of `capacity` x, then as many y and z. It grows downwards: the newest entry
/// is at kHead, so the backward search reads upwards and the first lane is the newest. A vector of
/// padding follows each ring, which lets the search load a whole vector from any slot.
struct FleetState {
  FleetState(std::size_t size, const Tuning& thresholds, std::string_view simd_name);

  [[nodiscard]] float* ring(std::size_t vehicle) { return rings[0] + vehicle * ring_stride; }
  [[nodiscard]] const float* ring(std::size_t vehicle) const {
    return rings[0] + vehicle * ring_stride;
  }

  InstructionSet simd;
  Tuning tuning;
  std::size_t vehicles;
  std::size_t ring_stride;
  float search_radius_squared;
  float least_spacing_squared;
  /// Of any vehicle so far: no shorter jump needs the landing rules.
  float least_landing_air_time = VehicleParams{}.landing_air_time;
  Columns<float> rings;
  Columns<std::int32_t> cursors;
  Columns<float> numbers;
  Columns<std::uint16_t> bits;
};

inline std::size_t checked_fleet_size(std::size_t vehicles) {
  if (vehicles > (std::size_t{1} << 31U)) throw std::length_error("more than 2^31 vehicles");
  return vehicles;
}

inline glm::vec3 get_vec3(const Columns<float>& columns, std::size_t x, std::size_t row) {
  return {columns[x][row], columns[x + 1][row], columns[x + 2][row]};
}

inline void set_vec3(Columns<float>& columns, std::size_t x, std::size_t row, glm::vec3 value) {
  columns[x][row] = value.x;
  columns[x + 1][row] = value.y;
  columns[x + 2][row] = value.z;
}

}  // namespace respawn::fuel::detail
