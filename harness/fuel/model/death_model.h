#pragma once
#include <vector>

#include "harness/fuel/model/rules.h"

namespace respawn::fuel {

/// In the order of the bits of Cause.
inline constexpr std::array<std::string_view, 12> kCauseNames{
    "on-side",       "forced",       "damage",    "flipped",     "sideways", "tilted",
    "landing-pitch", "landing-roll", "proximity", "out-of-area", "reset",    "switch"};

std::vector<std::string_view> cause_names(Causes causes);

struct Death {
  Causes causes = 0;
  int cutscenes = 0;
};

/// FUEL's death rules as plain scalar code.
class DeathModel {
 public:
  explicit DeathModel(const Rules& rules) : rules_(rules) {}

  Death check(const VehicleState& vehicle, float dt);
  void zero_timers() { side_time_ = close_time_ = air_time_ = 0; }

  /// The figures behind one cause that the latest check() gave for `vehicle`.
  std::string explain(Cause cause, const VehicleState& vehicle) const;

 private:
  Causes causes(const VehicleState& vehicle) const;
  float angle(vec3 direction, vec3 normal) const;

  Rules rules_;
  float side_time_ = 0;
  float close_time_ = 0;
  float air_time_ = 0;
  float landed_after_ = 0;  // the air time that this frame ended, or 0
};

}  // namespace respawn::fuel
