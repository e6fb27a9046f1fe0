// What the targets that run scenarios share. The mutator writes each input as a scenario's text.
// Any other bytes, as the first release stored them, are choices for the generator.
#pragma once
#include "fuzz/support.h"
#include "harness/fuel/search/mutator.h"

namespace respawn::fuzz {

/// Whether it starts as a scenario does, with its version.
bool is_written(Bytes input);
std::optional<fuel::Scenario> written_in(Bytes input);

fuel::Scenario scenario_in(Bytes input, const fuel::ScenarioMix& mix);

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
