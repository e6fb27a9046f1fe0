#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "harness/io/csv.h"
#include "harness/io/names.h"

namespace respawn::fuel {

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
  std::optional<double> speed;
  std::vector<std::string> notes;  ///< What was used, derived or ignored, for the user to check.

  const TraceColumn* find(Field field) const {
    const auto found = std::ranges::find(columns, field, &TraceColumn::field);
    return found == columns.end() ? nullptr : &*found;
  }
};

/// Reads the layout from the first rows, without consuming them. Where they are ambiguous it throws
/// an InputError that names the option that settles it.
TraceLayout find_layout(CsvReader& csv, const std::string& file, const TraceOptions& options);

/// A heading such as "Pos X (m)" or "time_ms".
struct Heading {
  std::optional<Field> field;
  std::string unit;
  int rank = 0;  ///< Of two headings for one field, the lower rank wins.
};

Heading read_heading(std::string_view text);

/// Only the letters and digits, in lower case: "Pos_X" and "pos x" are one name.
std::string name_key(std::string_view text);

/// The factor from `unit` to metres and seconds, or nothing if `field` cannot have that unit.
std::optional<double> unit_scale(Field field, std::string_view unit);

// What the first rows suggest. It goes into messages, and never silently into a result.
using SampledRows = std::span<const CsvReader::Sample>;

/// Options that would probably read a file whose columns were not recognised.
std::string guess_options(const CsvReader& csv, SampledRows rows);

bool seems_z_up(const CsvReader& csv, SampledRows rows, const TraceLayout& layout);

/// The velocity has the motion's speed but not its direction.
bool velocity_is_in_cars_frame(const CsvReader& csv, SampledRows rows, const TraceLayout& layout);

}  // namespace respawn::fuel
