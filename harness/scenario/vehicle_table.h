#pragma once
#include <string_view>

#include "harness/io/line_reader.h"
#include "harness/model/geometry.h"

namespace respawn::harness {

/// One vehicle's death parameters from the game's table, whose columns are parameter numbers and
/// whose column 0 is the name. Throws InputError with the place and the cause.
VehicleParams read_vehicle(LineReader& table, std::string_view name);

}  // namespace respawn::harness
