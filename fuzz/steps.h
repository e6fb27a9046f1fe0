// What the targets that run scenarios share. The mutator writes each input as a scenario's text.
// Any other bytes, as the first release stored them, are choices for the generator.
#pragma once
#include "fuzz/support.h"
#include "harness/fuel/fuzz/mutator.h"

namespace respawn::fuzz {

/// Null unless the input is a scenario that starts with its version. Valid until the next call.
const fuel::Scenario* written_in(Bytes input);

fuel::Scenario scenario_in(Bytes input, const fuel::ScenarioMix& mix);

/// Each target defines these two. `other` is empty but for a crossover.
extern const fuel::Diet kDiet;
std::string mutate(Bytes input, Bytes other);

/// Only from within mutate(), which knows the seed.
fuel::Mutator& mutator();
Random& random();

void observe(const fuel::Scenario& scenario, const fuel::Outcome& outcome);

fuel::Scenario mutate_steps(Bytes input, Bytes other, const fuel::ScenarioMix& mix,
                            double weight = 1);

}  // namespace respawn::fuzz
