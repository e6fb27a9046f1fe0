#pragma once
#include <cstdint>

#include "harness/io/dice.h"
#include "harness/scenario/scenario.h"

namespace respawn::harness {

struct Appetite {
  double frames;            ///< The work budget: no scenario is longer.
  std::uint32_t long_odds;  ///< One hold in this many lasts hours.
  std::uint32_t wild_odds;  ///< One value in this many is non-finite or huge; 0 for none.
};

inline constexpr Appetite kLongRuns{140'000, 2, 0};
inline constexpr Appetite kOrdinaryRuns{40'000, 256, 0};
inline constexpr Appetite kMixedRuns{40'000, 256, 32};
inline constexpr Appetite kWildRuns{40'000, 256, 8};

/// Any bytes give a scenario of at least one step, rich in values on and beside each threshold.
Scenario draw_scenario(Dice& dice, const Appetite& appetite);

/// The unit direction with this y, along x.
vec3 pitched(float y);

}  // namespace respawn::harness
