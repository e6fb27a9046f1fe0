#pragma once
#include <cstdint>

#include "harness/engine/system.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

struct ScenarioMix {
  double frames;            ///< The work budget: no scenario is longer.
  std::uint32_t long_odds;  ///< One hold in this many lasts hours.
  std::uint32_t wild_odds;  ///< One value in this many is non-finite or huge; 0 for none.
};

/// Any bytes give a scenario of at least one step, rich in values on and beside each threshold.
/// Users keep fuzz inputs, so for FUEL's own thresholds the same bytes must give the same scenario.
Scenario draw_scenario(Dice& dice, const ScenarioMix& mix, const Rules& rules);

/// Offers the edits that make a scenario shorter and rounder. It broke at `line`, unless that is 0.
void simplify(Scenario& scenario, std::size_t line, Edits& edits);

}  // namespace respawn::fuel
