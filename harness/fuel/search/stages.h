#pragma once
#include <deque>

#include "harness/engine/search.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/searches.h"

namespace respawn::fuel {

using Scenarios = std::vector<Scenario>;

/// Those that are not empty.
Scenarios parsed(const Scripts& scripts);

/// What the stages of `verify` share. A stage adds jobs and then runs them, in worker processes.
/// Their results are taken in order, so a seed gives one report on any number of cores.
class Stages {
 public:
  Stages(const FuelSystem& system, const VerifyOptions& given,
         const std::function<void(double)>& on_progress)
      : options(given), builds{system}, on_progress_(on_progress) {}

  /// `work(judging)` runs in a worker, and `take(result)` here.
  template <class Work, class Take>
  void add_job(const Work& work, const Take& take) {
    using Result = std::invoke_result_t<Work, JudgeOptions>;
    jobs_.push_back(
        {[work](const JudgeOptions& judging) { return packed([&] { return work(judging); }); },
         [take](const std::string& bytes) { take(unpacked<Result>(bytes)); }});
  }
  /// A job that judges cases. It makes them too, so that all cores help.
  void add_cases(const FuelSystem& system, const std::function<Scenarios()>& make);
  /// The same for cases that are written for plain rules.
  void add_rescaled(const FuelSystem& system, const std::function<Scenarios()>& make);

  /// Progress reaches `share` with the last of them.
  void run_jobs(double share, bool stop_at_failure = false);
  /// Shrinks what they broke.
  void record(const FuelSystem& system, const std::vector<Outcome>& outcomes,
              const std::function<Scenarios()>& cases);
  bool should_go_on() const;
  void cut_short() { search_.cut_short(); }
  VerifyResult finish();

  const VerifyOptions& options;
  const std::uint64_t effort = options.thorough ? 8 : 1;
  std::deque<FuelSystem> builds;
  const ScenarioRescaler rescale{builds.front().rules};
  const Tuning& tuning = rescale.plain().tuning;
  Random seeds{options.seed};
  InvariantSet judged = ~InvariantSet();
  VerifyResult total;

 private:
  struct Job {
    std::function<std::string(const JudgeOptions&)> work;
    std::function<void(const std::string&)> take;
  };

  const std::function<void(double)>& on_progress_;
  Search<FuelSystem> search_{builds.front(), builds.front().judged(),
                             [this](const Outcome& outcome) { total.add_counts(outcome); }};
  std::vector<Job> jobs_;
  std::uint64_t cases_planned_ = 0;
  double share_done_ = 0;
};

/// The last stages, which the subject's own memory and comparisons lead: loops, the steering and
/// old age. `short_cases` are rescaled.
void follow_the_subject(Stages& stages, const Scenarios& short_cases);

}  // namespace respawn::fuel
