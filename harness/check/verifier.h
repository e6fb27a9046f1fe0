#pragma once
#include <functional>
#include <span>

#include "harness/check/run.h"

namespace respawn::harness {

/// Runs each scenario on a new list of one subject. The scenarios of one call may share a process.
using Evaluate = std::function<std::vector<Outcome>(std::span<const Scenario>, const RunOptions&)>;

std::vector<Outcome> run_each(Subject& subject, std::span<const Scenario> scenarios,
                              const RunOptions& options);

struct Counterexample {
  std::string text;     ///< Of the shrunk scenario.
  Violation violation;  ///< Its line is a line of `text`.
};

struct Verdict {
  PerInvariant<std::optional<Counterexample>> counterexamples;
  PerInvariant<std::uint64_t> checks;  ///< With none, an invariant was not exercised.
  std::uint64_t scenarios = 0;
  std::uint64_t frames = 0;
  std::uint64_t saves = 0;
  std::size_t peak_size = 0;
  bool bounded = false;  ///< The list was seen to drop old entries.
  bool complete = true;  ///< False after Ctrl-C, or if the subject hung too often to go on.

  [[nodiscard]] Invariants broken() const;
  /// Nothing if it was not broken but was never exercised, or the search was cut short.
  [[nodiscard]] std::optional<bool> holds(Invariant invariant) const;
};

struct VerifyOptions {
  Invariants judged = kAllInvariants;
  std::uint64_t seed = 1;
  Rounding rounding = Rounding::kNearest;
  std::function<void(double share_done)> on_progress;
};

/// Tries the directed scenarios and then seeded random ones, and shrinks each first break.
Verdict verify(const Evaluate& evaluate, const VerifyOptions& options);

/// `scenario` breaks `invariant`, as `outcome` shows.
Counterexample minimise(const Evaluate& evaluate, const Scenario& scenario, const Outcome& outcome,
                        Invariant invariant, Rounding rounding);

/// For core or the model.
Evaluate evaluate_rules(const Rules& rules, const std::string& simd = {});

}  // namespace respawn::harness
