// A fix is a state machine whose state is its memory. If a loop brings that back to the same bytes,
// the loop can never do anything new, and is proved for ever. If not, it is run for real.
#pragma once
#include <set>

#include "harness/fuel/search/loops.h"
#include "harness/fuel/search/system.h"

namespace respawn::fuel {

/// How far a loop is taken if its memory does not come back.
struct AgeingPlan {
  std::uint64_t watched_passes;
  std::uint64_t watched_calls;
  std::uint64_t calls = 0;  ///< In all. Those past the watched ones are mostly unwatched.
  std::span<const double> constants;
  std::span<const Scenario> short_cases;  ///< To follow a loop that did not come back soon.
};

struct AgedLoop {
  /// Each as the size of its block, and its offset.
  using Words = std::set<std::array<std::size_t, 2>>;

  Outcome outcome;
  std::string scenario;   ///< If it broke an invariant,
  std::size_t build = 0;  ///< and in which.
  bool proved = false;
  std::uint64_t cycle = 0;  ///< The passes after which it came back, if it did.
  std::uint64_t passes = 0;
  std::uint64_t calls = 0;
  std::uint64_t calls_in_first_build = 0;
  Words changed;            ///< In one pass.
  Words drift;              ///< Those that keep moving on.
  std::string drift_names;  ///< If the plan has unwatched calls.
  /// Then also the counters of 64 bits, and the passes in which each goes 2^31 on.
  std::map<Words::value_type, std::uint64_t> wide_counters;
  double work_per_call = 0;
  std::size_t memory_bytes = 0;
  bool ended_early = false;  ///< Its calls are too slow, or its list is too long, to go on.

  void serialize(auto& archive) {
    archive(outcome, scenario, build, proved, cycle, memory_bytes, calls_in_first_build, passes,
            calls, changed, drift, drift_names, wide_counters, work_per_call, ended_early);
  }
};

/// A build, and what the compiler tells of it. Of a rule set it tells nothing, so nothing is
/// proved.
struct InspectedBuild {
  explicit InspectedBuild(const FuelSystem& built);

  FuelSystem system;
  Inspection code;
};

/// Plays each loop in a build with the sanitizers, and then in a faster one if there is one. It is
/// proved only if it comes back in both. The results end with the first that breaks an invariant.
std::vector<AgedLoop> age(std::span<const InspectedBuild> builds, std::span<const Loop> loops,
                          const AgeingPlan& plan, const JudgeOptions& judging);

}  // namespace respawn::fuel
