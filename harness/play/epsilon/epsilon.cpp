#include "harness/play/epsilon/epsilon.h"

#include "harness/fuel/model/list_model.h"
#include "harness/fuel/oracle/tolerance.h"

namespace respawn::fuel {
namespace {

/// The gap from `value` to the next float away from zero.
float ulp(float value) { return std::nextafter(std::abs(value), INFINITY) - std::abs(value); }

}  // namespace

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
  glm::dvec3 rounded(0), rounded_and_trembled(0);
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

Sweep::Sweep(const Tuning& tuning, Rounding rounding, std::size_t poses, std::uint64_t seed)
    : tuning_(tuning), rounding_(rounding) {
  const float extent = tuning.area_extent;
  Random random(seed);
  stretches_ = stretches(random_poses(random, poses, 0, extent, tuning), tuning, rounding);
  std::ranges::sort(stretches_);
  // The floats are coarsest in the corners, which an even sample all but misses.
  const std::vector<float> corners =
      stretches(random_poses(random, poses, extent - 1, extent, tuning), tuning, rounding);
  worst_stretch_ = std::max(stretches_.back(), std::ranges::max(corners));
}

float Sweep::safe_epsilon() const {
  Tuning tuning = tuning_;
  tuning.epsilon = 0;
  if (!keeps_growing(worst_stretch_, tuning, rounding_)) return 0;
  float unsafe = 0;
  float safe = std::max(100.0f, farthest_ahead(tuning));
  for (int halving = 0; halving < 40; ++halving) {
    tuning.epsilon = (unsafe + safe) / 2;
    if (keeps_growing(worst_stretch_, tuning, rounding_)) {
      unsafe = tuning.epsilon;
    } else {
      safe = tuning.epsilon;
    }
  }
  return safe;
}

std::size_t Sweep::poses_that_grow(double epsilon) const {
  Tuning tuning = tuning_;
  tuning.epsilon = static_cast<float>(epsilon);
  const auto first = std::ranges::partition_point(
      stretches_, [&](float stretch) { return !keeps_growing(stretch, tuning, rounding_); });
  return static_cast<std::size_t>(stretches_.end() - first);
}

}  // namespace respawn::fuel
