#include "harness/fuel/search/stages.h"

namespace respawn::fuel {
namespace {

struct Judged {
  std::vector<Outcome> outcomes;  ///< Fewer than the cases, if one of them crashed.
  std::size_t cases = 0;

  void serialize(auto& archive) { archive(outcomes, cases); }
};

}  // namespace

Scenarios parsed(const Scripts& scripts) {
  Scenarios scenarios;
  for (const std::string& script : scripts) {
    if (!script.empty()) scenarios.push_back(parse_scenario(script));
  }
  return scenarios;
}

void Stages::add_cases(const FuelSystem& system, const std::function<Scenarios()>& make) {
  add_job(
      [&system, make](const JudgeOptions& judging) {
        const Scenarios cases = make();
        return Judged{system.judge(cases, judging), cases.size()};
      },
      [this, &system, make](const Judged& result) {
        cases_planned_ += result.cases;
        record(system, result.outcomes, make);
      });
}

void Stages::add_rescaled(const FuelSystem& system, const std::function<Scenarios()>& make) {
  add_cases(system, [this, make] {
    Scenarios cases = make();
    for (Scenario& scenario : cases) scenario = rescale(std::move(scenario));
    return cases;
  });
}

void Stages::run_jobs(double share, bool stop_at_failure) {
  // Fixed for the stage, so that the counts do not depend on which job ends first.
  const JudgeOptions judging{judged & search_.open() & ~search_.verdicts().broken()};
  const double each = (share - share_done_) / static_cast<double>(jobs_.size());
  const auto work = [&](std::size_t i) { return jobs_[i].work(judging); };
  const auto take = [&](std::size_t i, const std::string& result) {
    jobs_[i].take(result);
    share_done_ += each;
    return stop_at_failure ? should_go_on() : search_.verdicts().complete;
  };
  if (search_.verdicts().complete)
    in_workers(jobs_.size(), work, take, [&] { on_progress_(share_done_); });
  if (must_stop()) cut_short();
  total.gave_up_jobs = stop_at_failure && !should_go_on();
  jobs_.clear();
}

void Stages::record(const FuelSystem& system, const std::vector<Outcome>& outcomes,
                    const std::function<Scenarios()>& cases) {
  for (const FuelSystem& build : builds) {
    if (!outcomes.empty() && outcomes.back().hung) build.sandbox->shorten_time_limits();
  }
  search_.record(system, outcomes, cases);
}

bool Stages::should_go_on() const {
  return search_.verdicts().complete && (search_.verdicts().broken() & options.required).none();
}

VerifyResult Stages::finish() {
  // A crash ends the rest of its job, so frequent ones leave the other invariants hardly tried.
  if (2 * search_.verdicts().cases < cases_planned_) cut_short();
  static_cast<Verdicts&>(total) = search_.verdicts();
  for (const std::size_t row : rows_in(total.broken()))
    blame_plainest_build(builds, row, total.rows[row].finding.value());
  for (const FuelSystem& build : builds) total.builds.push_back(build.build.name());
  return total;
}

}  // namespace respawn::fuel
