// The epsilon that stops a parked vehicle from saving: by a bound, and by trying poses.
#pragma once
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {

/// Whether a parked vehicle with this stretch saves for ever. It has no travel gate.
bool keeps_growing(float stretch, const Tuning& tuning, Rounding rounding);

/// The epsilon from which no pose in the area grows, while it stands quite still.
double safe_epsilon_bound(const Tuning& tuning, Rounding rounding);

/// The epsilon from which parked-flat holds: in every arithmetic, at every height that is judged,
/// and while the position trembles.
double epsilon_for_parked_flat(const Tuning& tuning);

/// Random parked poses in one arithmetic.
class Sweep {
 public:
  Sweep(const Tuning& tuning, Rounding rounding, std::size_t poses, std::uint64_t seed);

  float safe_epsilon() const;
  std::size_t poses_that_grow(double epsilon) const;
  Rounding rounding() const { return rounding_; }

 private:
  Tuning tuning_;
  Rounding rounding_;
  std::vector<float> stretches_;
  float worst_stretch_;
};

}  // namespace respawn::fuel
