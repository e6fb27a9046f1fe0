#pragma once
#include <glm/vec3.hpp>

namespace respawn::fuel::detail {

/// Written out, because the order of the additions is part of the rules.
inline float squared_length(glm::vec3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

}  // namespace respawn::fuel::detail
