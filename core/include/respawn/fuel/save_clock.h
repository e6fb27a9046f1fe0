#pragma once
#include <cmath>

namespace respawn::fuel {

/// A save tick is due on the first frame, then on the first frame at or after each further whole
/// second since that one. Missed ticks are not made up.
class SaveClock {
 public:
  /// Call once a frame, with a time in seconds that is finite and never decreases.
  [[nodiscard]] bool due(double time) {
    if (next_second_ == 0) start_ = time;
    if (time < start_ + next_second_) return false;
    next_second_ = std::floor(time - start_) + 1;
    // The subtraction can round to just below a second that has been reached.
    if (time >= start_ + next_second_) next_second_ += 1;
    return true;
  }

 private:
  double start_ = 0;
  double next_second_ = 0;
};

}  // namespace respawn::fuel
