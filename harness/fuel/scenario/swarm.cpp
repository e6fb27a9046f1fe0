// Swarm testing: each scenario has only some of the features, and so stays in one regime.
#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

constexpr double kSwarmFrames = 400;

class Swarm {
 public:
  Swarm(std::uint32_t seed, const Tuning& tuning) : random_(seed), tuning_(tuning) {}

  bool one_in(std::size_t odds) { return random_.one_in(odds); }

  std::vector<Action> some_actions() {
    std::vector<Action> actions{one_in(2) ? Action::kDrive : Action::kPark};
    for (const Action action : kActions.values()) {
      std::size_t odds = action == Action::kReset ? 1 : 2;
      if (action == Action::kRestart || clears(action)) odds = 8;  // these keep the list short
      if (action != Action::kRepeat && one_in(odds)) actions.push_back(action);
    }
    return actions;
  }

  void thin_out(Scenario& scenario) {
    if (!one_in(4)) scenario.regions.clear();
    const vec3 home = scenario.steps.front().position.value_or(vec3(0));
    const bool keeps_places = one_in(2);
    const bool keeps_turns = one_in(2);
    const bool keeps_conditions = one_in(2);
    const float speed_factor = one_in(2) ? 1 : magnitude(1e-3, 30);
    for_each_step(scenario.steps, [&](Step& step) {
      if (!keeps_places && step.action != Action::kTeleport) step.position.reset();
      if (!keeps_turns) step.facing.reset();
      if (!keeps_conditions) clear_overrides(step);
      step.speed *= speed_factor;
    });
    if (has_frames(scenario.steps.front().action)) scenario.steps.front().position = home;
  }

  /// As in a game, where sixty deaths may come between two ticks.
  void raise_rate(Scenario& scenario) {
    if (!one_in(8)) return;
    scenario.rate.frames = std::array{30U, 60U, 60U, 144U}[random_.below(4)];
    shorten(scenario, 3 * kSwarmFrames);
  }

  /// Then the steps meet a list that is full and has wrapped, with its entries all round them.
  void fill_first(Scenario& scenario, std::size_t capacity) {
    if (!one_in(std::max<std::size_t>(3, capacity * scenario.rate.frames / 100))) return;
    const float stride = stride_of(tuning_);
    const std::size_t saves = capacity - capacity / 8 + random_.below(capacity);
    const Step lap{.action = Action::kLap,
                   .position = scenario.steps.front().position,
                   .speed = 1.2f * stride,
                   .amount = stride * magnitude(2, 40),
                   .seconds = static_cast<double>(saves)};
    scenario.steps.insert(scenario.steps.begin(), lap);
  }

  /// Boxes of every size, where and when the vehicle is.
  void add_regions(Scenario& scenario, std::size_t most) {
    const std::vector<PlayedFrame> frames = all_frames(scenario);
    const bool timed = one_in(2);
    for (std::size_t count = frames.empty() ? 0 : 1 + random_.below(most); count > 0; --count) {
      const std::size_t back =
          random_.below(std::min<std::size_t>(frames.size(), one_in(2) ? 30 : 400));
      const FrameInput& input = frames[frames.size() - 1 - back].input;
      const std::array ahead{0.0f, tuning_.near_ahead, tuning_.far_ahead,
                             tuning_.far_ahead * share()};
      const vec3 centre =
          input.vehicle.position + input.vehicle.forward * ahead.at(random_.below(4));
      if (!is_finite(centre)) continue;
      Region region = box_near(centre);
      if (timed) set_times(region, input.time);
      scenario.regions.push_back(region);
    }
  }

 private:
  float share() { return static_cast<float>(random_.between(0, 1)); }

  float magnitude(double low, double high) {
    return static_cast<float>(random_.log_uniform(low, high));
  }

  Region box_near(vec3 centre) {
    Region region{.terrain = static_cast<Terrain>(random_.below(4))};
    if (region.terrain == Terrain::kPit)
      region.depth = tuning_.max_height * (0.8f + 0.6f * share());
    // Dry land may report how far it is above the water.
    if (region.terrain == Terrain::kWater)
      region.depth = magnitude(1e-3, 100) * (one_in(4) ? -1.0f : 1.0f);
    const float size = magnitude(0.05, 2 * std::max(1.0f, tuning_.search_radius));
    const bool endless = one_in(4);
    for (int axis = 0; axis < 3; ++axis) {
      const float side = one_in(4) ? magnitude(0.05, 100) : size;
      region.low[axis] = centre[axis] - side * (1.4f * share() - 0.2f);  // now and then beside it
      region.high[axis] = region.low[axis] + side;
      if (endless && one_in(2)) region.low[axis] = -kInfinity;
      if (endless && one_in(2)) region.high[axis] = kInfinity;
    }
    return region;
  }

  void set_times(Region& region, double time) {
    const double change = std::floor(time) + static_cast<double>(1 + random_.below(6));
    if (one_in(2)) {
      region.from = change;
    } else {
      region.until = change;
    }
    if (region.from > 0 && one_in(3))
      region.until = change + static_cast<double>(1 + random_.below(9));
  }

  Random random_;
  const Tuning& tuning_;
};

}  // namespace

Scenario draw_from_swarm(Dice& dice, const Rules& rules, std::size_t capacity) {
  Swarm swarm(dice.below(UINT32_MAX), rules.tuning);
  Scenario scenario =
      draw_scenario(dice, {kSwarmFrames, UINT16_MAX, 0, swarm.some_actions()}, rules);
  swarm.thin_out(scenario);
  swarm.raise_rate(scenario);
  swarm.fill_first(scenario, capacity);
  if (!swarm.one_in(3)) swarm.add_regions(scenario, 8);
  return scenario;
}

void add_region_on_path(Scenario& scenario, const Tuning& tuning, std::uint32_t seed) {
  Swarm(seed, tuning).add_regions(scenario, 1);
}

}  // namespace respawn::fuel
