// The two searches of a subject: the stages of `verify`, and the campaign of `fuzz`.
#pragma once
#include "harness/fuel/search/directed.h"
#include "harness/fuel/search/loops.h"
#include "harness/fuel/search/system.h"
#include "harness/isolate/fuzzer.h"
#include "harness/report/verdicts.h"

namespace respawn::fuel {

struct VerifyOptions {
  std::uint64_t seed = 1;
  bool thorough = false;
  /// The subject comes in the first. Of a rule set, only their roundings count.
  std::vector<Build> builds;
  /// Once one is broken, the slow stages are skipped.
  InvariantSet required = required_invariants();
};

struct Drift {
  Loop loop;
  std::string what;
  std::uint64_t calls;
  std::uint64_t calls_in_first_build;
};

/// The counts are summed over every scenario and build.
struct VerifyResult : Outcome {
  std::vector<std::string> builds;  ///< That were tried.
  std::vector<Build> not_offered;   ///< By the compiler.
  bool aged = false;                ///< It came through all of old age.
  std::size_t loops = 0;
  std::vector<Loop::Kind> proved;
  std::vector<Drift> drifting;  ///< One loop for each thing that keeps changing.
  std::size_t not_aged = 0;     ///< More of those, for which there was no room.
  bool gave_up_jobs = false;    ///< So which lines ran depends on how far they had got.
  std::uint64_t steered = 0;    ///< Executions.
};

/// Searches in stages: short cases, the same in a candidate's other builds, loops, the steering,
/// and old age for the loops that drift.
VerifyResult verify(const FuelSystem& system, const VerifyOptions& options,
                    const std::function<void(double share_done)>& on_progress);

/// Says what the search tried and, of a candidate, what it did not: builds, age and lines of code.
void add_summary(SubjectReport& report, const FuelSystem& system, const VerifyResult& found);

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
