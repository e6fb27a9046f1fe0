#include <fmt/format.h>

#include "harness/cli/verify_report.h"

namespace respawn::cli {

using namespace harness;

namespace {

std::vector<Judgement> line_up(const Options& options) {
  const Invariants required = required_invariants(options);
  if (!options.candidate.empty()) return {{Contender(options), {}, required, {}}};

  std::vector<Judgement> judgements;
  for (const std::string_view name : kRuleSets) {
    const Contender contender(std::string(name), options);
    const Invariants expected = predicted_breaks(contender.rules().value_or(Rules{}));
    Invariants others;
    for (const Invariant invariant : kInvariants.values()) {
      if (!expected.has(invariant)) others.add(invariant);
    }
    judgements.push_back({contender, {}, others, expected});
  }
  return judgements;
}

}  // namespace

int verify_command(const Options& options) {
  instruction_set(options);  // an unknown one is refused before the work
  std::vector<Judgement> judgements = line_up(options);
  catch_interrupts();
  bool passed = true;
  {
    Progress progress("verify");
    double finished = 0;
    const auto show = [&](double share) {
      progress.show((finished + share) / static_cast<double>(judgements.size()));
    };
    for (Judgement& judgement : judgements) {
      judgement.verdict =
          verify(judgement.contender.evaluator(),
                 {judgement.contender.judged(), options.seed, rounding_of(options), show});
      passed = passed && judgement.surprises().empty();
      ++finished;
    }
  }
  fmt::print("{}",
             options.json ? verify_json(judgements, options) : verify_text(judgements, options));
  if (!options.junit.empty()) write_junit(options.junit, verify_cases(judgements, options));
  if (!options.html.empty()) write_verify_page(judgements, options);
  return passed ? kExitFine : kExitBroken;
}

}  // namespace respawn::cli
