#include "respawn/fuel/save_clock.h"

#include <cmath>

namespace respawn::fuel {

detail::FrameClock::Step detail::FrameClock::leave_second(double time) {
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
  const double second = std::floor(time - start_) + 1;
  // The subtraction can round to just below a second that has been reached.
  next_tick_ = start_ + (time >= start_ + second ? second + 1 : second);
  return {step_to(time), true};
}

bool SaveClock::due(double time) { return clock_.advance(time).tick; }

}  // namespace respawn::fuel
