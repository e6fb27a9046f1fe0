// The rules round every step to a float, and rely on NaN. CMakeLists.txt has the flags for that.
#pragma once
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif
#include <cfloat>
#include <glm/vec3.hpp>

#if FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0 || __FINITE_MATH_ONLY__ || defined(_M_FP_FAST)
#error "Compile core without fast math, and on 32-bit x86 with SSE2's arithmetic, not the x87's"
#endif

namespace respawn::fuel::detail {

/// Written out, because the order of the additions is part of the rules.
inline float squared_length(glm::vec3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

}  // namespace respawn::fuel::detail
