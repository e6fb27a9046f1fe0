#pragma once
#include <cstdint>
#include <string>

#include "harness/model/geometry.h"

namespace respawn::harness {

/// A subject may compare square roots or work in doubles, so this close to a distance threshold,
/// but not exactly on it, either decision passes.
inline constexpr double kTolerance = 0.001;

enum class Side : std::uint8_t { kUnder, kOn, kOver, kEither };

inline double exact_sed(vec3 a, vec3 b) {
  const glm::dvec3 apart = glm::dvec3(a) - glm::dvec3(b);
  return glm::dot(apart, apart);
}

inline double distance_between(vec3 a, vec3 b) { return std::sqrt(exact_sed(a, b)); }

inline Side side_of(vec3 a, vec3 b, double threshold) {
  const double squared = exact_sed(a, b);
  if (squared < (threshold - kTolerance) * (threshold - kTolerance)) return Side::kUnder;
  if (squared > (threshold + kTolerance) * (threshold + kTolerance)) return Side::kOver;
  return squared == threshold * threshold && sed(a, b) == squared ? Side::kOn : Side::kEither;
}

inline bool may_be_under(Side side) { return side == Side::kUnder || side == Side::kEither; }

/// The same numbers, taking every NaN as one.
inline bool same_place(vec3 a, vec3 b) {
  const auto same = [](float p, float q) { return p == q || (std::isnan(p) && std::isnan(q)); };
  return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
}

/// The same point, computed with other roundings.
inline bool nearly_same_place(vec3 a, vec3 b) {
  if (same_place(a, b)) return true;
  const auto close = [](float p, float q) {
    return std::abs(p - q) <= (std::abs(q) + 10) * 2.4e-7f;
  };
  return close(a.x, b.x) && close(a.y, b.y) && close(a.z, b.z);
}

/// A broken claim, in words.
struct Complaint {
  std::string expected;
  std::string happened;
};

/// "(1, 0, -2.5)"
std::string describe(vec3 point);

}  // namespace respawn::harness
