#include "harness/fuel/search/searches.h"

#include "harness/engine/search.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/ageing.h"
#include "harness/fuel/search/guided.h"

namespace respawn::fuel {
namespace {

using Scenarios = std::vector<Scenario>;

constexpr std::size_t kRandomScenarios = 1000;
constexpr std::size_t kLargestCapacity = 70'000;
constexpr std::size_t kSampledLoops = 64;
constexpr std::size_t kMaxAgedLoops = 8;
constexpr std::size_t kSteeringJobs = 2;

/// Past a power of two, by a margin in which a count that has wrapped can do its harm.
constexpr std::uint64_t past_two_to_the(unsigned power) {
  return (std::uint64_t{33} << power) / 32;
}

struct Judged {
  std::vector<Outcome> outcomes;  ///< Fewer than the cases, if one of them crashed.
  std::size_t cases = 0;

  void serialize(auto& archive) { archive(outcomes, cases); }
};

/// Work for another process, and what this one does with its packed result.
struct Job {
  std::function<std::string(const JudgeOptions&)> work;
  std::function<void(const std::string&)> take;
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
    if (should_go_on() && (first.is_candidate() || core_has(first.rules))) try_loops();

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
    const FuelSystem& first = builds_.front();
    std::vector<Compilation> compilations;
    std::ranges::transform(options_.builds, std::back_inserter(compilations), &Build::compilation);
    compilations.insert(compilations.begin(), Compilation::kTraced);
    try {
      if (first.is_candidate()) first.compiler->compile(compilations);
    } catch (const InputError&) {
      if (!must_stop()) throw;  // the compiler was stopped too
      return search_.cut_short();
    }
    for (const Build& build : std::span(options_.builds).subspan(!options_.builds.empty())) {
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

  /// With the sanitizers and without. Rounding does not affect a loop.
  void try_loops() {
    const FuelSystem& first = builds_.front();
    if (first.is_candidate()) {
      judged_ = options_.required;
      constants_ = first.compiler->constants(Compilation::kTraced);
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(first.is_candidate() ? 2 : 1, builds_.size());
         ++i)
      inspected_.emplace_back(builds_[i]);
    for (const Scenarios* cases : {&rule_cases_, &world_cases_, &tremble_cases_, &extreme_cases_})
      std::ranges::transform(*cases, std::back_inserter(short_cases_), rescale_);
    loops_ = make_loops(first.rules, first.capacity, seeds_, kSampledLoops * effort_);
    // A rule set shows no memory, so nothing would tell which of the others are worth their time.
    std::erase_if(loops_,
                  [&](auto& loop) { return !first.is_candidate() && loop.kind == Loop::kOther; });
    aged_.resize(loops_.size());

    add(inspected_.back().system, [this] { return parsed({tour_of_the_map(tuning_)}); });
    if (first.is_candidate()) add_as_they_are(first, [this] { return at_the_constants(); });
    // A ring comes round within four times its size.
    const std::uint64_t passes = first.capacity <= 2048 ? 4 * first.capacity + 64 : 512;
    for (std::size_t i = 0, count = 1; i < loops_.size(); i += count) {
      const bool is_plain = loops_[i].kind != Loop::kOther;
      count = is_plain ? 1 : std::min<std::size_t>(50, loops_.size() - i);
      add_loops(i, count,
                is_plain ? AgeingPlan{past_two_to_the(17), past_two_to_the(17), 0, {}, short_cases_}
                         : AgeingPlan{passes, past_two_to_the(20)});
    }
    run_jobs(0.5, true);
    if (!should_go_on()) return;
    if (first.is_candidate()) add_steering();
    add_ageing();
    run_jobs(0.95, true);
    if (!should_go_on()) return;
    // The other builds may go wrong where the steering went, and some count the branches.
    for (const FuelSystem& system : builds_)
      add_as_they_are(system, [this] { return parsed(kept_); });
    run_jobs(1, true);
    total_.aged = should_go_on();
    total_.loops = loops_.size();
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      const AgedLoop& aged = aged_[i];
      if (aged.proved) total_.proved.push_back(loops_[i].kind);
      if (aged.drift_names.empty()) continue;
      total_.drifting.push_back(
          {loops_[i].kind, to_text(loops_[i].played(0, 1)), aged.drift_names, aged.calls});
    }
  }

  /// Parked and driving, and then the other moves, where a coordinate is one of the candidate's own
  /// numbers. It may use one to mean "no place".
  Scenarios at_the_constants() const {
    Scenarios cases;
    for (const double constant : constants_) {
      for (const vec3 axes : {kEast, kUp, kSouth, kEast + kSouth, vec3(1), vec3(-1)}) {
        for (const Loop& loop : {loops_[0], loops_[1]}) {
          Scenario& scenario = cases.emplace_back(loop.played(0, 5));
          scenario.steps.insert(scenario.steps.end(), loop.ending.begin(), loop.ending.end());
          translate(scenario, axes * static_cast<float>(constant));
        }
      }
    }
    return cases;
  }

  /// From the lists that the plainest loops have filled or aged.
  void add_steering() {
    const FuelSystem& first = builds_.front();
    const FuelSystem traced = first.built_as({Compilation::kTraced, first.build.rounding});
    std::array<Scenarios, kSteeringJobs> starts;
    for (std::size_t i = 0; loops_[i].kind != Loop::kOther; ++i)
      starts[i % kSteeringJobs].push_back(loops_[i].played(0, aged_[i].passes));
    for (const Scenarios& share : starts) {
      add_job(
          [=, this, seed = seeds_.below(UINT32_MAX)](const JudgeOptions& judging) {
            return search_guided(traced, {share, short_cases_, constants_, effort_, seed}, judging);
          },
          [&](const GuidedResult& found) {
            total_.steered += found.executions;
            kept_.insert(kept_.end(), found.kept.begin(), found.kept.end());
            record(first, found.outcome, found.scenario);
          });
    }
  }

  /// Once for each set of words that keep changing, by the simplest loop that changes them.
  void add_ageing() {
    const AgeingPlan plan{UINT64_MAX, past_two_to_the(22), effort_ * past_two_to_the(26),
                          constants_, short_cases_};
    AgedLoop::Words covered;
    for (std::size_t i = 0, chosen = 0; i < loops_.size(); ++i) {
      const bool is_new = !std::ranges::includes(covered, aged_[i].drift);
      if (aged_[i].proved || (!is_new && loops_[i].kind > Loop::kEveryMove)) continue;
      // In the loop of every move, one move's counter goes too slowly.
      if (loops_[i].kind != Loop::kEveryMove) {
        covered.merge(aged_[i].drift);
        covered.merge(aged_[i].changed);
      }
      if (++chosen <= kMaxAgedLoops * effort_) {
        add_loops(i, 1, plan);
      } else {
        ++total_.not_aged;
      }
    }
  }

  void add_loops(std::size_t first, std::size_t count, const AgeingPlan& plan) {
    add_job(
        [=, this](const JudgeOptions& judging) {
          return age(inspected_, std::span(loops_).subspan(first, count), plan, judging);
        },
        [=, this](const std::vector<AgedLoop>& results) {
          std::ranges::copy(results, &aged_[first]);
          for (const AgedLoop& aged : results) {
            const auto broke_it = [&](const FuelSystem& build) {
              return std::ranges::any_of(aged.outcome.rows, [&](const Verdict& row) {
                return row.finding && row.finding->variant == build.variant();
              });
            };
            record(broke_it(builds_.front()) ? builds_.front() : builds_[inspected_.size() - 1],
                   aged.outcome, aged.scenario);
          }
        });
  }

  void record(const FuelSystem& system, const Outcome& outcome, const std::string& scenario) {
    record(system, {outcome}, [&] { return parsed({scenario}); });
  }

  void record(const FuelSystem& system, const std::vector<Outcome>& outcomes,
              const std::function<Scenarios()>& cases) {
    for (const FuelSystem& build : builds_) {
      if (!outcomes.empty() && outcomes.back().hung) build.sandbox->shorten_time_limits();
    }
    search_.record(system, outcomes, cases);
  }

  template <class Work, class Take>
  void add_job(const Work& work, const Take& take) {
    using Result = std::invoke_result_t<Work, JudgeOptions>;
    jobs_.push_back(
        {[work](const JudgeOptions& judging) { return packed([&] { return work(judging); }); },
         [take](const std::string& bytes) { take(unpacked<Result>(bytes)); }});
  }

  /// The job makes its cases too, so that all cores help.
  void add_as_they_are(const FuelSystem& system, const std::function<Scenarios()>& make) {
    add_job(
        [&system, make](const JudgeOptions& judging) {
          const Scenarios cases = make();
          return Judged{system.judge(cases, judging), cases.size()};
        },
        [this, &system, make](const Judged& judged) {
          cases_planned_ += judged.cases;
          record(system, judged.outcomes, make);
        });
  }

  void add(const FuelSystem& system, const std::function<Scenarios()>& directed) {
    add_as_they_are(system, [this, directed] {
      Scenarios cases = directed();
      for (Scenario& scenario : cases) scenario = rescale_(std::move(scenario));
      return cases;
    });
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
    for (std::size_t first = 0; first < count * effort_; first += kCasesPerJob) {
      add_as_they_are(system, [&system, first, seed = seeds_.below(SIZE_MAX)] {
        Random random(seed);
        return draw_cases(system, random, first, kCasesPerJob);
      });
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
    const auto work = [&](std::size_t i) { return jobs_[i].work(judging); };
    const auto take = [&](std::size_t i, const std::string& result) {
      jobs_[i].take(result);
      share_done_ += each;
      return stop_at_failure ? should_go_on() : search_.verdicts().complete;
    };
    if (search_.verdicts().complete)
      in_workers(jobs_.size(), work, take, [&] { on_progress_(share_done_); });
    if (must_stop()) search_.cut_short();
    total_.gave_up_jobs = stop_at_failure && !should_go_on();
    jobs_.clear();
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
                             [this](const Outcome& outcome) { total_.add_counts(outcome); }};
  InvariantSet judged_ = ~InvariantSet();
  Random seeds_{options_.seed};
  std::vector<Job> jobs_;
  VerifyResult total_;
  std::uint64_t cases_planned_ = 0;
  std::uint64_t effort_ = options_.thorough ? 8 : 1;
  std::vector<InspectedBuild> inspected_;
  std::vector<double> constants_;
  Scenarios short_cases_;
  Scripts kept_;  // by the steering
  std::vector<Loop> loops_;
  std::vector<AgedLoop> aged_;  // of each loop
  double share_done_ = 0;
};

}  // namespace

VerifyResult verify(const FuelSystem& system, const VerifyOptions& options,
                    const std::function<void(double share_done)>& on_progress) {
  return Verification(system, options, on_progress).run();
}

}  // namespace respawn::fuel
