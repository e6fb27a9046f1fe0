#pragma once
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace respawn::fuel {

namespace detail {

/// A step that is not a time would stay in a timer for as long as that runs.
inline float usable_step(float dt) {
  return dt >= 0 && dt <= std::numeric_limits<float>::max() ? dt : 0;
}

/// Turns the game's time into each frame's step and tick.
class FrameClock {
 public:
  struct Step {
    float dt;
    bool tick;
  };

  [[nodiscard]] bool is_between_ticks(double time) const {
    return time >= previous_ && time < next_tick_;
  }

  Step advance(double time) {
    if (is_between_ticks(time)) [[likely]] {
      return {step_to(time), false};
    }
    if (!is_finite(time)) return {0, false};
    if (time < previous_ || time - start_ > kMostSeconds) start_ = previous_ = time;
    const double second = std::floor(time - start_) + 1;
    // The subtraction can round to just below a second that has been reached.
    next_tick_ = start_ + (time >= start_ + second ? second + 1 : second);
    return {usable_step(step_to(time)), true};
  }

 private:
  static constexpr double kMostSeconds = 0x1p50;  // beyond these a double cannot count them

  // By its bits, since a game's -ffast-math would remove std::isfinite from this header.
  static bool is_finite(double time) { return (~std::bit_cast<std::uint64_t>(time) << 1U) >> 53U; }

  float step_to(double time) {
    const auto dt = static_cast<float>(time - previous_);
    previous_ = time;
    return dt;
  }

  double previous_ = std::numeric_limits<double>::max();  // so the first frame is a restart
  double next_tick_ = 0;
  double start_ = 0;
};

}  // namespace detail

/// A save tick is due on the first frame, then on the first frame at or after each further whole
/// second since that one. Missed ticks are not made up.
class SaveClock {
 public:
  /// Call once a frame, with the time in seconds. A time that is not finite is passed over, and one
  /// that is earlier than the last counts as a first frame.
  [[nodiscard]] bool due(double time) { return clock_.advance(time).tick; }

 private:
  detail::FrameClock clock_;
};

}  // namespace respawn::fuel
