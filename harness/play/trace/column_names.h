// What a trace's headings say of their columns.
#pragma once
#include <optional>
#include <string>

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
  kLongitude, kLatitude, kEasting, kNorthing, kAltitude,  // a layout turns these into x, y and z
};
// clang-format on

inline constexpr auto kFields = names_of<Field>(
    "t", "x", "y", "z", "velocity_x", "velocity_y", "velocity_z", "forward_x", "forward_y",
    "forward_z", "up_x", "up_y", "up_z", "normal_x", "normal_y", "normal_z", "steepness",
    "ground_y", "damage", "underwater", "on_ground", "all_wheels_down", "world_exists", "colliding",
    "too_close", "immune", "event", "longitude", "latitude", "easting", "northing", "altitude");

constexpr std::size_t index_of(Field field) { return static_cast<std::size_t>(field); }
constexpr Field axis_of(Field x, std::size_t axis) {
  return static_cast<Field>(index_of(x) + axis);
}
constexpr bool is_axis(Field field, Field x) { return field >= x && field <= axis_of(x, 2); }
constexpr bool is_angle(Field field) {
  return field == Field::kLongitude || field == Field::kLatitude;
}
constexpr bool is_length(Field field) {
  return is_axis(field, Field::kX) || field == Field::kGroundY || field >= Field::kEasting;
}

/// A heading such as "Pos X (m)" or "time_ms".
struct Heading {
  std::optional<Field> field;
  std::string unit;  ///< As written.
  int rank = 0;      ///< Of two headings for one field, the lower rank wins.
};

Heading read_heading(std::string_view text);

/// Only the letters and digits, in lower case: "Pos_X" and "pos x" are one name.
std::string name_key(std::string_view text);

/// Of a time, a length, an angle or a share.
bool is_known_unit(std::string_view word);

/// Such as "-", "0-1" or "bool", which stand where a unit would and say that there is none.
bool is_no_unit(std::string_view unit);

/// The factor from `unit` to metres, seconds and degrees, or nothing if `field` cannot have it.
std::optional<double> unit_scale(Field field, std::string_view unit);

/// Such as "vehicle_id" or "Car Index".
bool names_a_vehicle(std::string_view heading);

/// Such as "lap" or "RunNumber".
bool names_a_run(std::string_view heading);

}  // namespace respawn::fuel
