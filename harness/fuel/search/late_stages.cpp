// The last stages of `verify`. Each uses what the one before has learnt of the subject.
#include "harness/fuel/search/ageing.h"
#include "harness/fuel/search/guided.h"
#include "harness/fuel/search/stages.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kSampledLoops = 64;
constexpr std::size_t kMaxAgedLoops = 8;
constexpr std::size_t kSteeringJobs = 2;
constexpr std::size_t kLoopsPerJob = 40;

/// Past a power of two, by a margin in which a count that has wrapped can do its harm.
constexpr std::uint64_t past_two_to_the(unsigned power) {
  return (std::uint64_t{33} << power) / 32;
}

class LateStages {
 public:
  LateStages(Stages& stages, const Scenarios& short_cases)
      : stages_(stages), short_cases_(short_cases) {
    // With the sanitizers and without. Rounding does not affect a loop.
    builds_.emplace_back(first_);
    if (!first_.is_candidate()) return;
    if (stages.builds.size() > 1) builds_.emplace_back(stages.builds[1]);
    stages.judged = stages.options.required;
    constants_ = first_.compiler->constants(Compilation::kTraced);
  }

  void run() {
    double share = 0.4;
    for (const auto add_jobs :
         {&LateStages::add_plain_loops, &LateStages::add_steering_and_other_loops,
          &LateStages::add_what_the_steering_found, &LateStages::add_old_age,
          &LateStages::add_cycles}) {
      (this->*add_jobs)();
      stages_.run_jobs(share += 0.12, true);
      if (!stages_.should_go_on()) return;
    }
    VerifyResult& total = stages_.total;
    total.aged = true;
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      const Loop& loop = loops_[i];
      const AgedLoop& aged = aged_[i];
      // The passes of a found one need not be alike, so it proves nothing.
      if (loop.kind != Loop::kFound) ++total.loops;
      if (loop.kind != Loop::kFound && aged.proved) total.proved.push_back(loop.kind);
      if (aged.drift_names.empty()) continue;
      total.drifting.push_back({loop, aged.drift_names, aged.calls, aged.calls_in_first_build});
    }
  }

 private:
  void add_plain_loops() {
    loops_ =
        make_loops(first_.rules, first_.capacity, stages_.seeds, kSampledLoops * stages_.effort);
    plain_loops_ = static_cast<std::size_t>(
        std::ranges::count_if(loops_, [](const Loop& loop) { return loop.kind < Loop::kOther; }));
    const Tuning& tuning = stages_.tuning;
    stages_.add_rescaled(first_, [&tuning] { return parsed({tour_of_the_map(tuning)}); });
    stages_.add_rescaled(first_, [&tuning, seed = stages_.seeds.below(SIZE_MAX)] {
      Random random(seed);
      return Scenarios{wandering(tuning, random)};
    });
    stages_.add_cases(first_, [this] { return at_the_constants(); });
    for (std::size_t i = 0; i < plain_loops_; ++i) {
      add_loops(builds_, i, 1, {past_two_to_the(17), past_two_to_the(17), 0, {}, short_cases_});
      if (loops_[i].kind != Loop::kOneMove) continue;
      stages_.add_cases(first_, [this, i] {
        return Scenarios{at_many_places(loops_[i].played(0, 1), stages_.tuning)};
      });
    }
  }

  /// Parked and driving, and then the other moves, where a coordinate is one of the candidate's own
  /// numbers. It may use one to mean "no place".
  Scenarios at_the_constants() const {
    Scenarios cases;
    for (const double constant : constants_) {
      for (const vec3 axes : {kEast, kUp, kSouth, kEast + kSouth, vec3(1), vec3(-1)}) {
        for (const Loop& loop : {loops_[0], loops_[1]})
          translate(cases.emplace_back(loop.with_ending(2)), axes * static_cast<float>(constant));
      }
    }
    return cases;
  }

  void add_steering_and_other_loops() {
    // A rule set shows no memory, so nothing would tell which of the others are worth their time.
    if (!first_.is_candidate()) return loops_.resize(plain_loops_);
    add_steering();
    for (std::size_t i = 0; i < plain_loops_; ++i) {
      if (loops_[i].start.regions.empty()) continue;
      stages_.add_cases(
          first_, [this, i] { return Scenarios{loops_[i].with_hazards_ending(aged_[i].passes)}; });
    }
    // Of a fix with a large memory or slow calls, only a sample.
    const AgedLoop& driving = aged_[1];
    const std::size_t one_in =
        1 + std::max(driving.memory_bytes >> 21U,
                     static_cast<std::size_t>(aged_[0].work_per_call / 1000));
    std::erase_if(loops_, [&](const Loop& loop) {
      return loop.kind == Loop::kOther && !stages_.seeds.one_in(one_in);
    });
    // A ring comes round within four times its size.
    const std::uint64_t passes = first_.capacity <= 2048 ? 4 * first_.capacity + 64 : 512;
    for (std::size_t i = plain_loops_; i < loops_.size(); i += kLoopsPerJob)
      add_loops(builds_, i, kLoopsPerJob,
                {passes, first_.capacity <= 2048 ? past_two_to_the(18) : past_two_to_the(16)});
  }

  /// From the lists that the plain loops have filled or aged.
  void add_steering() {
    const FuelSystem traced = first_.built_as({Compilation::kTraced, first_.build.rounding});
    std::array<Scenarios, kSteeringJobs> starts;
    for (std::size_t i = 0; i < plain_loops_; ++i)
      starts[i % kSteeringJobs].push_back(loops_[i].played(0, aged_[i].passes));
    for (const Scenarios& own : starts) {
      stages_.add_job(
          [=, this, seed = stages_.seeds.below(UINT32_MAX)](const JudgeOptions& judging) {
            return search_guided(traced, {own, short_cases_, constants_, stages_.effort, seed},
                                 judging);
          },
          [this](GuidedResult found) {
            stages_.total.steered += found.executions;
            kept_.insert(kept_.end(), found.kept.begin(), found.kept.end());
            if (first_.build.compilation != Compilation::kSanitised && !found.scenario.empty()) {
              // The steering has sanitizers. The build that was asked for must show it too.
              kept_.push_back(found.scenario);
              for (Verdict& row : found.outcome.rows) row.finding.reset();
            }
            stages_.record(first_, {found.outcome}, [&] { return parsed({found.scenario}); });
          });
    }
  }

  /// The other builds may go wrong there, and some count the branches. As loops, those scenarios
  /// take each branch of the code over and over.
  void add_what_the_steering_found() {
    if (kept_.empty()) return;
    for (const FuelSystem& system : stages_.builds)
      stages_.add_cases(system, [this] { return parsed(kept_); });
    const std::size_t first = loops_.size();
    for (const Scenario& scenario : parsed(kept_)) {
      if (std::optional<Loop> loop = loop_of(scenario)) loops_.push_back(std::move(*loop));
    }
    for (std::size_t i = first; i < loops_.size(); i += kLoopsPerJob)
      add_loops(std::span(builds_).first(1), i, kLoopsPerJob, {300, past_two_to_the(13)});
  }

  /// Once for each word that keeps moving on, by the simplest loop that moves it.
  void add_old_age() {
    const AgeingPlan plan{UINT64_MAX, past_two_to_the(22), stages_.effort * past_two_to_the(26),
                          constants_, short_cases_};
    AgedLoop::Words covered = aged_[1].changed;  // such as the start of a ring
    for (std::size_t i = 0, chosen = 0; i < loops_.size(); ++i) {
      const bool is_new = !std::ranges::includes(covered, aged_[i].drift);
      if (aged_[i].proved || (!is_new && loops_[i].kind > Loop::kEveryMove)) continue;
      // In the loop of every move, one move's counter goes too slowly.
      if (loops_[i].kind != Loop::kEveryMove) {
        covered.merge(aged_[i].drift);
        covered.merge(aged_[i].changed);
      }
      if (++chosen <= kMaxAgedLoops * stages_.effort) {
        add_loops(builds_, i, 1, plan);
      } else {
        ++stages_.total.not_aged;
      }
    }
  }

  /// A counter that has come round looks as if nothing had happened. So each move comes before and
  /// after a whole cycle, and the other moves in the middle of one.
  void add_cycles() {
    constexpr double kMaxFrames = 0x1p20;
    if (stages_.builds.back().build.is_a_program()) add_wraps(stages_.builds.back());
    for (std::size_t i = 0; i < plain_loops_; ++i) {
      const Loop& loop = loops_[i];
      const std::uint64_t cycle = aged_[i].cycle;
      if (loop.kind != Loop::kOneMove || cycle < 3 ||
          static_cast<double>(cycle) * work_of(loop.body, loop.start.rate) > kMaxFrames)
        continue;
      stages_.add_cases(builds_.back().system, [this, &loop, cycle] {
        Scenarios cases{followed_by(loop.with_ending(cycle * 5 / 8), short_cases_)};
        for (const Loop& other : std::span(loops_).first(plain_loops_)) {
          if (other.kind != Loop::kOneMove) continue;
          Scenario& around = cases.emplace_back(loop.played(cycle, 0));
          around.steps.insert(around.steps.end() - 1, other.body.begin(), other.body.end());
          around.steps.insert(around.steps.end(), other.body.begin(), other.body.end());
        }
        return cases;
      });
    }
  }

  /// A counter in a `long` or a `size_t` wraps only at 32 bits. It is watched round that moment.
  void add_wraps(const FuelSystem& i386) {
    constexpr std::uint64_t kWindow = 500;  // passes, to either side
    const auto most_frames = static_cast<double>(stages_.effort * past_two_to_the(22));
    AgedLoop::Words done;
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      const Loop& loop = loops_[i];
      for (const auto& [counter, passes] : aged_[i].wide_counters) {
        const double frames = 2 * static_cast<double>(passes) * work_of(loop.body, loop.start.rate);
        if (frames > most_frames || !done.insert(counter).second) continue;
        for (const std::uint64_t wrap : {passes, 2 * passes}) {
          const Scenarios cases{loop.with_ending(2 * kWindow, wrap - std::min(wrap, kWindow))};
          stages_.add_cases(i386, [cases] { return Scenarios(cases); });
        }
      }
    }
  }

  void add_loops(std::span<const InspectedBuild> builds, std::size_t first, std::size_t most,
                 const AgeingPlan& plan) {
    aged_.resize(loops_.size());
    const auto loops = std::span(loops_).subspan(first, std::min(most, loops_.size() - first));
    stages_.add_job([=](const JudgeOptions& judging) { return age(builds, loops, plan, judging); },
                    [=, this](const std::vector<AgedLoop>& results) {
                      std::ranges::copy(results, &aged_[first]);
                      for (const AgedLoop& aged : results)
                        stages_.record(stages_.builds[aged.build], {aged.outcome},
                                       [&] { return parsed({aged.scenario}); });
                    });
  }

  Stages& stages_;
  const Scenarios& short_cases_;
  const FuelSystem& first_ = stages_.builds.front();
  std::vector<InspectedBuild> builds_;
  std::vector<double> constants_;
  std::vector<Loop> loops_;  // parked, driving, the other plain ones, and then the rest
  std::size_t plain_loops_ = 0;
  std::vector<AgedLoop> aged_;  // of each loop
  Scripts kept_;                // by the steering
};

}  // namespace

void follow_the_subject(Stages& stages, const Scenarios& short_cases) {
  LateStages(stages, short_cases).run();
}

}  // namespace respawn::fuel
