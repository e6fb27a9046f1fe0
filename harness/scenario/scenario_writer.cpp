#include <fmt/format.h>

#include "harness/scenario/scenario_text.h"

namespace respawn::harness {
namespace {

std::string to_text(const Region& region) {
  std::string text(kTerrains[region.terrain]);
  if (region.terrain == Terrain::kPit || (region.terrain == Terrain::kWater && region.depth != 1)) {
    text += fmt::format(" depth {}", region.depth);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (region.low[axis] == -kInfinity && region.high[axis] == kInfinity) continue;
    text += fmt::format(" {} {} to {}", "xyz"[axis], region.low[axis], region.high[axis]);
  }
  return text;
}

std::string motion_of(const Step& step) {
  std::string text;
  if (step.action == Action::kLap) text += fmt::format(" radius {} m", step.amount);
  if (step.action == Action::kRock) text += fmt::format(" by {} m", step.amount);
  if (step.action == Action::kSpin) text += fmt::format(" by {} deg/s", step.amount);
  if (step.action == Action::kRoll) text += fmt::format(" by {} deg", step.amount);
  if (has_speed(step.action) && (step.speed != 0 || step.action != Action::kRoll)) {
    text += fmt::format(" at {} m/s", step.speed);
  }
  if (is_hold(step.action)) text += fmt::format(" for {} s", step.seconds);
  return text;
}

std::string to_text(const Step& step) {
  std::string text(step.action == Action::kRoll ? "roll over" : kActions[step.action]);
  if (step.position) text += " " + harness::to_text(*step.position);
  if (step.facing) text += " facing " + harness::to_text(*step.facing);
  text += motion_of(step);
  for (const auto& [word, member] : kVectorFields) {
    const std::optional<vec3>& value = step.*member;
    if (value && member != &Step::facing) {
      text += fmt::format(" {} {}", word, harness::to_text(*value));
    }
  }
  for (const auto& [word, member] : kNumberFields) {
    if (const std::optional<float>& value = step.*member)
      text += fmt::format(" {} {}", word, *value);
  }
  for (const auto& [word, member] : kFlagFields) {
    if (step.*member) text += fmt::format(" {}", word);
  }
  return text;
}

void write_steps(const std::vector<Step>& steps, const std::string& indent, std::string& text) {
  for (const Step& step : steps) {
    if (step.action != Action::kRepeat) {
      text += fmt::format("{}{}\n", indent, to_text(step));
      continue;
    }
    text += fmt::format("{}repeat {}\n", indent, step.times);
    write_steps(step.body, indent + "  ", text);
    text += indent + "end\n";
  }
}

}  // namespace

std::string to_text(vec3 v) { return fmt::format("{} {} {}", v.x, v.y, v.z); }

std::string to_text(const Scenario& scenario) {
  std::string text = fmt::format("scenario {}\n", kScenarioVersion);
  if (scenario.rate != 1) text += fmt::format("rate {}\n", scenario.rate);
  for (const Region& region : scenario.regions) text += to_text(region) + "\n";
  write_steps(scenario.steps, "", text);
  return text;
}

}  // namespace respawn::harness
