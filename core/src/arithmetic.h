// Lengths and directions. The rules round every step to a float, and rely on NaN; CMakeLists.txt
// has the flags for that.
#pragma once
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <glm/vec3.hpp>

#if FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0 || __FINITE_MATH_ONLY__ || defined(_M_FP_FAST) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "Compile core without fast math, and on 32-bit x86 with SSE2's arithmetic, not the x87's"
#endif

namespace respawn::fuel::detail {

/// For std::isfinite(), an unoptimised build may link the game's copy, made with fast math.
inline bool is_finite(double number) { return number * 0 == 0; }

/// Written out, because the order of the additions is part of the rules.
inline float squared_length(glm::vec3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

/// A direction in 32 bits: ten for each of x, y and z, from the lowest bit up. Each is the number
/// of 256ths above -2, so an axis stays exact and any other direction is within 0.4 degrees.
using PackedHeading = std::int32_t;

inline constexpr int kHeadingBits = 10;
inline constexpr PackedHeading kHeadingMask = (1 << kHeadingBits) - 1;

/// Floats of this size are 1/256 apart. Add a coordinate, and the sum's lowest ten bits pack it.
inline constexpr float kHeadingBias = 0x1.8p15f + 2;

/// +x for a length that is zero, tiny, infinite or NaN.
inline glm::vec3 direction_or_x(glm::vec3 v) {
  const float squared = squared_length(v);
  return squared >= FLT_MIN && squared <= FLT_MAX ? v / std::sqrt(squared) : glm::vec3{1, 0, 0};
}

inline glm::vec3 unpacked(PackedHeading heading) {
  constexpr int kZero = 2 * 256;
  const auto axis = [&](int i) { return (heading >> (i * kHeadingBits) & kHeadingMask) - kZero; };
  return direction_or_x({axis(0), axis(1), axis(2)});
}

inline glm::vec3 levelled(glm::vec3 forward) { return direction_or_x({forward.x, 0, forward.z}); }

}  // namespace respawn::fuel::detail
