#include "harness/fuel/scenario/reshape.h"

#include <numeric>

namespace respawn::fuel {
namespace {

Rate reduced(std::uint32_t frames, std::uint32_t seconds) {
  const std::uint32_t common = std::gcd(frames, seconds);
  return {frames / common, seconds / common};
}

/// Up to whole hundredths of a second, so that no frame comes before its tick.
Rate rate_of_ticks(float interval) {
  const double hundredths = std::ceil(100.0 * interval * (1 - 0x1p-24));
  return reduced(100, static_cast<std::uint32_t>(std::min<double>(hundredths, Rate::kMaxSeconds)));
}

}  // namespace

void cut_after(Scenario& scenario, double time) {
  std::vector<Step>& steps = scenario.steps;
  double frames = std::round(time * scenario.rate) + 1;
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    const double length = frames_in({&*step, 1}, scenario.rate);
    if (length < frames) {
      frames -= length;
      continue;
    }
    if (is_hold(step->action) && step->action != Action::kJump)
      step->seconds = frames / scenario.rate;
    if (step->times > 0)
      step->times = static_cast<std::uint32_t>(std::ceil(frames / (length / step->times)));
    steps.erase(step + 1, steps.end());
    return;
  }
}

void cut_unrolled(Scenario& scenario, double time) {
  std::vector<Step>& steps = scenario.steps;
  for (cut_after(scenario, time); !steps.back().body.empty(); cut_after(scenario, time)) {
    const std::vector<Step> pass = steps.back().body;
    if (--steps.back().times == 0) steps.pop_back();
    steps.insert(steps.end(), pass.begin(), pass.end());
    if (frames_in(pass, scenario.rate) == 0) return;
  }
}

void state_first_pose(Scenario& scenario) {
  if (!has_pose(scenario.steps.front().action))
    scenario.steps.insert(scenario.steps.begin(), Step{Action::kTeleport});
  Step& first = scenario.steps.front();
  first.position = first.position.value_or(vec3(0));
  first.facing = first.facing.value_or(vec3(1, 0, 0));
}

void translate(Scenario& scenario, vec3 offset) {
  for_each_step(scenario.steps, [&](Step& step) {
    if (step.position) *step.position += offset;
  });
  for (Region& region : scenario.regions) {
    region.low += offset;
    region.high += offset;
  }
}

void turn(Scenario& scenario, vec3 pivot, double radians) {
  const Turn turned(radians);
  for_each_step(scenario.steps, [&](Step& step) {
    if (step.position) step.position = pivot + vec3(turned(*step.position - pivot));
    for (std::optional<vec3>* direction : {&step.facing, &step.up, &step.normal, &step.velocity}) {
      if (*direction) *direction = turned(**direction);
    }
  });
}

void repeat(std::vector<Step>& steps, std::uint32_t times) {
  Step block{.action = Action::kRepeat, .times = times, .body = std::move(steps)};
  steps.clear();
  steps.push_back(std::move(block));
}

void shorten(Scenario& scenario, double work) {
  for (double most = std::max(1.0, std::floor(work));
       work_of(scenario.steps, scenario.rate) > work;) {
    for_each_step(scenario.steps, [&](Step& step) {
      step.seconds = std::min(step.seconds, most / scenario.rate);
      step.times = static_cast<std::uint32_t>(std::min<double>(step.times, most));
    });
    if (most == 1 && scenario.steps.size() == 1) return;
    if (most == 1) scenario.steps.pop_back();
    most = std::max(1.0, std::floor(most * 0.7));
  }
}

ScenarioRescaler::ScenarioRescaler(const Rules& rules)
    : plain_(rules),
      ticks_(rate_of_ticks(rules.tuning.save_interval)),
      lift_(has_floor(rules.tuning)
                ? std::max(0.0f, std::ceil(rules.tuning.min_y + 1 + farthest_ahead(rules.tuning)))
                : 0) {
  Tuning& tuning = plain_.tuning;
  tuning.save_interval = 1;
  tuning.min_y -= lift_;
  for (float* timer : {&tuning.side_time_slow, &tuning.side_time_fast, &tuning.close_time,
                       &plain_.params.landing_air_time})
    *timer = static_cast<float>(*timer * ticks_);
}

Scenario ScenarioRescaler::operator()(Scenario scenario) const {
  if (lift_ > 0) {
    state_first_pose(scenario);
    translate(scenario, {0, lift_, 0});
  }
  const Rate rate = reduced(scenario.rate.frames * ticks_.frames, ticks_.seconds);
  if (ticks_ == Rate{} || rate.frames > Rate::kMaxFrames) return scenario;
  scenario.rate = rate;
  for (Region& region : scenario.regions) {
    region.from = region.from / ticks_;
    region.until = region.until / ticks_;
  }
  for_each_step(scenario.steps, [&](Step& step) {
    step.seconds = step.seconds / ticks_;
    step.speed = static_cast<float>(step.speed * ticks_);
    if (step.action == Action::kSpin) step.amount = static_cast<float>(step.amount * ticks_);
  });
  return scenario;
}

}  // namespace respawn::fuel
