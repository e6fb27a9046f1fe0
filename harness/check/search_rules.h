#pragma once
#include "harness/check/list_mirror.h"

namespace respawn::harness {

/// Judges a respawn that gave `result` and left `size_after` entries of `before`.
std::optional<Complaint> judge_search(const ListMirror& before, const VehicleState& vehicle,
                                      vec3 result, std::size_t size_after);

}  // namespace respawn::harness
