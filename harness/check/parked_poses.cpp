#include "harness/check/parked_poses.h"

#include <algorithm>
#include <numbers>

#include "harness/model/list_model.h"

namespace respawn::harness {
namespace {

constexpr float kHighest = 5000;

// Out of line, so that the compiler cannot move the arithmetic past a change of rounding.
[[gnu::noinline]] bool passes_spacing(float stretch, float epsilon) {
  return epsilon > 0 ? stretch > square(10 + epsilon) : stretch >= square(10);
}

}  // namespace

std::vector<Pose> random_poses(Random& random, std::size_t count, float inner, float outer) {
  const auto coordinate = [&] {
    const double sign = random.below(2) == 0 ? 1 : -1;
    return sign * random.between(inner, outer);
  };
  std::vector<Pose> poses(count);
  for (Pose& pose : poses) {
    const double x = coordinate();
    const double z = coordinate();
    const double y = random.between(std::max(-100.0f, -outer), std::min(kHighest, outer));
    const double heading = random.between(0, 2 * std::numbers::pi);
    const double rise = random.below(2) == 0 ? 0 : random.between(-0.7, 0.49);
    const double level = std::sqrt(1 - rise * rise);
    pose = {glm::dvec3(x, y, z),
            glm::dvec3(level * std::cos(heading), rise, level * std::sin(heading))};
  }
  return poses;
}

std::vector<float> stretches(const std::vector<Pose>& poses, Rounding rounding) {
  const RoundingScope scope(rounding);
  std::vector<float> found;
  found.reserve(poses.size());
  for (const Pose& pose : poses) {
    const auto points = save_points({.position = pose.position, .forward = pose.forward});
    found.push_back(sed(points[2], points[0]));
  }
  return found;
}

bool keeps_growing(float stretch, float epsilon, Rounding rounding) {
  const RoundingScope scope(rounding);
  const volatile bool passes = passes_spacing(stretch, epsilon);
  return passes;
}

double safe_epsilon_bound(float extent, Rounding rounding) {
  const double across = ulp(extent + 10);
  const double up = ulp(std::min(extent, kHighest) + 10);
  const double nearest = 0.5 * std::sqrt(2 * across * across + up * up) + 6e-6;
  return rounding == Rounding::kDown ? 2 * nearest : nearest;
}

}  // namespace respawn::harness
