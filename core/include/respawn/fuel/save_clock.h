#pragma once
#include <cfloat>

#include "respawn/fuel/tuning.h"

namespace respawn::fuel {

namespace detail {

/// Turns the game's time into each frame's step and tick. Only core's own code calls it, since a
/// game's -ffast-math would compile the tests for NaN away.
class FrameClock {
 public:
  struct Step {
    float dt;
    bool tick;
  };

  FrameClock() = default;
  explicit FrameClock(float interval);

  [[nodiscard]] bool is_between_ticks(double time) const {
    return time >= previous_ && time < next_tick_;
  }

  Step advance(double time) {
    if (!is_between_ticks(time)) [[unlikely]] {
      return leave_interval(time);
    }
    return {step_to(time), false};
  }

 private:
  Step leave_interval(double time);

  float step_to(double time) {
    const auto dt = static_cast<float>(time - previous_);
    previous_ = time;
    return dt;
  }

  double previous_ = DBL_MAX;  // so the first frame is a restart
  double next_tick_ = 0;
  double start_ = 0;
  double interval_ = 1;  // in units of which a second has `scale_`
  double scale_ = 1;
};

}  // namespace detail

/// A save tick is due on the first frame, then on the first frame at or after each further whole
/// Tuning::save_interval since that one. Missed ticks are not made up.
class SaveClock {
 public:
  SaveClock() = default;
  /// Throws std::invalid_argument for an impossible interval.
  explicit SaveClock(const Tuning& tuning) : clock_(tuning.save_interval) {}

  /// Call once a frame, with the time in seconds. A time that is not finite is passed over. A step
  /// back takes no time, and one of a second or more counts as a first frame.
  [[nodiscard]] bool due(double time);

 private:
  detail::FrameClock clock_;
};

}  // namespace respawn::fuel
