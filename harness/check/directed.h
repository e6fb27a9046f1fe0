// Scenarios written to go where bugs hide. Each function returns their texts, simplest first.
#pragma once
#include <string>
#include <vector>

#include "harness/io/dice.h"
#include "harness/model/rounding.h"

namespace respawn::harness {

using Scripts = std::vector<std::string>;

/// One plain case for each known defect, so that its counterexample starts out short.
Scripts known_defect_cases();

/// On and beside every threshold of the save rules and the clears.
Scripts save_cases();

/// Every part of the search, and what follows a respawn.
Scripts search_cases();

/// Non-finite and huge values in every number of the state.
Scripts wild_cases();

/// Parked over the whole map, above all where rounding stretches the 10 ahead the most.
Scripts parked_cases(Random& random, Rounding rounding);

/// Past 2^18 saves by driving and by parking.
Scripts endurance_cases();

/// Respawns and clears at every fill level, and around each wrap of a list that holds `capacity`.
Scripts capacity_cases(std::size_t capacity);

}  // namespace respawn::harness
