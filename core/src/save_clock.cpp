#include "respawn/fuel/save_clock.h"

#include <algorithm>
#include <cmath>

#include "arithmetic.h"
#include "checks.h"

namespace respawn::fuel {

// 0.1f is a little over a tenth, so its ticks would just miss the frames at 0.1 s and 0.2 s. An
// interval that is a short decimal, to a float's precision, is therefore kept as that decimal.
detail::FrameClock::FrameClock(float interval) : interval_(interval) {
  if (!is_finite(interval) || interval <= 0)
    refuse("Tuning::save_interval must be finite and above 0");
  constexpr double kFloatPrecision = 0x1p-24;
  for (const double scale : {1e0, 1e1, 1e2, 1e3, 1e4}) {
    const double whole = std::round(interval_ * scale);
    if (std::abs(whole - interval_ * scale) > whole * kFloatPrecision) continue;
    interval_ = whole;
    scale_ = scale;
    return;
  }
}

detail::FrameClock::Step detail::FrameClock::advance_outside_interval(double time) {
  // Not far above this, a double can no longer count single seconds.
  constexpr double kMaxSeconds = 0x1p50;
  if (!is_finite(time)) return {0, false};
  const double back = previous_ - time;
  if (back > 0 && back < 1) {
    // A small step back is jitter. The ticks move back with it, so that it brings no extra one.
    start_ -= back;
    next_tick_ -= back;
    previous_ = time;
    return {0, false};
  }
  const bool restarts = back > 0 || time - start_ > kMaxSeconds;
  if (restarts) start_ = previous_ = time;
  const auto time_of = [&](double tick) { return start_ + tick * interval_ / scale_; };
  const double next = std::floor((time - start_) * scale_ / interval_) + 1;
  const double reached = next_tick_;
  // The count can round to just below a tick that has been reached.
  next_tick_ = time_of(time < time_of(next) ? next : next + 1);
  return {step_to(time), true, restarts, next_tick_ - reached > 1.5 * interval_ / scale_};
}

std::size_t detail::FrameClock::parts_begun(std::size_t parts) const {
  constexpr double kSlack = 1e-6;  // so that rounding never puts off a part that begins on a frame
  const double left =
      std::clamp((next_tick_ - previous_) * scale_ / interval_, kSlack, 1.0) - kSlack;
  return parts - static_cast<std::size_t>(left * static_cast<double>(parts));
}

bool SaveClock::due(double time) { return clock_.advance(time).tick; }

}  // namespace respawn::fuel
