// The search that a subject's own comparisons lead: in `verify` for a number of executions, and in
// `fuzz` under libFuzzer.
#pragma once
#include "harness/fuel/search/mutator.h"
#include "harness/fuel/search/steering.h"
#include "harness/fuel/search/system.h"

namespace respawn::fuel {

/// Chooses each next scenario.
class Guide {
 public:
  Guide(const Rules& rules, std::span<const double> constants, std::uint64_t seed);

  /// After each run, with the comparisons that it made.
  void observe(const Scenario& scenario, const Outcome& outcome);
  /// Nothing if it is the turn of a mutant of some scenario that has been kept.
  std::optional<Scenario> next();
  /// Whether the latest run was a step towards a goal.
  bool has_steered() const { return has_steered_; }

  Mutator mutator;

 private:
  Steering steering_;
  Random random_;
  bool is_steering_ = false;
  bool has_steered_ = false;
};

struct GuidedPlan {
  std::span<const Scenario> starts;
  std::span<const Scenario> ordinary;  ///< What these meet needs no steering.
  std::span<const double> constants;
  std::uint64_t effort;  ///< 1, or more for a longer search.
  std::uint64_t seed;
};

struct GuidedResult {
  Outcome outcome;       ///< The counts of all runs, and the findings of the last.
  std::string scenario;  ///< Of that one.
  std::uint64_t executions = 0;
  std::vector<std::string> kept;  ///< The first to make each comparison come out in each way.

  void serialize(auto& archive) { archive(outcome, scenario, executions, kept); }
};

/// Until a finding, or until it has long stopped getting anywhere. `traced` is a candidate's traced
/// build.
GuidedResult search_guided(const FuelSystem& traced, const GuidedPlan& plan,
                           const JudgeOptions& judging);

}  // namespace respawn::fuel
