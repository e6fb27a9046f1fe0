#pragma once
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/oracle/run.h"
#include "harness/isolate/sandbox.h"

namespace respawn::fuel {

/// FUEL with one subject, as the engine sees it.
struct FuelSystem {
  using Case = Scenario;
  using Outcome = fuel::Outcome;

  std::string name = "fixed";  ///< Of the rule set, or the candidate's file.
  Rules rules;                 ///< A candidate has their thresholds and their death rules.
  Build build;                 ///< Of core and the model, only its rounding.
  std::string simd;
  // Both are null for core or the model.
  std::shared_ptr<Compiler> compiler;  ///< Null too for a program that the user has built.
  std::shared_ptr<Sandbox> sandbox;    ///< Runs the candidate's build.
  std::size_t capacity = rules.tuning.capacity;  ///< As far as it is known.
  Arguments program;                             ///< The command, if the build is a program.

  /// The compiler's candidate in a sandbox, or a rule set in that rounding. Throws InputError if it
  /// cannot be built so.
  FuelSystem built_as(const Build& other) const;
  bool is_candidate() const { return compiler != nullptr || !program.empty(); }

  /// The invariants that can be asked of the subject.
  InvariantSet judged() const;
  /// "core with AVX3", "the model", or a candidate's build.
  std::string runs_on() const;
  /// What a finding names: a build that we have made, or else the rounding if that is down.
  Variant variant() const;
  /// Throws for an unknown `simd`.
  std::string instruction_set() const;

  /// Returns `job(subject)` for a new subject. In a sandbox the job may run more than once.
  template <class Job>
  auto with_subject(const Job& job) const {
    if (!is_candidate()) return job(*make_subject(rules, simd));
    return sandbox->run([&](CallMonitor& monitor) {
      return job(*(build.is_a_program()
                       ? make_program(rules, program, build.rounding, monitor)
                       : make_candidate(rules, sandbox->library(), name, &monitor)));
    });
  }

  /// Adds to the latest job's outcome what only the outside knows: the build, and whether it hung.
  void label(Outcome& outcome) const;

  static Invariants invariants() { return fuel::invariants(); }
  Scenario draw(Dice& dice, std::size_t drawn_so_far) const;
  std::vector<Outcome> judge(std::span<const Scenario> scenarios,
                             const JudgeOptions& judging) const;
  static void simplify(Scenario& scenario, const Finding& finding, Edits& edits);
  /// The ways in which a fault that needs earlier cases in its process might show in one case.
  static std::vector<Scenario> with_a_past(const Scenario& scenario);
  static std::string text(Scenario scenario);
  static Scenario read(const std::string& text) { return parse_scenario(text); }
};

/// Each build has its own random scenarios, so the one that met a fault may not be to blame.
/// `builds` are one subject's, plainest first, and the finding is from one of them.
void blame_plainest_build(const auto& builds, std::size_t row, Finding& finding) {
  constexpr double kMaxFrames = 0x1p24;  // or the sanitizers would take long
  const Scenario proof = FuelSystem::read(finding.counterexample);
  if (!finding.replays || frames_in(proof.steps, proof.rate) > kMaxFrames) return;
  for (std::size_t i = 0; i + 1 < builds.size() && builds[i].variant() != finding.variant; ++i) {
    const Outcome outcome = builds[i].judge({&proof, 1}, {InvariantSet().set(row), true}).front();
    if (!outcome.broken()[row]) continue;
    const std::string counterexample = finding.counterexample;
    finding = outcome.finding(row);
    finding.counterexample = counterexample;
    return;
  }
}

}  // namespace respawn::fuel
