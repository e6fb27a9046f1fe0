#include <fmt/format.h>

#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {
namespace {

std::string value_of(bool /*flag*/) { return ""; }
std::string value_of(const std::optional<float>& number) {
  return fmt::format(" {}", number.value());
}
std::string value_of(const std::optional<vec3>& vector) { return " " + to_text(vector.value()); }

std::string motion_of(const Step& step) {
  std::string text;
  if (has_length(step.action)) {
    text += fmt::format(" {} {} m", step.action == Action::kLap ? "radius" : "by", step.amount);
  }
  if (step.action == Action::kSpin) text += fmt::format(" by {} deg/s", step.amount);
  if (step.action == Action::kRoll) text += fmt::format(" by {} deg", step.amount);
  if (has_speed(step.action) && (step.speed != 0 || step.action != Action::kRoll)) {
    text += fmt::format(" at {} m/s", step.speed);
  }
  if (is_hold(step.action)) text += fmt::format(" for {} s", step.seconds);
  return text;
}

std::string line_of(const Step& step) {
  std::string text(step.action == Action::kRoll ? "roll over" : kActions[step.action]);
  if (step.position) text += " " + to_text(*step.position);
  if (step.facing) text += " facing " + to_text(*step.facing);
  text += motion_of(step);
  for_each_override(step, [&](std::string_view word, const auto& part) {
    if (part) text += fmt::format(" {}{}", word, value_of(part));
  });
  return text;
}

void write_steps(const std::vector<Step>& steps, const std::string& indent, std::string& text) {
  for (const Step& step : steps) {
    if (step.action != Action::kRepeat) {
      text += fmt::format("{}{}\n", indent, line_of(step));
      continue;
    }
    text += fmt::format("{}repeat {}{}\n", indent, step.times, step.unwatched ? " unwatched" : "");
    write_steps(step.body, indent + "  ", text);
    text += indent + "end\n";
  }
}

}  // namespace

std::string to_text(vec3 v) { return fmt::format("{} {} {}", v.x, v.y, v.z); }

std::string describe(vec3 point) { return fmt::format("({}, {}, {})", point.x, point.y, point.z); }

std::string to_text(const Region& region) {
  std::string text(kTerrains[region.terrain]);
  if (region.terrain == Terrain::kPit || (region.terrain == Terrain::kWater && region.depth != 1)) {
    text += fmt::format(" depth {}", region.depth);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (region.low[axis] == -kInfinity && region.high[axis] == kInfinity) continue;
    text += fmt::format(" {} {} to {}", "xyz"[axis], region.low[axis], region.high[axis]);
  }
  if (region.from != 0) text += fmt::format(" from {} s", region.from);
  if (region.until != kInfinity) text += fmt::format(" until {} s", region.until);
  return text;
}

std::string to_text(const Scenario& scenario) {
  std::string text = fmt::format("scenario {}\n", kScenarioVersion);
  if (const auto [frames, seconds] = scenario.rate; scenario.rate != Rate{})
    text +=
        fmt::format("rate {}{}\n", frames, seconds > 1 ? fmt::format(" per {} s", seconds) : "");
  for (const Region& region : scenario.regions) text += to_text(region) + "\n";
  write_steps(scenario.steps, "", text);
  return text;
}

}  // namespace respawn::fuel
