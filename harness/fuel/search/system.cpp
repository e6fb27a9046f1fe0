#include "harness/fuel/search/system.h"

#include "harness/fuel/oracle/run.h"
#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {

FuelSystem FuelSystem::built_as(const Build& other) const {
  FuelSystem system = *this;
  system.build = other;
  if (!is_candidate()) return system;
  const auto built = compiler ? compiler->library(other.compilation) : nullptr;
  if (compiler && !built) {
    throw InputError(name, fmt::format("its compiler does not offer the build {}:\n{}",
                                       other.name(), compiler->why_left_out(other.compilation)));
  }
  if (other.compilation == Compilation::kI386) system.program = {built->path()};
  system.sandbox = std::make_shared<Sandbox>(system.name, built, sizeof(respawnlab_vec3));
  system.sandbox->fill = other.fill();
  // With the sanitizers, reuse would hide a use after free.
  system.sandbox->reuses_blocks = other.fill() != CallMonitor::kAsanFill;
  if (sandbox) system.sandbox->limits = sandbox->limits;
  return system;
}

InvariantSet FuelSystem::judged() const {
  return rows_where(kInvariantTable, [&](const InvariantRow& row) {
    return row.scope != Scope::kDeathRules || !is_candidate();
  });
}

std::string FuelSystem::runs_on() const {
  if (is_candidate()) return build.description();
  return core_has(rules) ? "core with " + instruction_set() : "the model";
}

Variant FuelSystem::variant() const {
  if (compiler) return {"build", build.name()};
  return build.rounding == Rounding::kDown ? Variant{"rounding", "down"} : Variant();
}

std::string FuelSystem::instruction_set() const {
  return std::string(Fleet(0, rules.tuning, simd).instruction_set());
}

Scenario FuelSystem::draw(Dice& dice, std::size_t drawn_so_far) const {
  const ScenarioRescaler rescale(rules);
  if (drawn_so_far % 3 != 0) return rescale(draw_from_swarm(dice, rescale.plain(), capacity));
  // Short, since the directed cases have done the long runs.
  return rescale(
      draw_scenario(dice, {3000, 256, drawn_so_far % 8 == 7 ? 8U : 0U}, rescale.plain()));
}

std::vector<Outcome> FuelSystem::judge(std::span<const Scenario> scenarios,
                                       const JudgeOptions& judging) const {
  constexpr std::size_t kStepsAnAttempt = 2500;  // each copies them, and writes them out
  std::vector<Outcome> outcomes = with_subject([&](Subject& subject) {
    std::vector<Outcome> each;
    for (const Scenario& scenario : scenarios) {
      each.push_back(run(subject, scenario, {judging, build.rounding}));
      each.back().work += scenario.steps.size() / kStepsAnAttempt;
      if (build.also_runs_unwatched()) judge_unwatched(subject, scenario, each.back());
      if (sandbox && each.back().broken().test(kInBounds)) break;  // the rest would only echo it
    }
    return each;
  });
  for (Outcome& outcome : outcomes) label(outcome);
  return outcomes;
}

void FuelSystem::label(Outcome& outcome) const {
  outcome.hung = sandbox && sandbox->last_run_hung() && outcome.broken()[kInBounds];
  for (Verdict& row : outcome.rows) {
    if (row.finding) row.finding->variant = variant();
  }
}

std::vector<Scenario> FuelSystem::with_a_past(const Scenario& scenario) {
  constexpr double kMaxFrames = 0x1p22;
  constexpr std::uint32_t kMaxLists = 70'000;
  Scenario again = scenario, later = scenario;
  again.steps.insert(again.steps.begin(),
                     {{Action::kRestart}, {Action::kTeleport, vec3(0), vec3(1, 0, 0)}});
  const double times = kMaxFrames / work_of(again.steps, again.rate);
  repeat(again.steps, static_cast<std::uint32_t>(std::clamp<double>(times, 2, kMaxLists)));
  later.steps.insert(later.steps.begin(),
                     {.action = Action::kRepeat, .times = 1000, .body = {{Action::kRestart}}});
  return {later, again};
}

void FuelSystem::simplify(Scenario& scenario, const Finding& finding, Edits& edits) {
  fuel::simplify(scenario, finding.time, edits);
}

std::string FuelSystem::text(Scenario scenario) {
  // The default pose, written out, tells a reader where the vehicle starts.
  if (has_frames(scenario.steps.front().action)) state_first_pose(scenario);
  return to_text(scenario);
}

}  // namespace respawn::fuel
