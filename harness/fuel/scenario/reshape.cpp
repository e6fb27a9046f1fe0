#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {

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
  if (scenario.steps.front().action >= Action::kRestart)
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

vec3 turned(vec3 direction, double radians) {
  const glm::dvec3 v = direction;
  const double cos = std::cos(radians), sin = std::sin(radians);
  return glm::dvec3(v.x * cos - v.z * sin, v.y, v.x * sin + v.z * cos);
}

void turn(Scenario& scenario, vec3 pivot, double radians) {
  for_each_step(scenario.steps, [&](Step& step) {
    if (step.position) step.position = pivot + turned(*step.position - pivot, radians);
    for (std::optional<vec3>* direction : {&step.facing, &step.up, &step.normal, &step.velocity}) {
      if (*direction) *direction = turned(**direction, radians);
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

}  // namespace respawn::fuel
