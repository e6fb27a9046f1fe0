// What the targets that run scenarios share.
#pragma once
#include "fuzz/support.h"
#include "harness/fuel/search/mutator.h"

namespace respawn::fuzz {

/// Each target defines these two. `other` is empty but for a crossover.
extern const fuel::InputBudget kInputBudget;
std::string mutate(Bytes input, Bytes other);

/// Only from within mutate(), which knows the seed.
fuel::Mutator& mutator();
Random& random();

/// Tells the mutator what came of its latest scenario.
void observe(fuel::Outcome outcome);

const fuel::Scenario& mutate_steps(Bytes input, Bytes other, const fuel::ScenarioMix& mix,
                                   double weight = 1);

}  // namespace respawn::fuzz
