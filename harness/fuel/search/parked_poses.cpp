#include "harness/fuel/search/parked_poses.h"

#include <algorithm>
#include <numbers>

#include "harness/fuel/model/list_model.h"
#include "harness/fuel/oracle/tolerance.h"

namespace respawn::fuel {
std::vector<Pose> random_poses(Random& random, std::size_t count, float inner, float outer,
                               const Tuning& tuning) {
  const auto coordinate = [&] {
    const double sign = random.one_in(2) ? 1 : -1;
    return sign * random.between(inner, outer);
  };
  // The whole hundredths within the limits.
  const double lowest_rise = std::clamp(std::ceil(100.0 * tuning.min_forward_y) / 100, -1.0, 1.0);
  const double highest_rise =
      std::clamp(std::ceil(100.0 * tuning.max_forward_y - 1) / 100, lowest_rise, 1.0);
  std::vector<Pose> poses(count);
  for (Pose& pose : poses) {
    const double x = coordinate();
    const double z = coordinate();
    const double y = random.between(std::max(kLowest, -outer), std::min(kHighest, outer));
    const double heading = random.between(0, 2 * std::numbers::pi);
    const double rise = random.one_in(2) ? 0 : random.between(lowest_rise, highest_rise);
    const double level = std::sqrt(1 - rise * rise);
    pose = {glm::dvec3(x, y, z),
            glm::dvec3(level * std::cos(heading), rise, level * std::sin(heading))};
  }
  return poses;
}

std::vector<float> stretches(const std::vector<Pose>& poses, const Tuning& tuning,
                             Rounding rounding) {
  const RoundingScope scope(rounding);
  std::vector<float> found;
  found.reserve(poses.size());
  for (const Pose& pose : poses) {
    const auto points = save_points({.position = pose.position, .forward = pose.forward}, tuning);
    found.push_back(std::max(sed(points[1], points[0]), sed(points[2], points[0])));
  }
  return found;
}

bool keeps_growing(float stretch, const Tuning& tuning, Rounding rounding) {
  const RoundingScope scope(rounding);
  return passes_spacing(stretch, tuning);
}

double safe_epsilon_bound(const Tuning& tuning, Rounding rounding) {
  const float ahead = farthest_ahead(tuning);
  const double across = ulp(tuning.area_extent + ahead);
  const double up = ulp(std::min(tuning.area_extent, kHighest) + ahead);
  const double nearest = 0.5 * std::sqrt(2 * across * across + up * up) + 6e-7 * ahead;
  const double by_design = double{ahead} - tuning.spacing;
  return std::max(0.0, by_design + (rounding == Rounding::kDown ? 2 * nearest : nearest));
}

double epsilon_for_parked_flat(const Tuning& tuning) {
  // From here on floats lie too far apart for a coordinate to tremble.
  constexpr float kTooCoarseToTremble = 32768;
  const float ahead = farthest_ahead(tuning);
  const float height = has_floor(tuning) ? std::max(kHighest, -tuning.min_y) : kHighest;
  const vec3 farthest{tuning.area_extent, height, tuning.area_extent};
  // Rounding down is the worst arithmetic: it moves a coordinate by up to a whole step.
  glm::dvec3 rounded, rounded_and_trembled;
  for (int axis = 0; axis < 3; ++axis) {
    rounded[axis] = ulp(farthest[axis] + ahead);
    const double where_it_trembles = ulp(std::min(farthest[axis], kTooCoarseToTremble) + ahead);
    rounded_and_trembled[axis] = std::max(rounded[axis], where_it_trembles + kTrembleSpread);
  }
  // Both are upper bounds: the tremble is added once, or along each axis that can have it.
  const double stretch =
      std::min(glm::length(rounded) + kTrembleSpread, glm::length(rounded_and_trembled));
  return std::max(0.0, double{ahead} - tuning.spacing + stretch + 1.2e-6 * ahead);
}

}  // namespace respawn::fuel
