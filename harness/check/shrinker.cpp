#include "harness/check/shrinker.h"

#include <map>

#include "harness/scenario/scenario_text.h"

namespace respawn::harness {
namespace {

using Steps = std::vector<Step>;

void translate(Steps& steps, vec3 offset) {
  for (Step& step : steps) {
    if (step.position) *step.position += offset;
    translate(step.body, offset);
  }
}

/// Edits the scenario in place, and undoes each edit after which it no longer fails.
class Shrinker {
 public:
  Shrinker(Scenario scenario, const std::function<bool(const Scenario&)>& fails,
           std::size_t attempts)
      : scenario_(std::move(scenario)), fails_(fails), attempts_(attempts) {}

  Scenario shrink() {
    for (std::string before; before != to_text(scenario_) && attempts_ > 0;) {
      before = to_text(scenario_);
      drop_tail();
      drop(scenario_.steps);
      drop(scenario_.regions);
      try_value(scenario_.rate, 1U);
      restructure(scenario_.steps);
      move_to_origin();
      simplify(scenario_.steps);
      for (Region& region : scenario_.regions) simplify(region);
    }
    state_the_start();
    return std::move(scenario_);
  }

 private:
  bool still_fails() {
    if (scenario_.steps.empty()) return false;
    std::string text = to_text(scenario_);
    if (const auto known = verdicts_.find(text); known != verdicts_.end()) return known->second;
    if (attempts_ == 0) return false;
    --attempts_;
    return verdicts_[std::move(text)] = fails_(scenario_);
  }

  template <class T>
  bool try_value(T& place, std::type_identity_t<T> value) {
    std::swap(place, value);
    if (still_fails()) return true;
    std::swap(place, value);
    return false;
  }

  /// Leaves in effect the least count from 1 that fails, given that `count` does.
  template <class Set>
  void bisect(std::uint64_t count, Set set) {
    std::uint64_t passes = 0;
    // One less comes first: it settles at once a count that is already the least.
    for (std::uint64_t probe = count - 1; probe > passes; probe = (passes + count) / 2) {
      (set(probe) ? count : passes) = probe;
    }
  }

  void drop_tail() {
    Steps& steps = scenario_.steps;
    bisect(steps.size(), [&](std::uint64_t count) {
      return try_value(steps, Steps(steps.begin(), steps.begin() + static_cast<long>(count)));
    });
  }

  template <class T>
  void drop(std::vector<T>& items) {
    for (std::size_t run = (items.size() + 1) / 2; run > 0 && attempts_ > 0; run /= 2) {
      for (std::size_t first = 0; first + run <= items.size() && attempts_ > 0;) {
        std::vector<T> fewer = items;
        const auto from = fewer.begin() + static_cast<long>(first);
        fewer.erase(from, from + static_cast<long>(run));
        if (!try_value(items, std::move(fewer))) first += run;
      }
    }
  }

  /// Replaces `count` steps from `first`.
  bool try_replace(Steps& steps, std::size_t first, std::size_t count, const Steps& with) {
    Steps edited = steps;
    const auto from = edited.begin() + static_cast<long>(first);
    edited.insert(edited.erase(from, from + static_cast<long>(count)), with.begin(), with.end());
    return try_value(steps, std::move(edited));
  }

  /// Folds the next step into this one, or this one's pose and time into the next.
  bool try_merge(Steps& steps, std::size_t i) {
    const Step first = steps[i];
    Step second = steps[i + 1];
    if (first.action >= Action::kRestart || second.action >= Action::kRestart) return false;
    if (is_hold(first.action) && is_hold(second.action)) {
      Step longer = first;
      longer.seconds += second.seconds;
      if (try_replace(steps, i, 2, {longer})) return true;
      second.seconds += first.seconds;
    }
    if (!second.position) second.position = first.position;
    if (!second.facing) second.facing = first.facing;
    return try_replace(steps, i, 2, {second});
  }

  bool try_unroll(Steps& steps, std::size_t i) {
    Steps body = steps[i].body;
    if (try_replace(steps, i, 1, body)) return true;
    if (body.size() != 1 || !is_hold(body[0].action)) return false;
    body[0].seconds *= steps[i].times;
    return try_replace(steps, i, 1, body);
  }

  void restructure(Steps& steps) {
    for (std::size_t i = 0; i < steps.size() && attempts_ > 0;) {
      if (steps[i].action == Action::kRepeat) {
        if (try_unroll(steps, i)) continue;
        drop(steps[i].body);
        restructure(steps[i].body);
      }
      if (i + 1 == steps.size() || !try_merge(steps, i)) ++i;
    }
  }

  void move_to_origin() {
    const std::optional<vec3> start = scenario_.steps.front().position;
    if (!start || !is_finite(*start)) return;
    for (const vec3 offset : {*start, vec3(0, start->y, 0)}) {
      Scenario moved = scenario_;
      translate(moved.steps, -offset);
      for (Region& region : moved.regions) {
        region.low -= offset;
        region.high -= offset;
      }
      if (try_value(scenario_, std::move(moved))) return;
    }
  }

  void round(float& value, bool may_be_zero = true) {
    if (!std::isfinite(value)) return;
    for (const double unit : {1e9, 1e3, 1e2, 1e1, 1e0, 1e-1, 1e-2, 1e-3}) {
      const auto rounded = static_cast<float>(std::round(value / unit) * unit + 0.0);
      if (rounded == value) return;
      if ((rounded != 0 || may_be_zero) && try_value(value, rounded)) return;
    }
  }

  void round(vec3& point) {
    for (int axis = 0; axis < 3; ++axis) round(point[axis]);
  }

  void simplify_action(Step& step) {
    using enum Action;
    for (const Action plain : {kPark, kDrive}) {
      if (step.action <= plain || !has_frames(step.action)) break;
      Step simpler = step;
      simpler.action = plain;
      simpler.amount = 0;
      if (plain == kPark) simpler.speed = 0;
      if (!is_hold(step.action)) simpler.seconds = 1.0 / scenario_.rate;
      if (try_value(step, std::move(simpler))) break;
    }
  }

  void simplify_fields(Step& step) {
    for (const auto& field : kVectorFields) try_value(step.*field.member, std::nullopt);
    for (const auto& field : kNumberFields) try_value(step.*field.member, std::nullopt);
    for (const auto& field : kFlagFields) try_value(step.*field.member, false);
    if (step.action != Action::kTeleport) try_value(step.position, std::nullopt);
    if (step.position) round(*step.position);
    if (step.velocity) round(*step.velocity);
    round(step.speed);
    round(step.amount, false);
  }

  void simplify(Steps& steps) {
    for (Step& step : steps) {
      if (attempts_ == 0) return;
      if (step.action == Action::kRepeat) {
        bisect(step.times, [&](std::uint64_t times) {
          return try_value(step.times, static_cast<std::uint32_t>(times));
        });
        simplify(step.body);
        continue;
      }
      simplify_action(step);
      if (is_hold(step.action)) {
        bisect(static_cast<std::uint64_t>(frames_of(step, scenario_.rate)),
               [&](std::uint64_t frames) {
                 return try_value(step.seconds, static_cast<double>(frames) / scenario_.rate);
               });
      }
      simplify_fields(step);
    }
  }

  void simplify(Region& region) {
    for (int axis = 0; axis < 3; ++axis) {
      try_value(region.low[axis], -kInfinity);
      try_value(region.high[axis], kInfinity);
    }
    round(region.low);
    round(region.high);
    round(region.depth, false);
  }

  /// The default pose, written out, tells a reader where the story begins.
  void state_the_start() {
    Step& first = scenario_.steps.front();
    if (!has_frames(first.action)) return;
    first.position = first.position.value_or(vec3(0));
    first.facing = first.facing.value_or(vec3(1, 0, 0));
  }

  Scenario scenario_;
  const std::function<bool(const Scenario&)>& fails_;
  std::size_t attempts_;
  std::map<std::string, bool> verdicts_;
};

}  // namespace

Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& fails,
                std::size_t attempts) {
  return Shrinker(std::move(scenario), fails, attempts).shrink();
}

}  // namespace respawn::harness
