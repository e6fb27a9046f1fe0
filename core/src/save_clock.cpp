#include "respawn/fuel/save_clock.h"

#include <cmath>
#include <stdexcept>

namespace respawn::fuel {

// 0.1f is a little over a tenth. Counted in decimals, its ticks fall on the frames at 0.1 and 0.2.
detail::FrameClock::FrameClock(float interval) : interval_(interval) {
  if (!std::isfinite(interval) || interval <= 0)
    throw std::invalid_argument("Tuning::save_interval must be finite and above 0");
  for (const double scale : {1e0, 1e1, 1e2, 1e3, 1e4}) {
    const double whole = std::round(interval_ * scale);
    if (std::abs(whole - interval_ * scale) > whole * 0x1p-24) continue;
    interval_ = whole;
    scale_ = scale;
    return;
  }
}

detail::FrameClock::Step detail::FrameClock::leave_interval(double time) {
  constexpr double kMostSeconds = 0x1p50;  // that a double can count one by one, with room to spare
  if (!std::isfinite(time)) return {0, false};
  const double back = previous_ - time;
  if (back > 0 && back < 1) {  // jitter, which must not bring a tick each time
    start_ -= back;
    next_tick_ -= back;
    previous_ = time;
    return {0, false};
  }
  if (back > 0 || time - start_ > kMostSeconds) start_ = previous_ = time;
  const auto time_of = [&](double tick) { return start_ + tick * interval_ / scale_; };
  const double next = std::floor((time - start_) * scale_ / interval_) + 1;
  // The count can round to just below a tick that has been reached.
  next_tick_ = time_of(next);
  if (time >= next_tick_) next_tick_ = time_of(next + 1);
  return {step_to(time), true};
}

bool SaveClock::due(double time) { return clock_.advance(time).tick; }

}  // namespace respawn::fuel
