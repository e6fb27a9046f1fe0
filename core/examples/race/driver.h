#pragma once
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <random>

#include "car.h"
#include "level.h"

namespace race {

/// Follows the track, loses control now and then, and asks for a reset when the car will not move.
class Driver {
 public:
  explicit Driver(std::uint32_t seed) : random_(seed) {}

  void drive(Car& car, const fuel::VehicleState& state, const Level& level) {
    seconds_left_ -= kStep;
    if (seconds_left_ < 0) change_mind();
    seconds_stuck_ += kStep;
    if (glm::distance(state.position, stuck_at_) > 5) {
      stuck_at_ = state.position;
      seconds_stuck_ = 0;
    }

    const glm::vec3 ahead = level.track_ahead(state.position, lane_) - state.position;
    const float to_the_left = std::atan2(state.forward.z * ahead.x - state.forward.x * ahead.z,
                                         state.forward.x * ahead.x + state.forward.z * ahead.z);
    const float speed = glm::dot(state.velocity, state.forward);
    const float steering = std::clamp(swerve_ != 0 ? swerve_ : 2 * to_the_left, -1.0f, 1.0f);
    // Less speed in a tight turn, and less lock at speed.
    const float wanted = std::abs(to_the_left) > 0.4f && swerve_ == 0 ? 4 : wanted_speed_;
    car.drive(steering / std::max(1.0f, speed / 6), std::clamp(wanted - speed, -1.0f, 1.0f));
  }

  [[nodiscard]] bool wants_reset() const { return seconds_stuck_ > 4; }

  /// After a respawn, as a player would, it takes care for a while.
  void start_again() {
    change_mind();
    swerve_ = seconds_stuck_ = 0;
    seconds_left_ = between(3, 10);
  }

 private:
  float between(float low, float high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  void change_mind() {
    const bool swerves = between(0, 1) < 0.15f;
    swerve_ = swerves ? between(-1, 1) : 0;
    seconds_left_ = swerves ? between(0.5f, 2) : between(3, 10);
    wanted_speed_ = between(15, 35);
    lane_ = between(-5, 5);
  }

  std::mt19937 random_;
  float seconds_left_ = 0;
  glm::vec3 stuck_at_{0};
  float seconds_stuck_ = 0;
  float wanted_speed_ = 0;
  float lane_ = 0;
  float swerve_ = 0;
};

}  // namespace race
