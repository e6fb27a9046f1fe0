#include "harness/fuel/system.h"

#include "harness/engine/search.h"
#include "harness/fuel/invariants/directed.h"
#include "harness/fuel/scenario/generator.h"

namespace respawn::fuel {

void FuelSystem::build_candidate(const std::string& source, std::vector<std::string> flags) {
  if (rounding == Rounding::kDown) flags.insert(flags.begin(), "-frounding-math");
  sandbox = std::make_shared<Sandbox>(
      source, flags, Sandbox::Header{"respawnlab/candidate.h", candidate_header()});
  name = source;
  library = sandbox->path();
}

InvariantSet FuelSystem::judged() const {
  return rows_where(
      kTable, [&](const Row& row) { return row.scope != Scope::kDeathRules || !is_candidate(); });
}

std::string FuelSystem::runs_on() const {
  if (is_candidate()) return "ASan and UBSan";
  return core_has(rules) ? "core with " + instruction_set() : "the model";
}

std::string FuelSystem::instruction_set() const {
  return std::string(Fleet(0, rules.tuning, simd).instruction_set());
}

Scenario FuelSystem::draw(Dice& dice, std::size_t drawn_so_far) const {
  // Short, since the directed cases have done the long runs.
  return draw_scenario(dice, {3000, 256, drawn_so_far % 8 == 7 ? 8U : 0U}, rules);
}

std::vector<Outcome> FuelSystem::judge(std::span<const Scenario> scenarios,
                                       const JudgeOptions& judging) const {
  std::vector<Outcome> outcomes = with_subject([&](Subject& subject) {
    std::vector<Outcome> each;
    for (const Scenario& scenario : scenarios) {
      each.push_back(run(subject, scenario, {judging, rounding}));
      if (sandbox && each.back().broken().test(kInBounds)) break;  // the rest would only echo it
    }
    return each;
  });
  outcomes.back().hung = sandbox && sandbox->last_run_hung();
  return outcomes;
}

void FuelSystem::simplify(Scenario& scenario, const Finding& finding, Edits& edits) {
  fuel::simplify(scenario, finding.line, edits);
}

std::string FuelSystem::text(Scenario scenario) {
  // The default pose, written out, tells a reader where the story begins.
  if (Step& first = scenario.steps.front(); has_frames(first.action)) {
    first.position = first.position.value_or(vec3(0));
    first.facing = first.facing.value_or(vec3(1, 0, 0));
  }
  return to_text(scenario);
}

Outcome verify(const FuelSystem& system, std::uint64_t seed,
               const std::function<void(double share_done)>& on_progress) {
  constexpr std::size_t kRandomScenarios = 1000;
  constexpr std::size_t kUsualScenarios = kRandomScenarios + 56;  // only for the progress bar
  const std::size_t largest = std::max(70'000U, system.rules.tuning.capacity);
  Outcome total;
  Search search(system, system.judged(), [&](const Outcome& outcome) {
    total.frames += outcome.frames;
    total.saves += outcome.saves;
    total.peak_size = std::max(total.peak_size, outcome.peak_size);
    total.dropped_entries = total.dropped_entries || outcome.dropped_entries;
    on_progress(static_cast<double>(++total.cases) / kUsualScenarios);
  });
  const auto try_scripts = [&](const Scripts& scripts) {
    for (const std::string& script : scripts) search.try_cases(std::array{parse_scenario(script)});
  };
  const Tuning& tuning = system.rules.tuning;
  Random random(seed);
  try_scripts(rule_cases(system.rules));
  try_scripts(parked_cases(tuning, random, system.rounding));
  try_scripts(wild_cases(tuning));
  try_scripts(endurance_cases(tuning));
  // The longest the list got is its capacity, or else the size at which it broke.
  try_scripts(capacity_cases(tuning, std::clamp<std::size_t>(total.peak_size, 32, largest)));
  search.try_random(random, kRandomScenarios);
  static_cast<Verdicts&>(total) = search.verdicts();
  return total;
}

}  // namespace respawn::fuel
