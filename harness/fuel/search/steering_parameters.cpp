#include "harness/fuel/search/steering_parameters.h"

#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

Step& last_of(ScenarioPrefix& prefix) { return prefix.scenario.steps.back(); }

vec3 along_axis(int axis, float amount) {
  vec3 offset(0);
  offset[axis] = amount;
  return offset;
}

/// Towards the vertical, and through it.
vec3 raised(vec3 direction, double radians) {
  const double yaw = std::atan2(direction.z, direction.x);
  const double pitch = std::atan2(direction.y, std::hypot(direction.x, direction.z)) + radians;
  return Turn(yaw)(vec3(std::cos(pitch), std::sin(pitch), 0));
}

template <int kAxis>
void move_all(ScenarioPrefix& prefix, float amount) {
  translate(prefix.scenario, along_axis(kAxis, amount));
}

template <int kAxis>
void move_last(ScenarioPrefix& prefix, float amount) {
  last_of(prefix).position =
      last_of(prefix).position.value_or(prefix.state.position) + along_axis(kAxis, amount);
}

template <int kAxis>
void push_last(ScenarioPrefix& prefix, float amount) {
  last_of(prefix).velocity = prefix.state.velocity + along_axis(kAxis, amount);
}

void lengthen_last(ScenarioPrefix& prefix, float amount) {
  Step& last = last_of(prefix);
  if (is_hold(last.action) && last.action != Action::kJump)
    last.seconds = std::max(1.0, std::round(last.seconds + amount));
}

/// Laps where it ends, which add to the list and stay on the map.
void lap_before_last(ScenarioPrefix& prefix, float amount) {
  if (amount < 1) return;
  const Step lap{
      .action = Action::kLap, .speed = 10.5f, .amount = 30, .seconds = std::round(amount)};
  last_of(prefix).position = last_of(prefix).position.value_or(prefix.state.position);
  last_of(prefix).facing = last_of(prefix).facing.value_or(prefix.state.forward);
  prefix.scenario.steps.insert(prefix.scenario.steps.end() - 1, lap);
}

void wait_first(ScenarioPrefix& prefix, float amount) {
  if (amount < 1) return;
  const Step& first = prefix.scenario.steps.front();
  const Step wait{
      .position = first.position, .facing = first.facing, .seconds = std::round(amount)};
  prefix.scenario.steps.insert(prefix.scenario.steps.begin(), wait);
}

void repeat_all(ScenarioPrefix& prefix, float amount) {
  if (amount >= 1)
    repeat(prefix.scenario.steps, 1 + static_cast<std::uint32_t>(std::lround(amount)));
}

/// No smooth turn changes the sign of one part of a heading and keeps the other.
template <int kAxis>
void mirror_last(ScenarioPrefix& prefix, float /*amount*/) {
  last_of(prefix).facing =
      prefix.state.forward - along_axis(kAxis, 2 * prefix.state.forward[kAxis]);
}

void speed_last(ScenarioPrefix& prefix, float amount) {
  if (last_of(prefix).action == Action::kPark) last_of(prefix).action = Action::kDrive;
  if (has_speed(last_of(prefix).action)) last_of(prefix).speed += amount;
}

/// The water or the drop that is there, or else one that comes with the last step.
template <Terrain kTerrain>
void deepen(ScenarioPrefix& prefix, float amount) {
  Region everywhere{.terrain = kTerrain, .depth = amount};
  everywhere.from =
      frames_in(std::span(prefix.scenario.steps).first(prefix.scenario.steps.size() - 1),
                prefix.scenario.rate) /
      prefix.scenario.rate;
  for (Region& region : prefix.scenario.regions) {
    if (region.terrain == kTerrain) region.depth += amount;
  }
  const auto is_alike = [&](const Region& region) {
    return region.terrain == kTerrain && region.low == everywhere.low && region.until == kInfinity;
  };
  if (std::ranges::none_of(prefix.scenario.regions, is_alike))
    prefix.scenario.regions.push_back(everywhere);
}

// clang-format off
constexpr auto kSteeringParameters = std::to_array<SteeringParameter>({
  {300, 2e5, move_all<0>}, {100, kHighest, move_all<1>}, {300, 2e5, move_all<2>},
  {10, 2e5, move_last<0>}, {10, kHighest, move_last<1>}, {10, 2e5, move_last<2>},
  {10, 1e3, push_last<0>}, {10, 1e3, push_last<1>}, {10, 1e3, push_last<2>},
  {20, 2e4, lengthen_last}, {20, 2e4, lap_before_last}, {20, 2e4, wait_first},
  {4, 2e3, repeat_all}, {10, 1e3, speed_last}, {1, 1, mirror_last<0>}, {1, 1, mirror_last<2>},
  {10, kHighest, deepen<Terrain::kPit>}, {1, kHighest, deepen<Terrain::kWater>},
  {0.3, 7, [](ScenarioPrefix& prefix, float by) { turn(prefix.scenario, prefix.state.position, by); }},
  {0.3, 7, [](ScenarioPrefix& prefix, float by) { last_of(prefix).facing = Turn(by)(prefix.state.forward); }},
  {0.2, 2, [](ScenarioPrefix& prefix, float by) { last_of(prefix).facing = raised(prefix.state.forward, by); }},
  {0.2, 4, [](ScenarioPrefix& prefix, float by) { last_of(prefix).up = raised(prefix.state.up, by); }},
  {0.2, 4, [](ScenarioPrefix& prefix, float by) { last_of(prefix).up = Turn(1.57)(raised(prefix.state.up, by)); }},
  {0.05, 1, [](ScenarioPrefix& prefix, float by) {
    last_of(prefix).steepness = std::clamp(prefix.state.steepness + by, 0.0f, 1.0f); }},
});
// clang-format on

}  // namespace

ScenarioPrefix::ScenarioPrefix(Scenario whole, double time, bool apart)
    : scenario(std::move(whole)) {
  state_first_pose(scenario);
  cut_unrolled(scenario, time);
  Step& last = scenario.steps.back();
  if (!has_frames(last.action)) {
    scenario.steps.push_back({.seconds = 1});
  } else if (apart && last.seconds > 1 && last.action != Action::kJump) {
    Step end = last;
    last.seconds -= 1;
    end.seconds = 1;
    end.position.reset();
    end.facing.reset();
    scenario.steps.push_back(end);
  }
  const std::vector<PlayedFrame> frames = all_frames(scenario);
  if (!frames.empty()) state = frames.back().input.vehicle;
}

std::span<const SteeringParameter> steering_parameters() { return kSteeringParameters; }

}  // namespace respawn::fuel
