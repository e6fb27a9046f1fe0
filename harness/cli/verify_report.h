#pragma once
#include <span>

#include "harness/cli/contender.h"
#include "harness/cli/junit.h"
#include "harness/io/table.h"

namespace respawn::cli {

struct Judgement {
  Contender contender;
  harness::Verdict verdict;
  harness::Invariants required;  ///< Must hold.
  harness::Invariants expected;  ///< Must break: a rule set's defects predict it.

  /// The invariants that did not come out as they must.
  [[nodiscard]] harness::Invariants surprises() const;
};

using Judgements = std::span<const Judgement>;

harness::Table verdict_table(Judgements judgements);
std::string conclusion(Judgements judgements);

/// The scenario with its failing step marked, what was expected, and what happened.
std::string show_counterexample(const harness::Counterexample& counterexample);

std::string verify_text(Judgements judgements, const Options& options);
std::string verify_json(Judgements judgements, const Options& options);
std::vector<TestCase> verify_cases(Judgements judgements, const Options& options);
void write_verify_page(Judgements judgements, const Options& options);

}  // namespace respawn::cli
