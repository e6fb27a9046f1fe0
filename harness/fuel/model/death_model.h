#pragma once
#include <vector>

#include "harness/fuel/model/gauges.h"

namespace respawn::fuel {

/// In the order of the bits of Cause.
inline constexpr std::array<std::string_view, 12> kCauseNames{
    "on-side",       "forced",       "damage",    "flipped",     "sideways", "tilted",
    "landing-pitch", "landing-roll", "proximity", "out-of-area", "reset",    "switch"};

inline std::string_view name_of(Cause cause) {
  return kCauseNames[static_cast<std::size_t>(std::countr_zero(Causes{cause}))];
}

std::vector<Cause> each_of(Causes causes);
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

  /// What the latest check() measured of `vehicle`.
  Readings readings(const VehicleState& vehicle) const;

 private:
  Causes causes(const VehicleState& vehicle) const;
  bool is_landing() const {
    return landed_after_ > 0 && landed_after_ > rules_.params.landing_air_time;
  }
  float angle(vec3 direction, vec3 normal) const;

  Rules rules_;
  float side_time_ = 0;
  float close_time_ = 0;
  float air_time_ = 0;
  float landed_after_ = 0;  // the air time that this frame ended, or 0
};

}  // namespace respawn::fuel
