#pragma once
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "respawn/fuel/tuning.h"
#include "respawn/fuel/vehicle.h"

namespace respawn::fuel {

using glm::vec3;

/// The heights at which the invariants make their claims.
inline constexpr float kLowest = -100;
inline constexpr float kHighest = 5000;

inline float square(float value) { return value * value; }

/// Written out, because the order of the additions is part of the rules.
inline float dot(vec3 a, vec3 b) { return (a.x * b.x + a.y * b.y) + a.z * b.z; }

/// The squared Euclidean distance.
inline float sed(vec3 a, vec3 b) { return dot(a - b, a - b); }

inline bool out_of_area(vec3 at, const Tuning& tuning) {
  return std::abs(at.x) > tuning.area_extent || std::abs(at.z) > tuning.area_extent ||
         at.y < tuning.min_y;
}

inline bool has_floor(const Tuning& tuning) { return std::isfinite(tuning.min_y); }

/// Whether the invariants make no claim there. A floor makes them follow a fall to any depth.
inline bool is_at_unjudged_height(vec3 at, const Tuning& tuning) {
  return at.y > kHighest || (at.y < kLowest && !has_floor(tuning));
}

/// How far from the vehicle a tick looks.
inline float farthest_ahead(const Tuning& tuning) {
  return std::max(tuning.near_ahead, tuning.far_ahead);
}

/// The travel after which a right subject saves again, and the unit in which cases lay out a drive.
inline float stride_of(const Tuning& tuning) {
  return std::max({tuning.spacing, tuning.travel_gate, 1.0f});
}

inline bool has_nan(vec3 v) { return std::isnan(v.x) || std::isnan(v.y) || std::isnan(v.z); }

inline bool is_finite(vec3 v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

inline bool same_bits(vec3 a, vec3 b) {
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  return bits(a.x) == bits(b.x) && bits(a.y) == bits(b.y) && bits(a.z) == bits(b.z);
}

/// A part of a straight line, as shares of the way from its start to its end.
struct LinePart {
  double enter = 0;
  double leave = 1;
};

/// What of `part` of the line from `from` to `to` lies in the box from `low` to `high`, if
/// anything.
inline std::optional<LinePart> part_in_box(glm::dvec3 low, glm::dvec3 high, glm::dvec3 from,
                                           glm::dvec3 to, LinePart part = {}) {
  for (int axis = 0; axis < 3; ++axis) {
    const double to_low = low[axis] - from[axis];
    const double to_high = high[axis] - from[axis];
    const double span = to[axis] - from[axis];
    if (span == 0) {
      if (to_low > 0 || to_high < 0) return std::nullopt;
      continue;
    }
    part.enter = std::max(part.enter, std::min(to_low / span, to_high / span));
    part.leave = std::min(part.leave, std::max(to_low / span, to_high / span));
  }
  return part.enter <= part.leave ? std::optional(part) : std::nullopt;
}

/// The unit direction along x whose y is nearest to this.
inline vec3 pitched(float y) {
  y = std::clamp(y, -1.0f, 1.0f);
  return {static_cast<float>(std::sqrt(1 - double{y} * y)), y, 0};
}

/// A turn about the vertical, from +x towards +z.
class Turn {
 public:
  explicit Turn(double radians) : cos_(std::cos(radians)), sin_(std::sin(radians)) {}
  glm::dvec3 operator()(glm::dvec3 v) const {
    return {v.x * cos_ - v.z * sin_, v.y, v.x * sin_ + v.z * cos_};
  }

 private:
  double cos_;
  double sin_;
};

/// Within 1e-6 of unit length a direction keeps its bits, because rounding decides the rules.
/// One with no length, or no finite one, stays as it is.
inline vec3 as_direction(vec3 given) {
  const double length = glm::length(glm::dvec3(given));
  if (std::abs(length - 1) <= 1e-6 || length == 0 || !std::isfinite(length)) return given;
  return vec3(glm::dvec3(given) / length);
}

}  // namespace respawn::fuel
