#include "harness/fuel/search/guided.h"

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

constexpr InputBudget kInputBudget{.frames = 110, .long_frames = 30, .extreme_odds = 16};

// In executions, of which a long one counts as several.
constexpr double kPatience = 3000;  // of a round that gets no further
constexpr double kLeastEffort = 10'000;
constexpr double kMaxEffort = 120'000;
constexpr double kFramesAnExecution = 250;
constexpr double kBytesAnExecution = 1e6;  // that are cleared or copied

constexpr double kMaxExtensions = 16;
constexpr double kFramesToExtend = 1e6;
constexpr int kRoundsToBeCommon = 9;
constexpr int kWeightIfUnsteered = 3;  // a goal that is met with no steering is not narrow

/// In rounds that each start afresh, since a goal may first be met where no fault can show.
class GuidedSearch {
 public:
  GuidedSearch(Subject& subject, const GuidedPlan& plan, RunOptions options)
      : subject_(subject), plan_(plan), options_(std::move(options)), random_(plan.seed) {}

  GuidedResult run() {
    std::vector<Scenario> starts(plan_.starts.begin(), plan_.starts.end());
    starts.insert(starts.end(), plan_.ordinary.begin(), plan_.ordinary.end());
    play_round(starts);
    starts.resize(plan_.starts.size());
    for (Scenario& start : starts) shorten(start, kFramesAnExecution);
    // A goal that no start meets is a narrow condition, and a fault behind it may take many tries.
    const auto is_rare = [](const auto& goal) { return goal.second < kRoundsToBeCommon; };
    const auto effort = static_cast<double>(plan_.effort);
    while (is_open() &&
           spent_ < effort * (std::ranges::any_of(rounds_that_met_, is_rare) ? kMaxEffort
                                                                             : kLeastEffort))
      play_round(starts);
    return result_;
  }

 private:
  bool is_open() const { return result_.scenario.empty() && !must_stop(); }

  void play_round(std::span<const Scenario> starts) {
    guide_.emplace(subject_.rules(), plan_.constants, random_.below(UINT32_MAX));
    met_.clear();
    nearest_.clear();
    kept_.clear();
    const double spent_before = spent_;
    for (const Scenario& start : starts) execute(start);
    for (const Goal& goal : met_) rounds_that_met_[goal] = kRoundsToBeCommon;
    last_progress_ = spent_ = spent_before;
    while (is_open() && (spent_ < last_progress_ + kPatience || !to_extend_.empty()))
      execute(next());
  }

  Scenario next() {
    Mutator& mutator = guide_->mutator;
    if (!to_extend_.empty()) {
      Scenario extended = mutator.extend(to_extend_.back().first);
      if (--to_extend_.back().second <= 0) to_extend_.pop_back();
      return extended;
    }
    if (std::optional<Scenario> steered = guide_->next()) return std::move(*steered);
    const auto any_kept = [&] {
      return kept_.empty() ? &latest_ : &kept_[random_.below(kept_.size())];
    };
    const Scenario* other = random_.one_in(8) ? any_kept() : nullptr;
    return mutator.mutate(random_.one_in(4) ? *any_kept() : latest_, other);
  }

  void execute(Scenario scenario) {
    if (!is_open()) return;
    forget_comparisons();
    const std::uint64_t written_before = CallMonitor::bytes_written;
    Outcome outcome = fuel::run(subject_, scenario, options_);
    ++result_.executions;
    spent_ += 1 + static_cast<double>(outcome.frames) / kFramesAnExecution +
              static_cast<double>(CallMonitor::bytes_written - written_before) / kBytesAnExecution;
    guide_->observe(scenario, outcome);
    outcome.add_counts(result_.outcome);
    result_.outcome = std::move(outcome);
    if (result_.outcome.broken().any()) result_.scenario = to_text(scenario);
    latest_ = std::move(scenario);
    keep_if_new(latest_);
  }

  void note_if_closer(const Comparison& seen) {
    double& nearest = nearest_.try_emplace(seen.site, seen.nearest).first->second;
    if (!(std::abs(seen.nearest) < std::abs(nearest) / 2)) return;
    nearest = seen.nearest;
    const Goal other_side{seen.site, seen.nearest > 0 ? kLess : kGreater};
    if (seen.nearest == 0 || met_.contains(other_side) || !guide_->has_steered()) return;
    last_progress_ = spent_;
    rounds_that_met_.try_emplace(other_side);
  }

  /// A fault behind a comparison shows only in what the vehicle does next.
  void keep_if_new(const Scenario& scenario) {
    std::set<double> times;
    bool is_first = false;
    for (const Comparison& seen : comparisons()) {
      note_if_closer(seen);
      for (const Order order : kOrders) {
        if ((seen.orders & order) == 0 || !met_.insert({seen.site, order}).second) continue;
        times.insert(seen.first_when[index_of(order)]);
        int& rounds = rounds_that_met_[{seen.site, order}];
        is_first = is_first || rounds == 0;
        // That two floats are equal is seldom a branch of its own.
        const bool is_branch = order != kEqual || !seen.of_floats;
        rounds += !is_branch ? kRoundsToBeCommon : guide_->has_steered() ? 1 : kWeightIfUnsteered;
        if (is_branch) last_progress_ = spent_;
      }
    }
    for (const double time : times) {
      Scenario& cut = kept_.emplace_back(scenario);
      cut_unrolled(cut, time);
      to_extend_.emplace_back(
          cut, std::min(kMaxExtensions, kFramesToExtend / work_of(cut.steps, cut.rate)));
    }
    const bool is_long = work_of(scenario.steps, scenario.rate) > 10 * kFramesAnExecution;
    if (is_first) result_.kept.push_back(to_text(is_long ? kept_.back() : scenario));
  }

  Subject& subject_;
  const GuidedPlan& plan_;
  RunOptions options_;
  Random random_;
  GuidedResult result_;
  std::map<Goal, int> rounds_that_met_;
  double spent_ = 0;
  // Of the current round.
  std::optional<Guide> guide_;
  std::set<Goal> met_;
  std::unordered_map<std::uint16_t, double> nearest_;  // by site
  std::vector<Scenario> kept_;
  std::vector<std::pair<Scenario, double>> to_extend_;  // with how many times more
  Scenario latest_;
  double last_progress_ = 0;
};

}  // namespace

Guide::Guide(const Rules& rules, std::span<const double> constants, std::uint64_t seed)
    : mutator(rules, kInputBudget, seed, constants), steering_(seed + 1), random_(seed + 2) {}

void Guide::observe(const Scenario& scenario, const Outcome& outcome) {
  mutator.observe(scenario, outcome);
  has_steered_ = std::exchange(is_steering_, false);
  steering_.observe(scenario, comparisons());
}

std::optional<Scenario> Guide::next() {
  if (mutator.is_over_budget()) return std::nullopt;
  if (std::optional<Scenario> rare = random_.one_in(3) ? steering_.rare_scenario() : std::nullopt)
    return mutator.extend(std::move(*rare));
  std::optional<Scenario> steered = steering_.next();
  is_steering_ = steered.has_value();
  if (steered) mutator.count_against_budget(*steered);
  return steered;
}

GuidedResult search_guided(const FuelSystem& traced, const GuidedPlan& plan,
                           const JudgeOptions& judging) {
  GuidedResult found = traced.with_subject([&](Subject& subject) {
    return GuidedSearch(subject, plan, {judging, traced.build.rounding}).run();
  });
  found.outcome.hung = traced.sandbox->last_run_hung();
  return found;
}

}  // namespace respawn::fuel
