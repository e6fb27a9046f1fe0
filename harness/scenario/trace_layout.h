#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "harness/io/csv.h"
#include "harness/io/names.h"

namespace respawn::harness {

// clang-format off
enum class Field : std::uint8_t {
  kTime, kX, kY, kZ,
  kVelocityX, kVelocityY, kVelocityZ, kForwardX, kForwardY, kForwardZ,
  kUpX, kUpY, kUpZ, kNormalX, kNormalY, kNormalZ,
  kSteepness, kGroundY, kDamage, kUnderwater,
  kOnGround, kAllWheelsDown, kWorldExists, kColliding, kTooClose, kImmune,
  kEvent,
};
// clang-format on

inline constexpr auto kFields =
    names_of<Field>("t", "x", "y", "z", "velocity_x", "velocity_y", "velocity_z", "forward_x",
                    "forward_y", "forward_z", "up_x", "up_y", "up_z", "normal_x", "normal_y",
                    "normal_z", "steepness", "ground_y", "damage", "underwater", "on_ground",
                    "all_wheels_down", "world_exists", "colliding", "too_close", "immune", "event");

constexpr std::size_t index_of(Field field) { return static_cast<std::size_t>(field); }

struct TraceOptions {
  std::string columns;  ///< "t=Time,x=2,velocity=none"
  std::optional<bool> z_up;
  std::optional<double> speed;  ///< Makes the time from the distance along the path.
};

struct TraceColumn {
  Field field;
  std::size_t index;
  std::string name;
  double scale = 1;  ///< To metres and seconds.
};

/// Which column of a file holds what.
struct TraceLayout {
  std::vector<TraceColumn> columns;
  std::size_t first_data_line = 0;
  std::size_t width = 0;
  bool z_up = false;
  std::vector<std::string> notes;  ///< What was used, derived or ignored, for the user to check.

  [[nodiscard]] const TraceColumn* find(Field field) const;
};

/// Reads the layout from the first rows, without consuming them. Where they are ambiguous it throws
/// an InputError that names the option that settles it.
TraceLayout find_layout(CsvReader& csv, const std::string& file, const TraceOptions& options);

}  // namespace respawn::harness
