#pragma once
#include <cfloat>
#include <cstddef>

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
    bool restart = false, skipped = false;  ///< `skipped`: a whole interval had no frame.
  };

  FrameClock() = default;
  explicit FrameClock(float interval);

  [[nodiscard]] bool is_between_ticks(double time) const {
    return time >= previous_ && time < next_tick_;
  }

  Step advance(double time) {
    if (!is_between_ticks(time)) [[unlikely]] {
      return advance_outside_interval(time);
    }
    return {step_to(time), false};
  }

  /// Of `parts` equal parts of the current interval, how many have begun.
  [[nodiscard]] std::size_t parts_begun(std::size_t parts) const;

 private:
  /// For a time that reaches a tick, goes back or is not finite.
  Step advance_outside_interval(double time);

  float step_to(double time) {
    const auto dt = static_cast<float>(time - previous_);
    previous_ = time;
    return dt;
  }

  double previous_ = DBL_MAX;  // any time is before this, so the first frame counts as a restart
  double next_tick_ = 0;
  double start_ = 0;  // the time of tick 0
  // Ticks are interval_ / scale_ seconds apart: 0.1 s is kept as 1 / 10, which is exact.
  double interval_ = 1;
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
