#pragma once
#include <cstdint>

#include "harness/fuel/model/geometry.h"

namespace respawn::fuel {

/// A subject may compare square roots or work in doubles, so this close to a distance threshold,
/// but not exactly on it, either decision passes.
inline constexpr double kTolerance = 0.001;

/// Past 1,000 m, a float's own rounding is the coarser.
inline double tolerance_at(double distance) { return std::max(kTolerance, distance * 1e-6); }

/// How far from its place a physics engine may move a parked vehicle.
inline constexpr float kTremble = 0.001f;
/// And so how far apart two of its positions may lie, with a little for rounding.
inline constexpr float kTrembleSpread = 2.02f * kTremble;

/// The widest epsilon that a fix may choose for itself.
inline constexpr double kMaxEpsilon = 0.1;

/// A fix may skip a point this near to one of the newest two entries.
inline double allowed_spacing(const Tuning& tuning) {
  return tuning.spacing + std::max<double>(kMaxEpsilon, tuning.epsilon);
}

/// And any point while the vehicle is under this far from where it last saved.
inline double allowed_gate(const Tuning& tuning) {
  return std::max(tuning.spacing, tuning.travel_gate);
}

enum class Side : std::uint8_t { kUnder, kOn, kOver, kEither };

inline double exact_sed(vec3 a, vec3 b) {
  const glm::dvec3 apart = glm::dvec3(a) - glm::dvec3(b);
  return glm::dot(apart, apart);
}

inline double distance_between(vec3 a, vec3 b) { return std::sqrt(exact_sed(a, b)); }

inline Side side_of(vec3 a, vec3 b, double threshold) {
  const double squared = exact_sed(a, b);
  const double under = std::max(0.0, threshold - tolerance_at(threshold));
  const double over = threshold + tolerance_at(threshold);
  if (squared < under * under) return Side::kUnder;
  if (squared > over * over) return Side::kOver;
  return squared == threshold * threshold && sed(a, b) == squared ? Side::kOn : Side::kEither;
}

inline bool may_be_under(Side side) { return side == Side::kUnder || side == Side::kEither; }

/// The same numbers, taking every NaN as one.
inline bool same_place(vec3 a, vec3 b) {
  const auto same = [](float p, float q) {
    return !std::islessgreater(p, q) && std::isnan(p) == std::isnan(q);
  };
  return same_bits(a, b) || (same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z));
}

/// How far other roundings may move one coordinate of a point ahead: two float steps.
inline float rounding_slack(float coordinate, const Tuning& tuning) {
  return (std::abs(coordinate) + farthest_ahead(tuning)) * 2.4e-7f;
}

/// The same point of a tick, computed with other roundings.
inline bool nearly_same_place(vec3 a, vec3 b, const Tuning& tuning) {
  if (same_place(a, b)) return true;
  const auto close = [&](float p, float q) { return std::abs(p - q) <= rounding_slack(q, tuning); };
  return close(a.x, b.x) && close(a.y, b.y) && close(a.z, b.z);
}

}  // namespace respawn::fuel
