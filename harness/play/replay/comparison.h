// One call on a candidate beside what the game would do with the same list, in words.
#pragma once
#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {

std::string point_line(std::size_t point, vec3 at, bool saved, std::string_view why,
                       const Tuning& tuning);

/// Whole lines.
std::string compare_tick(const Call& call);

std::string compare_respawn(const Call& call);

}  // namespace respawn::fuel
