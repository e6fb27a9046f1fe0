#include "bench/race.h"

#include <numbers>

#include "harness/engine/dice.h"
#include "harness/fuel/model/death_model.h"

namespace respawn::bench {

using namespace fuel;

namespace {

struct RidgedWorld final : World {
  /// The coordinate's whole part modulo `period`, which is a power of two.
  static int along(float coordinate, int period) {
    return static_cast<int>(coordinate) & (period - 1);
  }

  bool exists(vec3 at) const override { return at.y > -100; }
  bool is_water(vec3 at) const override { return at.y < -0.1f; }
  bool is_colliding(vec3 /*from*/, vec3 to) const override { return along(to.x, 128) < 2; }
  float ground_y(vec3 at) const override {
    return static_cast<float>(std::abs(along(at.x, 512) - 256)) / 8;
  }
};

enum class Activity : std::uint8_t {
  kDriving,
  kJumping,
  kGrazing,
  kRolling,
  kDrowning,
  kResetting
};

Activity incident_at(std::size_t percent) {
  if (percent < 75) return Activity::kJumping;
  if (percent < 80) return Activity::kGrazing;
  if (percent < 90) return Activity::kRolling;
  if (percent < 95) return Activity::kDrowning;
  return Activity::kResetting;
}

/// One vehicle, which drives for a while, has an incident, and drives on.
class Racer {
 public:
  Racer(const VehicleParams& params, Random& random)
      : random_(random),
        deaths_({.params = params}),
        at_(random.between(-5e4, 5e4), 0, random.between(-5e4, 5e4)),
        heading_(random.between(0, 2 * std::numbers::pi)) {
    // So that a short race does not begin with everyone driving.
    for (std::size_t skipped = random.below(40); skipped > 0; --skipped) next(0.25);
  }

  VehicleState next(double dt) {
    seconds_left_ -= dt;
    if (seconds_left_ < 0) change_activity();
    heading_ += turn_ * dt;
    roll_ += roll_rate_ * dt;
    const glm::dvec3 ahead{std::cos(heading_), 0, std::sin(heading_)};
    at_ += ahead * speed_ * dt;

    VehicleState state{.position = at_};
    state.position.y = race_world().ground_y(state.position);
    state.normal = as_direction(vec3(glm::dvec3{random_slope(), 1, random_slope()}));
    const vec3 side = as_direction(glm::cross(state.normal, vec3(ahead)));
    state.forward = glm::cross(side, state.normal);
    state.up = glm::dvec3(state.normal) * std::cos(roll_) + glm::dvec3(side) * std::sin(roll_);
    state.velocity = glm::dvec3(state.forward) * speed_ + glm::dvec3(side) * (20 * turn_);
    state.steepness = state.normal.y;
    state.on_ground = activity_ != Activity::kJumping;
    state.all_wheels_down = state.on_ground && activity_ != Activity::kRolling;
    state.too_close = activity_ == Activity::kGrazing;
    state.underwater = activity_ == Activity::kDrowning ? 1 : 0;
    state.reset = activity_ == Activity::kResetting;
    if (deaths_.check(state, static_cast<float>(dt)).causes != 0) {
      deaths_.zero_timers();
      seconds_left_ = 0;
    }
    return state;
  }

 private:
  double random_slope() { return random_.between(-0.15, 0.15); }

  void change_activity() {
    const Activity incident = incident_at(random_.below(100));
    activity_ = activity_ == Activity::kDriving ? incident : Activity::kDriving;
    seconds_left_ =
        activity_ == Activity::kDriving ? random_.between(1, 14) : random_.between(0.2, 2);
    speed_ = random_.between(15, 60);
    turn_ = random_.between(-0.2, 0.2);
    roll_ = 0;
    roll_rate_ = 0;
    if (activity_ == Activity::kRolling) roll_rate_ = 3;
    if (activity_ == Activity::kJumping) roll_rate_ = random_.between(-0.8, 0.8);
  }

  Random& random_;
  DeathModel deaths_;
  glm::dvec3 at_;
  double heading_;
  Activity activity_ = Activity::kJumping;
  double seconds_left_ = 0;
  double speed_ = 0;
  double turn_ = 0;
  double roll_ = 0;
  double roll_rate_ = 0;
};

}  // namespace

const World& race_world() {
  static const RidgedWorld world;
  return world;
}

Race record_race(std::size_t vehicles) {
  Random random(vehicles);
  // Five seconds at least, and for a small fleet enough of them to hold every kind of incident.
  Race race{.frames = std::max<std::size_t>(300, 9600 / vehicles)};
  race.states.resize(race.frames * vehicles);
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) {
    race.params.push_back(random.below(6) == 0 ? kRoadBike : VehicleParams{});
    Racer racer(race.params.back(), random);
    for (std::size_t frame = 0; frame < race.frames; ++frame)
      race.states[frame * vehicles + vehicle] = racer.next(1 / kFramesASecond);
  }
  return race;
}

}  // namespace respawn::bench
