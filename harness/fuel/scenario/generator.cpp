#include "harness/fuel/scenario/generator.h"

#include <algorithm>

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxDrawnSteps = 48;

class Generator {
 public:
  Generator(Dice& dice, const ScenarioMix& mix, const Rules& rules)
      : dice_(dice), mix_(mix), rules_(rules) {}

  Scenario draw() {
    Scenario scenario;
    home_ = place_on_map();
    previous_ = home_;
    rate_ = dice_.pick<std::uint32_t>({1, 1, 1, 1, 1, 2, 4, 10});
    scenario.rate.frames = rate_;
    double left = mix_.frames;
    do {
      if (dice_.one_in(8)) scenario.regions.push_back(region());
      Step next = dice_.one_in(12) ? repeat() : step();
      if (scenario.steps.empty() && has_frames(next.action) && !next.position) {
        next.position = home_;
      }
      if (is_hold(next.action)) next.seconds = std::min(next.seconds, left / rate_);
      left -= work_of({next}, scenario.rate);
      if (left < 0) break;
      scenario.steps.push_back(std::move(next));
    } while (left >= 1 && !dice_.exhausted() && scenario.steps.size() < kMaxDrawnSteps);
    if (scenario.steps.empty()) scenario.steps.emplace_back().seconds = 1;
    return scenario;
  }

 private:
  float extreme_or(float value) {
    if (mix_.extreme_odds == 0 || !dice_.one_in(mix_.extreme_odds)) return value;
    return kExtremeValues[dice_.below(kExtremeValues.size())];
  }

  vec3 extreme_or(vec3 v) {
    const auto axis = static_cast<int>(dice_.below(3));
    v[axis] = extreme_or(v[axis]);
    return v;
  }

  /// On the threshold, one float to either side, or a little farther.
  float beside(float threshold) {
    return dice_.pick({threshold, std::nextafter(threshold, kInfinity),
                       std::nextafter(threshold, -kInfinity), threshold + 0.01f, threshold - 0.01f,
                       threshold + 0.125f, threshold - 0.125f});
  }

  /// The default of a vehicle's limit is out of reach, so a bike's stands in for it.
  float limit(float VehicleParams::* field) const {
    return rules_.params.*field == VehicleParams{}.*field ? kRoadBike.*field : rules_.params.*field;
  }

  float coordinate() {
    const float sign = dice_.pick({1.0f, -1.0f});
    switch (dice_.below(6)) {
      case 0:
      case 1:
        return 0;
      case 2:
        return sign * dice_.between(tuning_.area_extent - 50, tuning_.area_extent);
      case 3:
        return sign * beside(tuning_.area_extent);
      default:
        return sign * dice_.between(0, tuning_.area_extent);
    }
  }

  vec3 place_on_map() {
    const float x = coordinate();
    const float z = coordinate();
    return {x, dice_.one_in(3) ? dice_.between(kLowest, kHighest) : 0, z};
  }

  vec3 level_direction() {
    if (dice_.one_in(2)) {
      const double angle = dice_.between(0, 6.2831853f);
      return vec3(glm::dvec3(std::cos(angle), 0, std::sin(angle)));
    }
    return dice_.pick<vec3>({{1, 0, 0},
                             {-1, 0, 0},
                             {0, 0, 1},
                             {0, 0, -1},
                             {0.6f, 0, 0.8f},
                             {0.70710677f, 0, 0.70710677f},
                             {0.28f, 0, 0.96f}});
  }

  vec3 facing() {
    if (!dice_.one_in(6)) return level_direction();
    if (dice_.one_in(2))
      return pitched(beside(dice_.pick({tuning_.max_forward_y, tuning_.min_forward_y})));
    const vec3 level = level_direction();
    return as_direction(level + vec3(0, dice_.between(-1.2f, 0.8f), 0));
  }

  float threshold_distance() {
    const float spacing = tuning_.spacing;
    const float far = tuning_.far_ahead;
    const float radius = tuning_.search_radius;
    return dice_.pick({spacing + tuning_.epsilon, 0.0f, tuning_.travel_gate,
                       spacing + tuning_.near_ahead, spacing + far, radius - far, radius,
                       radius + far, tuning_.clear_distance});
  }

  float any_distance() {
    const float more = tuning_.spacing + tuning_.far_ahead;
    return dice_.between(0, dice_.pick({tuning_.spacing + more, tuning_.search_radius + more}));
  }

  vec3 place() {
    if (dice_.one_in(16)) {
      home_ = place_on_map();
      previous_ = home_;
      return home_;
    }
    const vec3 from = dice_.one_in(3) ? home_ : previous_;
    const float distance = dice_.one_in(2) ? beside(threshold_distance()) : any_distance();
    const vec3 direction = dice_.one_in(8) ? vec3(0, 1, 0) : level_direction();
    previous_ = from + direction * distance;
    previous_.y = std::min(previous_.y, kHighest);
    if (has_floor(tuning_) && dice_.one_in(8))
      return {previous_.x, beside(tuning_.min_y), previous_.z};
    return previous_;
  }

  Region region() {
    Region box{.terrain = static_cast<Terrain>(dice_.below(4))};
    if (box.terrain == Terrain::kWater) box.depth = extreme_or(dice_.pick({1.0f, 1e-6f, 20.0f}));
    if (box.terrain == Terrain::kPit) {
      box.depth =
          extreme_or(dice_.one_in(2) ? beside(tuning_.max_height) : tuning_.max_height + 10);
    }
    const int axis = dice_.pick({0, 2});
    box.low[axis] = previous_[axis] + dice_.pick<float>({tuning_.far_ahead - 2, -1,
                                                         tuning_.near_ahead - 2, -12, 25, 60, 200});
    box.high[axis] = box.low[axis] + dice_.pick<float>({4, 2, 30, 300, kInfinity});
    return box;
  }

  double duration() {
    if (dice_.one_in(mix_.long_odds)) return 1000.0 * (1 + dice_.below(70));
    if (dice_.one_in(12)) return 1 + dice_.below(400);
    const float timer = std::max({tuning_.side_time_slow, tuning_.side_time_fast,
                                  tuning_.close_time, rules_.params.landing_air_time});
    const double count = (1.0 + dice_.below(12)) * std::max(1.0f, std::ceil(timer / 6));
    return count / dice_.pick({1U, rate_});
  }

  void add_condition(Step& step) {
    const float sideways = limit(&VehicleParams::max_sideways_speed);
    const float roll = std::clamp(limit(&VehicleParams::max_landing_roll) + 0.1f, -1.0f, 1.0f);
    const float upright = std::round(100 * pitched(roll).x) / 100;
    switch (dice_.below(12)) {
      case 0:
        step.up = extreme_or(
            pitched(beside(dice_.pick({0.0f, 1 - tuning_.side_sed / 2, tuning_.flipped_dot,
                                       limit(&VehicleParams::min_uprightness)}))));
        break;
      case 1:
        step.up =
            extreme_or(dice_.pick<vec3>({{0, -1, 0}, {0, upright, roll}, {0, upright, -roll}}));
        break;
      case 2:
        step.velocity = extreme_or(vec3(0, beside(tuning_.min_velocity_y), 0));
        break;
      case 3:
        step.velocity =
            extreme_or(vec3(0, 0, beside(dice_.pick({tuning_.slow_speed, sideways, -sideways}))));
        break;
      case 4:
        step.normal = extreme_or(pitched(
            beside(dice_.pick({tuning_.min_steepness, limit(&VehicleParams::max_landing_pitch)}))));
        break;
      case 5:
        step.steepness = extreme_or(beside(tuning_.min_steepness));
        break;
      case 6:
        step.damage = extreme_or(beside(1));
        break;
      default:
        *dice_.pick({&step.airborne, &step.wheel_up, &step.too_close, &step.immune}) = true;
    }
  }

  void add_motion(Step& step) {
    step.seconds = duration();
    if (step.action == Action::kJump) step.seconds = std::min(step.seconds, 8.0);
    if (has_speed(step.action)) {
      step.speed = dice_.one_in(2) ? dice_.between(-10, 70)
                                   : dice_.pick<float>({2 * tuning_.spacing, tuning_.spacing,
                                                        tuning_.travel_gate, 1, 45});
    }
    if (step.action == Action::kLap) step.amount = dice_.pick<float>({400, 40, 20, 6, 1.5f, -30});
    if (step.action == Action::kRock) step.amount = dice_.pick({0.03f, 0.5f, 3.0f, 6.0f, 12.0f});
    if (step.action == Action::kTremble)
      step.amount = dice_.pick({1e-3f, 1e-4f, 1e-6f, 0.02f, 1.9f});
    if (step.action == Action::kSpin) step.amount = dice_.pick<float>({180, 90, 10, 137});
    if (step.action == Action::kRoll) step.amount = dice_.pick<float>({90, 180, 28, 30, 80});
  }

  Step step() {
    using enum Action;
    Step step;
    step.action = dice_.pick({kPark, kLap, kDrive, kPark, kPark, kPark, kDrive, kDrive, kLap, kRock,
                              kSpin, kJump, kRoll, kReset, kReset, kReset, kTeleport, kSwitch});
    if (dice_.one_in(16)) step.action = dice_.pick({kHub, kHelipad, kMission, kDestroy, kRestart});
    if (!mix_.actions.empty())
      step.action = mix_.actions[dice_.below(static_cast<std::uint32_t>(mix_.actions.size()))];
    if (step.action == kRestart) return step;
    if (step.action == kTeleport || dice_.one_in(2)) step.position = extreme_or(place());
    if (dice_.one_in(2)) {
      const vec3 direction = extreme_or(facing());
      if (direction != vec3(0)) step.facing = direction;
    }
    if (is_hold(step.action)) add_motion(step);
    while (has_frames(step.action) && dice_.one_in(5)) add_condition(step);
    return step;
  }

  Step repeat() {
    Step block;
    block.action = Action::kRepeat;
    block.times = dice_.pick<std::uint32_t>({2, 3, 5, 20, 70, 300});
    for (std::uint32_t steps = 1 + dice_.below(3); steps > 0; --steps) block.body.push_back(step());
    return block;
  }

  Dice& dice_;
  const ScenarioMix& mix_;
  const Rules& rules_;
  const Tuning& tuning_ = rules_.tuning;
  std::uint32_t rate_ = 1;
  vec3 home_{0};
  vec3 previous_{0};
};

}  // namespace

Scenario draw_scenario(Dice& dice, const ScenarioMix& mix, const Rules& rules) {
  return Generator(dice, mix, rules).draw();
}

}  // namespace respawn::fuel
