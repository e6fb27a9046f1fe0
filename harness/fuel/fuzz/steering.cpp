#include "harness/fuel/fuzz/steering.h"

#include "harness/fuel/fuzz/mutator.h"
#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

constexpr int kTriesAKnob = 10;
constexpr int kSequels = 12;
constexpr std::size_t kRunsBetweenGoals = 60;  // about as many as a pursuit takes
constexpr double kMostWork = 25'000;
constexpr std::size_t kMostOwnSteps = 20;

bool can_steer(const Scenario& scenario) {
  std::size_t steps = 0;
  for_each_step(scenario.steps, [&](const Step&) { ++steps; });
  return steps < kMostOwnSteps && work_of(scenario.steps, scenario.rate) <= kMostWork;
}

}  // namespace

void Steering::observe(const Scenario& scenario, std::span<const Comparison> compared) {
  ++runs_;
  for (const Comparison& seen : compared) {
    for (const Order order : {kLess, kEqual, kGreater})
      record(seen.site, order).runs += (seen.orders & order) != 0 ? 1U : 0U;
  }
  if (!pursuit_ && can_steer(scenario)) choose_goal(scenario, compared);
  if (!std::exchange(awaits_result_, false)) return;

  Pursuit& goal = *pursuit_;
  record(goal.site, goal.order).effort += 1 + work_of(scenario.steps, scenario.rate) / 100;
  const auto found = std::ranges::find(compared, goal.site, &Comparison::site);
  const Comparison* seen = found != compared.end() ? &*found : nullptr;
  if (seen != nullptr && (seen->orders & goal.order) != 0) {
    // A fault shows only in what the vehicle does next, and a condition may have more parts.
    reached_ = scenario;
    if (random_.below(2) == 0) cut_after(reached_, seen->when);
    sequels_ = kSequels;
    pursuit_.reset();
    if (can_steer(scenario)) choose_goal(scenario, compared);
    return;
  }
  if (seen != nullptr && std::abs(seen->nearest) < std::abs(goal.best_seen.nearest) &&
      can_steer(scenario)) {
    goal.best = scenario;
    goal.best_seen = *seen;
  }
  if (aim_again(seen)) return;
  goal.knobs.pop_back();
  take_next_knob();
}

/// Of the orders that this run lacked, one that no run has had. Now and then a rare one instead,
/// since two parts of a condition may each be known, and never together.
void Steering::choose_goal(const Scenario& scenario, std::span<const Comparison> compared) {
  const std::uint64_t most_runs = random_.below(3) == 0 ? runs_ / 8 : 0;
  const Comparison* chosen = nullptr;
  Order wanted = kEqual;
  double least = INFINITY;
  for (const Comparison& seen : compared) {
    for (const Order order : {kLess, kGreater, kEqual}) {
      const auto& [runs, effort] = record(seen.site, order);
      if ((seen.orders & order) != 0 || runs > most_runs || (runs == 0) != (most_runs == 0) ||
          effort >= least)
        continue;
      std::tie(chosen, wanted, least) = std::tuple(&seen, order, effort);
    }
  }
  if (chosen == nullptr || (least > 0 && random_.below(kRunsBetweenGoals) != 0)) return;
  Pursuit& goal = pursuit_.emplace(Pursuit{chosen->site, wanted, scenario, *chosen});
  for (const Knob& knob : knobs()) {
    goal.knobs.push_back(&knob);
    std::swap(goal.knobs.back(), goal.knobs[random_.below(goal.knobs.size())]);
  }
  take_next_knob();
}

void Steering::take_next_knob() {
  Pursuit& goal = *pursuit_;
  if (goal.knobs.empty()) return pursuit_.reset();
  goal.approach.emplace(goal.best, goal.best_seen.when, random_.below(2) == 0);
  goal.known = {0, goal.best_seen.nearest};
  goal.amount =
      goal.knobs.back()->scale * random_.between(0.3, 2) * (random_.below(3) == 0 ? -1 : 1);
  // Little, since the other end of a range may be near.
  const double past = std::abs(goal.known.apart) * std::pow(10, random_.between(-6, -1));
  goal.overshoot = goal.order == kEqual ? 0 : std::max(past, 1e-5) * (goal.order == kLess ? -1 : 1);
  goal.tries = 0;
}

/// False once this knob is of no more use.
bool Steering::aim_again(const Comparison* seen) {
  Pursuit& goal = *pursuit_;
  const Point before = goal.known;
  const double tried = goal.amount, step = tried - before.amount;
  const bool has_moved = before.amount != 0;
  if (++goal.tries == kTriesAKnob) return false;
  if (seen == nullptr) {
    goal.amount = before.amount + step / 4;  // it went so far that the site did not run
    return goal.tries < 3 || has_moved;
  }
  if (seen->nearest == before.apart) {
    goal.amount = tried + step * (has_moved ? 3 : -6);  // perhaps one stair of a rounded value
    return goal.tries < 2 || has_moved;
  }
  goal.known = {tried, seen->nearest};
  const double slope = (seen->nearest - before.apart) / step, reach = goal.knobs.back()->reach;
  goal.amount = std::clamp(tried + (goal.overshoot - seen->nearest) / slope, -reach, reach);
  return goal.amount != tried;
}

std::optional<Scenario> Steering::next() {
  if (sequels_ > 0) {
    --sequels_;
    Scenario longer = reached_;
    for (Step& step : sequel(random_, rules_)) longer.steps.push_back(std::move(step));
    return longer;
  }
  if (!pursuit_) return std::nullopt;
  Approach approach = pursuit_->approach.value();
  const Knob& knob = *pursuit_->knobs.back();
  knob.turn(approach, static_cast<float>(std::clamp(pursuit_->amount, -knob.reach, knob.reach)));
  shorten(approach.scenario, kMostWork);
  awaits_result_ = true;
  return std::move(approach.scenario);
}

}  // namespace respawn::fuel
