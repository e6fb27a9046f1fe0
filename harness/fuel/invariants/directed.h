// Scenarios written to go where bugs hide. Each function returns their texts, simplest first.
#pragma once
#include <string>
#include <vector>

#include "harness/engine/dice.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/model/rules.h"

namespace respawn::fuel {

using Scripts = std::vector<std::string>;

/// One plain case for each known defect, so that its counterexample starts out short. Then on and
/// beside every threshold of the saves, the clears, the search and the deaths.
Scripts rule_cases(const Rules& rules);

/// Non-finite and huge values in every number of the state.
Scripts wild_cases(const Tuning& tuning);

/// Parked over the whole map, above all where rounding stretches the far point the most.
Scripts parked_cases(const Tuning& tuning, Random& random, Rounding rounding);

/// Past 2^18 saves by driving and by parking.
Scripts endurance_cases(const Tuning& tuning);

/// Respawns and clears at every fill level, and around each wrap of a list that holds `capacity`.
Scripts capacity_cases(const Tuning& tuning, std::size_t capacity);

/// The travel after which a right subject saves again, and the unit in which cases lay out a drive.
inline float stride_of(const Tuning& tuning) {
  return std::max({tuning.spacing, tuning.travel_gate, 1.0f});
}

/// A coordinate that is `clears` clearing distances from the origin, if the area has room for that.
inline float far_away(const Tuning& tuning, float clears) {
  return std::min(clears * tuning.clear_distance, tuning.area_extent * (clears / (clears + 1)));
}

}  // namespace respawn::fuel
