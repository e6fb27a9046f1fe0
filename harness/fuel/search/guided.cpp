#include "harness/fuel/search/guided.h"

#include <deque>

#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

constexpr InputBudget kInputBudget{.frames = 110, .long_frames = 30, .extreme_odds = 16};

// In executions, of which a long one counts as several.
const double kPatience = atof(environment("PAT", "6000").c_str());
const double kMaxEffort = atof(environment("MAXE", "150000").c_str());
constexpr double kFramesAnExecution = 250;
constexpr double kMaxExtensions = 16;

class GuidedSearch {
 public:
  GuidedSearch(Subject& subject, const GuidedPlan& plan, RunOptions options)
      : subject_(subject),
        options_(std::move(options)),
        patience_(kPatience * static_cast<double>(plan.effort)),
        most_(kMaxEffort * static_cast<double>(plan.effort)),
        guide_(subject.rules(), plan.constants, plan.seed),
        random_(plan.seed + 3),
        starts_(plan.starts) {}

  GuidedResult run() {
    for (const Scenario& start : starts_) execute(start);
    spent_ = last_progress_ = 0;
    while (is_open() && spent_ < std::min(most_, patience_ + 4 * last_progress_)) execute(next());
    if (getenv("DBG")) { FILE* f = fopen("/tmp/dbg.log", "a"); fprintf(f, "execs %lu spent %.0f last %.0f goals %zu broken %d\n", result_.executions, spent_, last_progress_, met_.size(), !is_open()); fclose(f); }
    return result_;
  }

 private:
  bool is_open() const { return result_.scenario.empty() && !must_stop(); }

  Scenario next() {
    if (!to_extend_.empty()) {
      Scenario extended = guide_.mutator.extend(to_extend_.back().first);
      if (--to_extend_.back().second <= 0) to_extend_.pop_back();
      return extended;
    }
    if (std::optional<Scenario> steered = guide_.next()) return std::move(*steered);
    if (!random_.one_in(8)) return guide_.mutator.mutate(random_.one_in(4) ? any_kept() : latest_);
    return guide_.mutator.mutate(any_kept(), &any_kept());
  }

  const Scenario& any_kept() { return kept_.empty() ? latest_ : kept_[random_.below(kept_.size())]; }

  void execute(const Scenario& scenario) {
    if (!is_open()) return;
    forget_comparisons();
    Outcome outcome = fuel::run(subject_, scenario, options_);
    ++result_.executions;
    spent_ += 1 + static_cast<double>(outcome.frames) / kFramesAnExecution;
    guide_.observe(scenario, outcome);
    outcome.add_counts(result_.outcome);
    result_.outcome = std::move(outcome);
    if (result_.outcome.broken().any()) result_.scenario = to_text(scenario);
    latest_ = scenario;
    keep_if_new(scenario);
  }

  /// A fault behind a comparison shows only in what the vehicle does next.
  void keep_if_new(const Scenario& scenario) {
    std::set<double> times;
    for (const Comparison& seen : comparisons()) {
      for (const Order order : kOrders) {
        if ((seen.orders & order) != 0 && met_.insert(seen.site * 8U + order).second)
          times.insert(seen.first_when[index_of(order)]);
      }
    }
    if (times.empty()) return;
    last_progress_ = spent_;
    if (getenv("DBG2")) { FILE* f = fopen("/tmp/dbg.log", "a"); fprintf(f, "  new at %.0f\n", spent_); fclose(f); }
    result_.kept.push_back(to_text(scenario));
    for (const double time : times) {
      Scenario& cut = kept_.emplace_back(scenario);
      cut_unrolled(cut, time);
      const double frames = work_of(cut.steps, cut.rate);
      to_extend_.emplace_back(cut, std::min(kMaxExtensions, 1e6 / frames));
    }
  }

  Subject& subject_;
  RunOptions options_;
  double patience_;
  double most_;
  Guide guide_;
  Random random_;
  std::span<const Scenario> starts_;
  GuidedResult result_;
  std::set<std::uint32_t> met_;
  std::deque<Scenario> kept_;
  std::vector<std::pair<Scenario, double>> to_extend_;  // with how many times more
  Scenario latest_;
  double spent_ = 0;
  double last_progress_ = 0;
};

}  // namespace

Guide::Guide(const Rules& rules, std::span<const double> constants, std::uint64_t seed)
    : mutator(rules, kInputBudget, seed, constants), steering_(seed + 1), random_(seed + 2) {}

void Guide::observe(const Scenario& scenario, const Outcome& outcome) {
  mutator.observe(scenario, outcome);
  steering_.observe(scenario, comparisons());
}

std::optional<Scenario> Guide::next() {
  if (mutator.is_over_budget()) return std::nullopt;
  if (std::optional<Scenario> rare = random_.one_in(3) ? steering_.rare_scenario() : std::nullopt)
    return mutator.extend(std::move(*rare));
  std::optional<Scenario> steered = steering_.next();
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
