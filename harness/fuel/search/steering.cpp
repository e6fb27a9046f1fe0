#include "harness/fuel/search/steering.h"

#include <utility>

#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

constexpr int kEarlierGoalsToTry = 3;
constexpr std::ptrdiff_t kSitesBeforeAFlag = 8;
constexpr double kEffortOfASearch = 60;  // about as many runs
constexpr double kUsualWork = 600;
constexpr double kMaxWork = 25'000;
constexpr std::size_t kMaxSteered = 32;  // steps

bool can_steer(const Scenario& scenario) {
  return steps_in(scenario.steps) < kMaxSteered &&
         work_of(scenario.steps, scenario.rate) <= kMaxWork;
}

const Comparison* at_site(std::span<const Comparison> compared, std::uint16_t site) {
  const auto found = std::ranges::find(compared, site, &Comparison::site);
  return found != compared.end() ? &*found : nullptr;
}

/// Code seldom asks whether two floats are equal.
bool is_unlikely(const Comparison& seen, Order order) {
  return order == kEqual &&
         (seen.nearest != std::round(seen.nearest) || std::abs(seen.nearest) > 1e7);
}

}  // namespace

void Steering::observe(const Scenario& scenario, std::span<const Comparison> compared) {
  if (runs_ == lifetime_) *this = Steering(random_.below(UINT32_MAX), lifetime_ + lifetime_ / 4);
  ++runs_;
  const bool is_small = can_steer(scenario);
  for (const Comparison& seen : compared) {
    for (const Order order : kOrders) {
      if ((seen.orders & order) == 0) continue;
      const Goal goal{seen.site, order};
      // At the 1st, 2nd, 4th, 8th ... run, so that a common goal costs little.
      if (std::has_single_bit(++record(goal).runs) && is_small)
        keep_rare_scenario(goal, scenario, seen.first_when[index_of(order)]);
    }
  }
  if (std::exchange(awaits_result_, false)) take_result(scenario, compared);
  if (is_small) consider(scenario, compared);
}

void Steering::keep_rare_scenario(Goal goal, Scenario scenario, double time) {
  cut_unrolled(scenario, time);
  const auto known = std::ranges::find(rare_scenarios_, goal, &RareScenario::goal);
  if (known != rare_scenarios_.end()) {
    known->scenario = std::move(scenario);
  } else {
    rare_scenarios_.push_back({goal, std::move(scenario)});
  }
}

std::optional<Scenario> Steering::rare_scenario() {
  // The fewest runs times uses, so that a goal which other runs only pass through still gets
  // chosen.
  const auto rarest = std::ranges::min_element(rare_scenarios_, {}, [&](const RareScenario& each) {
    return record(each.goal).runs * (1 + each.uses);
  });
  if (rarest == rare_scenarios_.end()) return std::nullopt;
  rarest->uses +=
      1 + static_cast<std::uint64_t>(work_of(rarest->scenario.steps, rarest->scenario.rate) / 200);
  return rarest->scenario;
}

/// Of the runs, about how many reach it.
double Steering::share_of(std::uint16_t site) const {
  const Record most = std::ranges::max(records_[site], {}, &Record::runs);
  return static_cast<double>(most.runs) / static_cast<double>(runs_);
}

/// Of the goals that no run has met, the one that has had the least effort for how rare its code
/// is. One that ranks well is searched for at once, since few runs reach its code.
void Steering::consider(const Scenario& scenario, std::span<const Comparison> compared) {
  std::optional<Goal> chosen;
  double least = INFINITY;
  for (const Comparison& seen : compared) {
    for (const Order order : kOrders) {
      const auto [runs, effort] = record({seen.site, order});
      if (runs > 0) continue;
      const double penalty = is_unlikely(seen, order) ? 2 * kEffortOfASearch : 1;
      const double rank = (effort + penalty) * share_of(seen.site);
      if (rank >= least) continue;
      least = rank;
      chosen = Goal{seen.site, order};
    }
  }
  if (!chosen) return;
  if (search_) {
    if (record(*chosen).effort > 0 || 8 * share_of(chosen->site) > share_of(search_->goal.site))
      return;
  } else if (random_.between(0, kEffortOfASearch) < 1) {
    usual_rank_ = least;
  } else if (least > std::max(1.0, usual_rank_ / 4)) {
    return;
  }
  earlier_goals_ = -1;
  start_search(*chosen, scenario, compared);
}

void Steering::start_search(Goal goal, Scenario scenario, std::span<const Comparison> compared) {
  const bool goes_far = record(goal).effort > 0 && random_.one_in(8);
  const double work = work_of(scenario.steps, scenario.rate) + (goes_far ? kMaxWork : kUsualWork);
  record(goal).effort += 1;
  search_ = GoalSearch{goal, std::move(scenario), {compared.begin(), compared.end()}, work};
  take_next_parameter();
}

void Steering::take_result(const Scenario& scenario, std::span<const Comparison> compared) {
  GoalSearch& search = search_.value();
  record(search.goal).effort += 1 + work_of(scenario.steps, scenario.rate) / 100;
  const Comparison* seen = at_site(compared, search.goal.site);
  if (seen != nullptr && (seen->orders & search.goal.order) != 0) {
    search_.reset();
    return try_earlier_goal(scenario, compared);
  }
  const double best = at_site(search.compared, search.goal.site)->nearest;
  search.has_moved = search.has_moved || (seen != nullptr && seen->nearest != best);
  if (seen != nullptr && std::abs(seen->nearest) < std::abs(best) && can_steer(scenario)) {
    search.best = scenario;
    search.compared.assign(compared.begin(), compared.end());
  }
  if (search.finder.value().take(seen != nullptr ? std::optional(seen->nearest - search.overshoot)
                                                 : std::nullopt))
    return;
  search.parameters.pop_back();
  take_next_parameter();
}

void Steering::take_next_parameter() {
  GoalSearch& search = search_.value();
  const Comparison best = *at_site(search.compared, search.goal.site);
  // All of them again, for as long as that gets it much nearer.
  if (search.parameters.empty() && std::abs(best.nearest) < search.apart_before_round / 4) {
    search.apart_before_round = std::abs(best.nearest);
    for (const SteeringParameter& parameter : steering_parameters()) {
      search.parameters.push_back(&parameter);
      std::swap(search.parameters.back(),
                search.parameters[random_.below(search.parameters.size())]);
    }
  }
  if (search.parameters.empty()) {
    const GoalSearch failed = *std::exchange(search_, std::nullopt);
    const bool is_promising = share_of(best.site) < 0.125 || random_.one_in(8);
    if (earlier_goals_ < 0 && !failed.has_moved && is_promising) {
      stuck_site_ = best.site;
      earlier_goals_ = kEarlierGoalsToTry;
    }
    return try_earlier_goal(failed.best, failed.compared);
  }
  // Little, since the other end of a range may be near.
  const double past =
      std::max(1e-5, std::abs(best.nearest) * std::pow(10, random_.between(-7, -2)));
  search.overshoot = search.goal.order == kEqual ? 0 : search.goal.order == kLess ? -past : past;
  search.prefix.emplace(search.best, best.when, random_.one_in(2));
  const SteeringParameter& parameter = *search.parameters.back();
  const double first_try = parameter.scale * random_.between(0.3, 2) * (random_.one_in(3) ? -1 : 1);
  search.finder.emplace(best.nearest - search.overshoot, first_try, parameter.reach);
}

/// No parameter moves a flag. What sets one is likely a comparison shortly before it, in a rare
/// order.
void Steering::try_earlier_goal(Scenario scenario, std::span<const Comparison> compared) {
  const Comparison* flag = at_site(compared, stuck_site_);
  if (earlier_goals_ <= 0 || flag == nullptr || !can_steer(scenario)) return;
  --earlier_goals_;
  std::optional<Goal> chosen;
  double least = INFINITY;
  for (const Comparison& seen :
       std::span(flag - std::min(flag - compared.data(), kSitesBeforeAFlag), flag)) {
    for (const Order order : kOrders) {
      const auto runs = static_cast<double>(record({seen.site, order}).runs);
      const double rank = runs * random_.between(1, 10);
      if ((seen.orders & order) != 0 || runs == 0 || is_unlikely(seen, order) || rank >= least)
        continue;
      least = rank;
      chosen = Goal{seen.site, order};
    }
  }
  if (chosen) start_search(*chosen, std::move(scenario), compared);
}

std::optional<Scenario> Steering::next() {
  if (!search_) return std::nullopt;
  ScenarioPrefix prefix = search_->prefix.value();
  search_->parameters.back()->apply(prefix, static_cast<float>(search_->finder.value().next()));
  shorten(prefix.scenario, search_->most_work);
  awaits_result_ = true;
  return std::move(prefix.scenario);
}

}  // namespace respawn::fuel
