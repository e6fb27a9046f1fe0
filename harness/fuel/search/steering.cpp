#include "harness/fuel/search/steering.h"

#include <utility>

#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

constexpr std::array kOrders{kLess, kGreater, kEqual};
constexpr int kDetours = 3;
constexpr std::ptrdiff_t kSitesBeforeAFlag = 8;
constexpr double kEffortOfAPursuit = 60;  // about as many runs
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
bool is_far_fetched(const Comparison& seen, Order order) {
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
      if (std::has_single_bit(++record(goal).runs) && is_small)
        keep_foothold(goal, scenario, seen.first_when[order / 2U]);
    }
  }
  if (std::exchange(awaits_result_, false)) take_result(scenario, compared);
  if (is_small) consider(scenario, compared);
}

void Steering::keep_foothold(Goal goal, Scenario scenario, double time) {
  cut_unrolled(scenario, time);
  const auto known = std::ranges::find(footholds_, goal, &Foothold::goal);
  (known != footholds_.end() ? *known : footholds_.emplace_back(Foothold{goal})).scenario =
      std::move(scenario);
}

std::optional<Scenario> Steering::foothold() {
  // A product, since runs that only pass through a place must not use up its turns.
  const auto rarest = std::ranges::min_element(footholds_, {}, [&](const Foothold& each) {
    return record(each.goal).runs * (1 + each.uses);
  });
  if (rarest == footholds_.end()) return std::nullopt;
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
/// is. One that ranks well cannot wait, since the fuzzer may not come by again soon.
void Steering::consider(const Scenario& scenario, std::span<const Comparison> compared) {
  std::optional<Goal> chosen;
  double least = INFINITY;
  for (const Comparison& seen : compared) {
    for (const Order order : kOrders) {
      const auto [runs, effort] = record({seen.site, order});
      if (runs > 0) continue;
      const double handicap = is_far_fetched(seen, order) ? 2 * kEffortOfAPursuit : 1;
      const double rank = (effort + handicap) * share_of(seen.site);
      if (rank < least) std::tie(least, chosen) = std::pair(rank, Goal{seen.site, order});
    }
  }
  if (!chosen) return;
  if (pursuit_) {
    if (record(*chosen).effort > 0 || 8 * share_of(chosen->site) > share_of(pursuit_->goal.site))
      return;
  } else if (random_.between(0, kEffortOfAPursuit) < 1) {
    usual_rank_ = least;
  } else if (least > std::max(1.0, usual_rank_ / 4)) {
    return;
  }
  detours_ = -1;
  pursue(*chosen, scenario, compared);
}

void Steering::pursue(Goal goal, Scenario scenario, std::span<const Comparison> compared) {
  const bool goes_far = record(goal).effort > 0 && random_.below(8) == 0;
  const double work = work_of(scenario.steps, scenario.rate) + (goes_far ? kMaxWork : kUsualWork);
  record(goal).effort += 1;
  pursuit_ = Pursuit{goal, std::move(scenario), {compared.begin(), compared.end()}, work};
  pursuit_->apart_before_knobs = INFINITY;
  take_next_knob();
}

void Steering::take_result(const Scenario& scenario, std::span<const Comparison> compared) {
  Pursuit& pursuit = pursuit_.value();
  record(pursuit.goal).effort += 1 + work_of(scenario.steps, scenario.rate) / 100;
  const Comparison* seen = at_site(compared, pursuit.goal.site);
  if (seen != nullptr && (seen->orders & pursuit.goal.order) != 0) {
    pursuit_.reset();
    return make_detour(scenario, compared);
  }
  const double best = at_site(pursuit.compared, pursuit.goal.site)->nearest;
  pursuit.has_moved = pursuit.has_moved || (seen != nullptr && seen->nearest != best);
  if (seen != nullptr && std::abs(seen->nearest) < std::abs(best) && can_steer(scenario)) {
    pursuit.best = scenario;
    pursuit.compared.assign(compared.begin(), compared.end());
  }
  if (pursuit.finder.value().take(seen != nullptr ? std::optional(seen->nearest - pursuit.overshoot)
                                                  : std::nullopt))
    return;
  pursuit.knobs.pop_back();
  take_next_knob();
}

void Steering::take_next_knob() {
  Pursuit& pursuit = pursuit_.value();
  const Comparison best = *at_site(pursuit.compared, pursuit.goal.site);
  // All of them again, for as long as that gets it much nearer.
  if (pursuit.knobs.empty() && std::abs(best.nearest) < pursuit.apart_before_knobs / 4) {
    pursuit.apart_before_knobs = std::abs(best.nearest);
    for (const Knob& knob : knobs()) {
      pursuit.knobs.push_back(&knob);
      std::swap(pursuit.knobs.back(), pursuit.knobs[random_.below(pursuit.knobs.size())]);
    }
  }
  if (pursuit.knobs.empty()) {
    const Pursuit failed = *std::exchange(pursuit_, std::nullopt);
    const bool is_promising = share_of(best.site) < 0.125 || random_.below(8) == 0;
    if (detours_ < 0 && !failed.has_moved && is_promising)
      std::tie(stuck_site_, detours_) = std::pair(best.site, kDetours);
    return make_detour(failed.best, failed.compared);
  }
  // Little, since the other end of a range may be near.
  const double past =
      std::max(1e-5, std::abs(best.nearest) * std::pow(10, random_.between(-7, -2)));
  pursuit.overshoot = pursuit.goal.order == kEqual ? 0 : pursuit.goal.order == kLess ? -past : past;
  pursuit.approach.emplace(pursuit.best, best.when, random_.below(2) == 0);
  const Knob& knob = *pursuit.knobs.back();
  const double first_try = knob.scale * random_.between(0.3, 2) * (random_.below(3) == 0 ? -1 : 1);
  pursuit.finder.emplace(best.nearest - pursuit.overshoot, first_try, knob.reach);
}

/// No knob moves a flag. What sets one is likely a comparison shortly before it, in a rare order.
void Steering::make_detour(Scenario scenario, std::span<const Comparison> compared) {
  const Comparison* flag = at_site(compared, stuck_site_);
  if (detours_ <= 0 || flag == nullptr || !can_steer(scenario)) return;
  --detours_;
  std::optional<Goal> chosen;
  double least = INFINITY;
  for (const Comparison& seen :
       std::span(flag - std::min(flag - compared.data(), kSitesBeforeAFlag), flag)) {
    for (const Order order : kOrders) {
      const auto runs = static_cast<double>(record({seen.site, order}).runs);
      const double rank = runs * random_.between(1, 10);
      if ((seen.orders & order) != 0 || runs == 0 || is_far_fetched(seen, order) || rank >= least)
        continue;
      std::tie(least, chosen) = std::pair(rank, Goal{seen.site, order});
    }
  }
  if (chosen) pursue(*chosen, std::move(scenario), compared);
}

std::optional<Scenario> Steering::next() {
  if (!pursuit_) return std::nullopt;
  Approach approach = pursuit_->approach.value();
  pursuit_->knobs.back()->turn(approach, static_cast<float>(pursuit_->finder.value().next()));
  shorten(approach.scenario, pursuit_->most_work);
  awaits_result_ = true;
  return std::move(approach.scenario);
}

}  // namespace respawn::fuel
