// How the steering changes a scenario: by one number at a time, whose value it solves for.
#pragma once
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

/// A scenario that ends at a moment of interest, with the vehicle's state in that moment.
struct ScenarioPrefix {
  /// With `apart`, the last second is a step of its own, which can change without what led to it.
  ScenarioPrefix(Scenario whole, double time, bool apart);

  Scenario scenario;
  VehicleState state;
};

/// One number by which that moment can be changed smoothly.
struct SteeringParameter {
  double scale;  ///< Of a first try.
  double reach;  ///< The most that it changes, either way.
  void (*apply)(ScenarioPrefix&, float amount);
};

std::span<const SteeringParameter> steering_parameters();

/// Looks for where a function is 0, or else comes nearest, in a few tries. The function may be a
/// line, a parabola as a squared distance is, or stairs, and may have no value far from its start.
class RootFinder {
 public:
  RootFinder(double value_at_0, double first_try, double reach)
      : points_{{0, value_at_0}}, next_(std::clamp(first_try, -reach, reach)), reach_(reach) {}

  double next() const { return next_; }

  /// Takes the value at next(). False once more tries are of no use.
  bool take(std::optional<double> value) {
    const Point last = points_.back();
    const bool has_moved = points_.size() > 1;
    const double tried = next_, step = tried - last.x;
    if (++tries_ == kMaxTries) return false;
    if (!value) {
      next_ = last.x + step / 4;
      return has_moved || tries_ < 3;
    }
    if (*value == last.y) {
      next_ = std::clamp(tried + step * (has_moved ? 3 : -6), -reach_, reach_);
      return (has_moved || tries_ < 2) && next_ != tried;
    }
    points_.push_back({tried, *value});
    next_ = std::clamp(tried + step_to_root(), -reach_, reach_);
    return std::isfinite(next_) && std::ranges::count(points_, next_, &Point::x) == 0;
  }

 private:
  static constexpr int kMaxTries = 8;

  struct Point {
    double x;
    double y;
  };

  /// Muller's method: along the parabola through the last three points.
  double step_to_root() const {
    const Point c = points_.end()[-1], b = points_.end()[-2];
    const double slope = (c.y - b.y) / (c.x - b.x);
    if (points_.size() == 2) return -c.y / slope;
    const Point a = points_.end()[-3];
    const double bend = (slope - (b.y - a.y) / (b.x - a.x)) / (c.x - a.x);
    const double tangent = slope + bend * (c.x - b.x);
    const double discriminant = tangent * tangent - 4 * bend * c.y;
    if (discriminant < 0) return -tangent / (2 * bend);
    return -2 * c.y / (tangent + std::copysign(std::sqrt(discriminant), tangent));
  }

  std::vector<Point> points_;
  double next_;
  double reach_;
  int tries_ = 0;
};

}  // namespace respawn::fuel
