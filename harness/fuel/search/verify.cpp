#include "harness/fuel/search/searches.h"

#include "harness/engine/search.h"
#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

using Scenarios = std::vector<Scenario>;

constexpr std::size_t kRandomScenarios = 1000;
constexpr std::size_t kLargestCapacity = 70'000;
/// At this many bytes a save, millions of saves on a full list would take minutes.
constexpr std::uint64_t kSlowShift = std::uint64_t{1} << 16U;

/// Cases that one process judges in one build. It makes them too, so that all cores help.
struct Job {
  const FuelSystem* system;
  std::function<Scenarios()> cases;
};

struct JobResult {
  std::vector<Outcome> outcomes;  ///< Fewer than the cases, if one of them crashed.
  std::size_t cases = 0;

  void serialize(auto& archive) { archive(outcomes, cases); }
};

Scenarios parsed(const Scripts& scripts) {
  Scenarios scenarios;
  for (const std::string& script : scripts) {
    if (!script.empty()) scenarios.push_back(parse_scenario(script));
  }
  return scenarios;
}

class Verification {
 public:
  Verification(const FuelSystem& system, const VerifyOptions& options,
               const std::function<void(double)>& on_progress)
      : options_(options), on_progress_(on_progress), builds_{system} {}

  VerifyResult run() {
    FuelSystem& first = builds_.front();
    add_directed(first);
    add_each(first, endurance_cases(tuning_));
    run_jobs(0.1);
    // The longest the list got is its capacity, or else the size at which it broke.
    first.capacity = std::clamp<std::size_t>(
        total_.peak_size, 32, std::max<std::size_t>(kLargestCapacity, tuning_.capacity));
    add_sizes(first);
    add_random(first, should_go_on() ? 3 * kRandomScenarios : kRandomScenarios);
    run_jobs(0.2);
    if (should_go_on()) try_other_builds();
    // The model has no count that could wrap, but for its defect.
    if (should_go_on() && (first.is_candidate() || core_has(first.rules))) try_old_age();

    // A crash ends the rest of its job, so frequent ones leave the other invariants hardly tried.
    if (2 * search_.verdicts().cases < cases_planned_) search_.cut_short();

    static_cast<Verdicts&>(total_) = search_.verdicts();
    for (const std::size_t row : rows_in(total_.broken()))
      blame_plainest_build(builds_, row, total_.rows[row].finding.value());
    for (const FuelSystem& build : builds_) total_.builds.push_back(build.build.name());
    return total_;
  }

 private:
  void try_other_builds() {
    if (options_.builds.size() < 2) return;
    const FuelSystem& first = builds_.front();
    std::vector<Compilation> compilations;
    std::ranges::transform(options_.builds, std::back_inserter(compilations), &Build::compilation);
    try {
      if (first.is_candidate()) first.compiler->compile(compilations);
    } catch (const InputError&) {
      if (!must_stop()) throw;  // the compiler was stopped too
      return search_.cut_short();
    }
    for (const Build& build : std::span(options_.builds).subspan(1)) {
      if (first.is_candidate() && first.compiler->library(build.compilation) == nullptr) {
        total_.not_offered.push_back(build.name());
        continue;
      }
      const FuelSystem& system = builds_.emplace_back(first.built_as(build));
      add_directed(system);
      if (build.rounding == first.build.rounding) add_sizes(system);
      add_random(system, kRandomScenarios);
    }
    run_jobs(0.4);
  }

  /// With the sanitizers and without. Rounding does not affect these cases.
  void try_old_age() {
    const AgeingLimits limits(options_.thorough ? 8 : 1);
    total_.avoided_a_full_list = most_moved_a_save_ > kSlowShift;
    Scenarios again = extreme_cases_;
    for (const Scenarios* cases : {&tremble_cases_, &world_cases_, &rule_cases_})
      again.insert(again.begin(), cases->begin(), cases->end());
    const std::size_t aged_builds = builds_.front().is_candidate() ? 2 : 1;
    for (std::size_t i = 0; i < std::min(aged_builds, builds_.size()); ++i) {
      const FuelSystem& system = builds_[i];
      for (const std::string& life :
           age_cases(tuning_, limits, system.capacity, total_.avoided_a_full_list)) {
        add(system, [life, &again] { return Scenarios{followed_by(parse_scenario(life), again)}; });
      }
    }
    if (builds_.front().is_candidate()) judged_ = options_.required;
    run_jobs(1, true);
    total_.aged = should_go_on();
  }

  void add(const FuelSystem& system, const std::function<Scenarios()>& directed) {
    jobs_.push_back({&system, [this, directed] {
                       Scenarios cases = directed();
                       for (Scenario& scenario : cases) scenario = rescale_(std::move(scenario));
                       return cases;
                     }});
  }

  void add_each(const FuelSystem& system, const Scripts& scripts) {
    for (const std::string& script : scripts) add(system, [script] { return parsed({script}); });
  }

  void add_directed(const FuelSystem& system) {
    for (const Scenarios* cases : {&rule_cases_, &tremble_cases_, &world_cases_, &extreme_cases_})
      add(system, [cases] { return *cases; });
    add(system, [this, &system] {
      Random random(options_.seed);
      return parsed(parked_cases(tuning_, random, system.build.rounding));
    });
    add(system, [this] { return parsed(speed_cases(tuning_)); });
  }

  /// Rounding does not affect these cases, so one way of it is enough.
  void add_sizes(const FuelSystem& system) {
    add(system, [this] { return parsed(magnitude_cases(tuning_)); });
    add_each(system, capacity_cases(tuning_, system.capacity));
    add(system,
        [this, &system] { return on_a_wrapped_list(world_cases_, tuning_, system.capacity); });
  }

  /// Each build gets other ones.
  void add_random(const FuelSystem& system, std::size_t count) {
    constexpr std::size_t kCasesPerJob = 500;
    for (std::size_t first = 0; first < count * (options_.thorough ? 8 : 1);
         first += kCasesPerJob) {
      jobs_.push_back({&system, [&system, first, seed = seeds_.below(SIZE_MAX)] {
                         Random random(seed);
                         return draw_cases(system, random, first, kCasesPerJob);
                       }});
    }
  }

  bool should_go_on() const {
    return search_.verdicts().complete && (search_.verdicts().broken() & options_.required).none();
  }

  /// Progress reaches `share` with the last of them.
  void run_jobs(double share, bool stop_at_failure = false) {
    // Fixed for the stage, so that the counts do not depend on which job ends first.
    const JudgeOptions judging{judged_ & search_.open() & ~search_.verdicts().broken()};
    const double each = (share - share_done_) / static_cast<double>(jobs_.size());
    const auto judge = [&](std::size_t i) {
      const Scenarios cases = jobs_[i].cases();
      return JobResult{jobs_[i].system->judge(cases, judging), cases.size()};
    };
    const auto take = [&](std::size_t i, const JobResult& judged) {
      const std::vector<Outcome>& outcomes = judged.outcomes;
      cases_planned_ += judged.cases;
      for (const FuelSystem& build : builds_) {
        if (outcomes.back().hung) build.sandbox->shorten_time_limits();
      }
      search_.record(*jobs_[i].system, outcomes, jobs_[i].cases);
      share_done_ += each;
      return stop_at_failure ? should_go_on() : search_.verdicts().complete;
    };
    if (search_.verdicts().complete)
      in_workers(jobs_.size(), judge, take, [&] { on_progress_(share_done_); });
    if (must_stop()) search_.cut_short();
    jobs_.clear();
  }

  void count(const Outcome& outcome) {
    total_.frames += outcome.frames;
    total_.saves += outcome.saves;
    total_.clears += outcome.clears;
    total_.respawns += outcome.respawns;
    total_.peak_size = std::max(total_.peak_size, outcome.peak_size);
    total_.dropped_entries = total_.dropped_entries || outcome.dropped_entries;
    if (outcome.work > 0)
      most_moved_a_save_ = std::max(most_moved_a_save_, outcome.bytes_moved / outcome.frames);
  }

  const VerifyOptions& options_;
  const std::function<void(double)>& on_progress_;
  std::deque<FuelSystem> builds_;
  const ScenarioRescaler rescale_{builds_.front().rules};
  const Tuning& tuning_ = rescale_.plain().tuning;
  const Scenarios rule_cases_ = parsed(rule_cases(rescale_.plain()));
  const Scenarios tremble_cases_ = parsed(tremble_cases(tuning_));
  const Scenarios world_cases_ = parsed(world_cases(tuning_));
  const Scenarios extreme_cases_ = parsed(extreme_cases(tuning_));
  Search<FuelSystem> search_{builds_.front(), builds_.front().judged(),
                             [this](const Outcome& outcome) { count(outcome); }};
  InvariantSet judged_ = ~InvariantSet();
  Random seeds_{options_.seed};
  std::vector<Job> jobs_;
  VerifyResult total_;
  std::uint64_t cases_planned_ = 0;
  std::uint64_t most_moved_a_save_ = 0;
  double share_done_ = 0;
};

}  // namespace

VerifyResult verify(const FuelSystem& system, const VerifyOptions& options,
                    const std::function<void(double share_done)>& on_progress) {
  return Verification(system, options, on_progress).run();
}

}  // namespace respawn::fuel
