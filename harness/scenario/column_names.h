#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "harness/scenario/trace_layout.h"

namespace respawn::harness {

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

}  // namespace respawn::harness
