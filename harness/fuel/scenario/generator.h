#pragma once
#include <cstdint>

#include "harness/engine/system.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

struct ScenarioMix {
  double frames;                ///< The work budget: no scenario is longer.
  std::uint32_t long_odds;      ///< One hold in this many lasts hours.
  std::uint32_t extreme_odds;   ///< One value in this many is non-finite or huge; 0 for none.
  std::vector<Action> actions;  ///< If any, the only ones, each as likely as the next.
};

/// Of the inputs that fuzz_invariants has stored.
inline const ScenarioMix kReleasedMix{.frames = 40'000, .long_odds = 256, .extreme_odds = 32};

inline constexpr std::array kExtremeValues{
    std::numeric_limits<float>::quiet_NaN(), kInfinity, -kInfinity, 3e38f, -1e20f, 1e-40f};

/// Any bytes give a scenario of at least one step, rich in values on and beside each threshold.
/// Users keep fuzz inputs, so for FUEL's own thresholds the same bytes must give the same scenario.
Scenario draw_scenario(Dice& dice, const ScenarioMix& mix, const Rules& rules);

/// A scenario with only some kinds of step, one scale of speed, and boxes along its own path. It
/// may start by filling a list of that capacity.
Scenario draw_from_swarm(Dice& dice, const Rules& rules, std::size_t capacity);

/// A box of any size, where and when the vehicle is.
void add_region_on_path(Scenario& scenario, const Tuning& tuning, std::uint32_t seed);

/// Offers the edits that make a scenario shorter and rounder. It broke at `time`, if that is known.
void simplify(Scenario& scenario, std::optional<double> time, Edits& edits);

}  // namespace respawn::fuel
