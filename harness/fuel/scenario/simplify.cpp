#include <bit>
#include <utility>

#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

using Steps = std::vector<Step>;

/// Regions keep their times relative to the steps that stay, and go if they are never there. `edit`
/// takes time out from step `first` on.
void cut_time(Scenario& scenario, std::size_t first, const auto& edit) {
  const auto seconds_of = [&](std::size_t steps) {
    return frames_in(std::span(scenario.steps).first(steps), scenario.rate) / scenario.rate;
  };
  const double start = seconds_of(first), before = seconds_of(scenario.steps.size());
  edit();
  const double end = seconds_of(scenario.steps.size());
  for (Region& region : scenario.regions) {
    for (double* time : {&region.from, &region.until})
      *time = std::max(*time - (before - end), std::min(*time, start));
  }
  std::erase_if(scenario.regions,
                [&](const Region& region) { return region.from >= std::min(region.until, end); });
}

void drop_steps(Scenario& scenario, std::size_t first, std::size_t count) {
  const auto from = scenario.steps.begin() + static_cast<std::ptrdiff_t>(first);
  cut_time(scenario, first,
           [&] { scenario.steps.erase(from, from + static_cast<std::ptrdiff_t>(count)); });
}

/// Before the edits of single steps, which thousands of steps would give no turn.
void offer_large_drops(Scenario& scenario, Edits& edits) {
  constexpr std::size_t kFewest = 8;
  for (std::size_t count = scenario.steps.size() / 2; count >= kFewest; count /= 2) {
    for (std::size_t first = 0; first + count < scenario.steps.size(); first += count) {
      if (edits.offer()) return drop_steps(scenario, first, count);
    }
  }
}

/// Early, since every later attempt is then quicker. By halves first: a fault that needs so many
/// frames may also need an even number of them.
void offer_shorter(Scenario& scenario, Edits& edits) {
  constexpr double kLong = 100;
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    Step& step = scenario.steps[i];
    if (work_of({step}, scenario.rate) < kLong) continue;
    const auto length = step.times + static_cast<std::uint64_t>(frames_of(step, scenario.rate));
    std::uint64_t shorter = length >> edits.offer_steps(std::bit_width(length) - 1U);
    shorter -= edits.offer_steps(length - 1);
    if (shorter == length) continue;
    return cut_time(scenario, i, [&] {
      if (step.times > 0) step.times = static_cast<std::uint32_t>(shorter);
      if (step.times == 0) step.seconds = static_cast<double>(shorter) / scenario.rate;
    });
  }
}

/// The steps since the last hub or restart are usually all that matter, or those and the long ones
/// that made the list old.
void offer_episodes(Scenario& scenario, double time, Edits& edits) {
  constexpr double kLong = 50'000;
  const bool alone = edits.offer();
  const bool aged = edits.offer();
  const bool only_cut = edits.offer();
  if (!alone && !aged && !only_cut) return;
  Steps& steps = scenario.steps;
  cut_after(scenario, time);
  std::size_t episode = 0;
  std::size_t kept = 0;
  for (std::size_t i = 0; i + 1 < steps.size() && (alone || aged); ++i) {
    if (steps[i].action == Action::kHub) episode = i;
    if (steps[i].action == Action::kRestart) episode = i + 1;
    if (aged && frames_in({&steps[i], 1}, scenario.rate) > kLong) kept = i + 1;
  }
  drop_steps(scenario, kept, std::max(episode, kept) - kept);
}

void offer_origin(Scenario& scenario, Edits& edits) {
  const vec3 start = scenario.steps.front().position.value_or(vec3(0));
  for (const vec3 offset : {start, vec3(0, start.y, 0)}) {
    if (edits.offer(is_finite(offset) && offset != vec3(0))) translate(scenario, -offset);
  }
}

/// As any other step it would take far longer to play.
bool is_long_pause(const Step& step) { return step.action == Action::kHitch && step.seconds > 100; }

/// Folds `second` into `first`: as more of the same, or in its place with its pose and its time.
bool offer_merge(Step& first, Step second, Edits& edits) {
  if (!has_pose(first.action) || !has_pose(second.action)) return false;
  if (is_long_pause(first) || is_long_pause(second)) return false;
  if (is_hold(first.action) && is_hold(second.action)) {
    second.seconds += first.seconds;
    if (edits.offer()) {
      first.seconds = second.seconds;
      return true;
    }
  }
  if (!second.position) second.position = first.position;
  if (!second.facing) second.facing = first.facing;
  if (!edits.offer()) return false;
  first = std::move(second);
  return true;
}

void offer_restructuring(Steps& steps, Edits& edits) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto step = steps.begin() + static_cast<std::ptrdiff_t>(i);
    if (i + 1 < steps.size() && offer_merge(steps[i], steps[i + 1], edits)) steps.erase(step + 1);
    Steps body = steps[i].body;
    if (body.empty()) continue;
    const bool once = edits.offer();
    const bool as_one_hold =
        edits.offer(body.size() == 1 && is_hold(body[0].action) && !steps[i].unwatched);
    if (as_one_hold) body[0].seconds *= steps[i].times;
    if (once || as_one_hold) {
      steps.insert(steps.erase(step), body.begin(), body.end());
      return;
    }
    edits.offer_drops(steps[i].body, 1);
    offer_restructuring(steps[i].body, edits);
  }
}

void offer_rounding(float& value, Edits& edits, bool may_be_zero = true) {
  float coarser = value;
  for (const double unit : {1e9, 1e3, 1e2, 1e1, 1e0, 1e-1, 1e-2, 1e-3}) {
    const auto rounded = static_cast<float>(std::round(value / unit) * unit + 0.0);  // not -0
    if (rounded == value || !std::isfinite(value)) return;
    const bool is_new = std::exchange(coarser, rounded) != rounded;
    if (edits.offer(is_new && (rounded != 0 || may_be_zero))) value = rounded;
  }
}

void offer_rounding(vec3& point, Edits& edits) {
  for (int axis = 0; axis < 3; ++axis) offer_rounding(point[axis], edits);
}

void offer_plainer(Step& step, Rate rate, Edits& edits) {
  for (const Action plain : {Action::kPark, Action::kDrive}) {
    if (!edits.offer(step.action > plain && has_frames(step.action) && !is_long_pause(step)))
      continue;
    if (!is_hold(step.action)) step.seconds = 1.0 / rate;
    if (plain == Action::kPark) step.speed = 0;
    step.action = plain;
    step.amount = 0;
  }
  const auto frames = static_cast<std::uint64_t>(std::max(1.0, frames_of(step, rate)));
  if (const std::uint64_t fewer = edits.offer_steps(frames - 1)) {
    step.seconds = static_cast<double>(frames - fewer) / rate;
  }
  // Only whole frames add up when holds are merged.
  if (is_hold(step.action)) edits.offer_value(step.seconds, frames_of(step, rate) / rate);
  step.times -= static_cast<std::uint32_t>(edits.offer_steps(std::max(step.times, 1U) - 1));
  if (step.times < 100'000) edits.offer_value(step.unwatched, false);  // else too slow to replay
  edits.offer_value(step.facing, std::nullopt);
  for_each_override(step, [&](std::string_view, auto& part) { edits.offer_value(part, {}); });
  if (step.action != Action::kTeleport) edits.offer_value(step.position, std::nullopt);
  if (step.position) offer_rounding(*step.position, edits);
  if (step.velocity) offer_rounding(*step.velocity, edits);
  offer_rounding(step.speed, edits);
  offer_rounding(step.amount, edits, false);
  for (Step& inner : step.body) offer_plainer(inner, rate, edits);
}

void offer_plainer(Region& region, Edits& edits) {
  edits.offer_value(region.from, 0.0);
  edits.offer_value(region.until, double{kInfinity});
  for (int axis = 0; axis < 3; ++axis) {
    edits.offer_value(region.low[axis], -kInfinity);
    edits.offer_value(region.high[axis], kInfinity);
  }
  const Region before = region;
  offer_rounding(region.low, edits);
  offer_rounding(region.high, edits);
  if (glm::any(glm::greaterThan(region.low, region.high))) region = before;
  offer_rounding(region.depth, edits, false);
}

}  // namespace

void simplify(Scenario& scenario, std::optional<double> time, Edits& edits) {
  Steps& steps = scenario.steps;
  if (time) offer_episodes(scenario, *time, edits);
  offer_large_drops(scenario, edits);
  steps.resize(steps.size() - edits.offer_steps(steps.size() - 1));
  offer_shorter(scenario, edits);
  for (std::size_t first = 0; first < steps.size(); ++first) {
    const std::uint64_t count = edits.offer_steps(steps.size() - std::max<std::size_t>(first, 1));
    if (count > 0) drop_steps(scenario, first, count);
  }
  edits.offer_drops(scenario.regions);
  edits.offer_value(scenario.rate, {});
  offer_restructuring(steps, edits);
  offer_origin(scenario, edits);
  for (Step& step : steps) offer_plainer(step, scenario.rate, edits);
  for (Region& region : scenario.regions) offer_plainer(region, edits);
}

}  // namespace respawn::fuel
