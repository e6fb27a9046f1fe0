#pragma once
#include "harness/fuel/search/system.h"
#include "harness/isolate/fuzzer.h"

namespace respawn::fuel {

/// Its cases are libFuzzer's executions.
struct Campaign : Verdicts {
  double seconds = 0;  ///< Of fuzzing, without compiling and shrinking.
};

/// Fuzzes a traced build of the subject, and shrinks each finding on the first of `systems` that
/// has it. They differ only in their rounding. The next campaign finds the findings in the corpus.
Campaign fuzz(std::span<const FuelSystem> systems, InvariantSet judged, const FuzzPlan& plan,
              Corpus& corpus,
              const std::function<void(double seconds, std::uint64_t executions)>& on_progress);

}  // namespace respawn::fuel
