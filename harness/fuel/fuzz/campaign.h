#pragma once
#include "harness/fuel/system.h"
#include "harness/isolate/fuzzer.h"

namespace respawn::fuel {

/// Its cases are libFuzzer's executions.
struct Campaign : Verdicts {
  double seconds = 0;  ///< Of fuzzing, without compiling and shrinking.
};

/// Fuzzes a traced build of the subject, and shrinks each finding on `system` itself. The corpus
/// keeps those too, so the next campaign starts with them.
Campaign fuzz(const FuelSystem& system, InvariantSet judged, const FuzzPlan& plan,
              const std::function<void(double seconds, std::uint64_t executions)>& on_progress);

}  // namespace respawn::fuel
