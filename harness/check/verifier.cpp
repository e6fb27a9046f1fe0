#include "harness/check/verifier.h"

#include <utility>

#include "harness/check/directed.h"
#include "harness/check/shrinker.h"
#include "harness/check/subjects.h"
#include "harness/io/progress.h"
#include "harness/scenario/generator.h"
#include "harness/scenario/scenario_text.h"

namespace respawn::harness {
namespace {

constexpr std::size_t kBatch = 100;
constexpr std::size_t kRandomScenarios = 10 * kBatch;
constexpr std::size_t kUsualScenarios = kRandomScenarios + 55;  // only for the progress bar
constexpr std::size_t kLargestCapacity = 70'000;
constexpr int kShortLines = 6;
constexpr int kMostShrinks = 3;
constexpr std::size_t kShrinkAttempts = 400;
// Each hang costs its whole time limit.
constexpr std::size_t kShrinkAttemptsForHang = 40;
constexpr std::size_t kMostHangs = 2;

Outcome alone(const Evaluate& evaluate, const Scenario& scenario, const RunOptions& options) {
  return evaluate({&scenario, 1}, options).front();
}

class Verifier {
 public:
  Verifier(const Evaluate& evaluate, const VerifyOptions& options)
      : evaluate_(evaluate), options_(options), open_(options.judged), random_(options.seed) {}

  Verdict verify() {
    try_scripts(known_defect_cases());
    try_scripts(save_cases());
    try_scripts(search_cases());
    try_scripts(parked_cases(random_, options_.rounding));
    try_scripts(wild_cases());
    try_scripts(endurance_cases());
    // The longest the list got is its capacity, or else the size at which it broke.
    try_scripts(capacity_cases(std::clamp<std::size_t>(verdict_.peak_size, 32, kLargestCapacity)));
    std::vector<Scenario> batch;
    for (std::size_t i = 0; i < kRandomScenarios; ++i) {
      const std::vector<std::uint8_t> bytes = random_.bytes(100 + i / 2);
      Dice dice(bytes);
      Appetite appetite = i % 8 == 7 ? kWildRuns : kOrdinaryRuns;
      appetite.frames = 3000;  // the endurance cases have done the long runs
      batch.push_back(draw_scenario(dice, appetite));
      if (batch.size() == kBatch) try_batch(std::exchange(batch, {}));
    }
    return std::move(verdict_);
  }

 private:
  void try_scripts(const Scripts& scripts) {
    for (const std::string& script : scripts) try_batch({parse_scenario(script)});
  }

  // A process costs more than a short scenario, but a counterexample must show alone.
  void try_batch(const std::vector<Scenario>& batch) {
    if (!verdict_.complete) return;
    const RunOptions run_options{.judged = open_, .rounding = options_.rounding};
    const std::vector<Outcome> outcomes = evaluate_(batch, run_options);
    for (std::size_t i = 0; i < batch.size() && verdict_.complete; ++i) {
      const bool again = batch.size() > 1 && outcomes[i].broken().overlaps(open_);
      Outcome outcome = again ? alone(evaluate_, batch[i], run_options) : outcomes[i];
      // A crash is real even if it needs the scenarios before it. Those after it only echo it.
      std::optional<Violation>& crash = outcome.violations[Invariant::kInBounds];
      if (!crash && !verdict_.counterexamples[Invariant::kInBounds])
        crash = outcomes[i].violations[Invariant::kInBounds];
      record(batch[i], outcome);
    }
  }

  void record(const Scenario& scenario, const Outcome& outcome) {
    ++verdict_.scenarios;
    verdict_.frames += outcome.frames;
    verdict_.saves += outcome.saves;
    verdict_.peak_size = std::max(verdict_.peak_size, outcome.peak_size);
    verdict_.bounded = verdict_.bounded || outcome.dropped_entries;
    for (const Invariant invariant : kInvariants.values()) {
      verdict_.checks[invariant] += outcome.checks[invariant];
      if (!outcome.violations[invariant] || !open_.has(invariant)) continue;
      keep(invariant, minimise(evaluate_, scenario, outcome, invariant, options_.rounding));
    }
    if (outcome.hung && outcome.violations[Invariant::kInBounds]) ++hangs_;
    verdict_.complete = hangs_ < kMostHangs && !interrupted();
    if (options_.on_progress) {
      options_.on_progress(static_cast<double>(verdict_.scenarios) / kUsualScenarios);
    }
  }

  /// A long counterexample leaves the search open, since a later scenario may show it more simply.
  void keep(Invariant invariant, Counterexample found) {
    if (interrupted()) return;  // it was cut short while it shrank
    std::optional<Counterexample>& best = verdict_.counterexamples[invariant];
    if (!best || found.text.size() < best->text.size()) best = std::move(found);
    if (std::ranges::count(best->text, '\n') <= kShortLines || ++shrunk_[invariant] == kMostShrinks)
      open_.remove(invariant);
  }

  const Evaluate& evaluate_;
  const VerifyOptions& options_;
  Invariants open_;
  Random random_;
  Verdict verdict_;
  PerInvariant<int> shrunk_;
  std::size_t hangs_ = 0;
};

/// The steps from the last hub or restart before `line` up to it, which are usually all that
/// matter.
Scenario case_at(const Scenario& scenario, std::size_t line) {
  Scenario part{scenario.rate, scenario.regions, {}};
  for (const Step& step : scenario.steps) {
    if (step.line > line) break;
    if (step.action == Action::kHub && step.line < line) part.steps.clear();
    part.steps.push_back(step);
    if (step.action == Action::kRestart) part.steps.clear();
  }
  return part;
}

}  // namespace

Invariants Verdict::broken() const {
  Invariants found;
  for (const Invariant invariant : kInvariants.values()) {
    if (counterexamples[invariant]) found.add(invariant);
  }
  return found;
}

std::optional<bool> Verdict::holds(Invariant invariant) const {
  if (counterexamples[invariant]) return false;
  if (checks[invariant] == 0 || !complete) return std::nullopt;
  return true;
}

Counterexample minimise(const Evaluate& evaluate, const Scenario& scenario, const Outcome& outcome,
                        Invariant invariant, Rounding rounding) {
  const RunOptions options{
      .judged = {invariant}, .stop_at_first_break = true, .rounding = rounding};
  const auto fails = [&](const Scenario& smaller) {
    return alone(evaluate, smaller, options).violations[invariant].has_value();
  };
  const Violation first = outcome.violations[invariant].value_or(Violation{});
  const Scenario part = case_at(scenario, first.line);
  const std::string text =
      to_text(shrink(!part.steps.empty() && fails(part) ? part : scenario, fails,
                     outcome.hung ? kShrinkAttemptsForHang : kShrinkAttempts));
  // Running the text itself proves that it replays, and gives the report its line numbers.
  if (const auto violation = alone(evaluate, parse_scenario(text), options).violations[invariant]) {
    return {text, *violation};
  }
  return {
      to_text(scenario),
      {first.time, 0, first.expected, first.happened + " (but not when this scenario runs alone)"}};
}

std::vector<Outcome> run_each(Subject& subject, std::span<const Scenario> scenarios,
                              const RunOptions& options) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios) outcomes.push_back(run(subject, scenario, options));
  return outcomes;
}

Verdict verify(const Evaluate& evaluate, const VerifyOptions& options) {
  return Verifier(evaluate, options).verify();
}

Evaluate evaluate_rules(const Rules& rules, const std::string& simd) {
  return [=](std::span<const Scenario> scenarios, const RunOptions& options) {
    return run_each(*make_subject(rules, {}, simd), scenarios, options);
  };
}

}  // namespace respawn::harness
