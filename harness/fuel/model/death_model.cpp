#include "harness/fuel/model/death_model.h"

#include "harness/fuel/model/list_model.h"

namespace respawn::fuel {
namespace {

constexpr unsigned kSetsDeadFlag =
    kForced | kDamage | kFlipped | kSideways | kTilted | kLandingPitch | kLandingRoll | kProximity;

vec3 right_of(const VehicleState& vehicle) { return glm::cross(vehicle.up, vehicle.forward); }

}  // namespace

std::vector<Cause> each_of(Causes causes) {
  std::vector<Cause> each;
  for (unsigned bit = 1; bit <= causes; bit <<= 1U) {
    if ((causes & bit) != 0) each.push_back(static_cast<Cause>(bit));
  }
  return each;
}

std::vector<std::string_view> cause_names(Causes causes) {
  std::vector<std::string_view> names;
  for (const Cause cause : each_of(causes)) names.push_back(name_of(cause));
  return names;
}

Death DeathModel::check(const VehicleState& vehicle, float dt) {
  if (dt < 0 || !std::isfinite(dt)) dt = 0;
  if (!rules_.has(Defect::kLongFrame)) dt = std::min(dt, std::max(kMaxTimerStep, 4 * last_step_));
  if (dt > 0) last_step_ = dt;
  side_time_ = sed(vehicle.up, vehicle.normal) >= rules_.tuning.side_sed ? side_time_ + dt : 0;
  close_time_ = vehicle.too_close ? close_time_ + dt : 0;
  landed_after_ = vehicle.on_ground ? air_time_ : 0;
  air_time_ = vehicle.on_ground ? 0 : air_time_ + dt;

  const Causes found = causes(vehicle);
  if (found == 0) {
    return vehicle.switching && bad_state(vehicle, rules_.tuning) != nullptr ? Death{kSwitch, 0}
                                                                             : Death{};
  }
  const bool both_paths = (found & kOnSide) != 0 && (found & kSetsDeadFlag) != 0;
  return {found, both_paths && rules_.has(Defect::kDoubleDeath) ? 2 : 1};
}

float DeathModel::angle(vec3 direction, vec3 normal) const {
  return rules_.angles == Angles::kSed ? sed(direction, normal) : dot(direction, normal);
}

Causes DeathModel::causes(const VehicleState& vehicle) const {
  const Tuning& tuning = rules_.tuning;
  const VehicleParams& params = rules_.params;
  const vec3 n = vehicle.normal;
  const vec3 right = right_of(vehicle);
  const float speed_squared = dot(vehicle.velocity, vehicle.velocity);
  const bool on_ground = vehicle.on_ground;
  const bool landing = is_landing();

  unsigned found = 0;
  if (side_time_ > tuning.side_time_slow && speed_squared < square(tuning.slow_speed))
    found |= kOnSide;
  if (side_time_ > tuning.side_time_fast && speed_squared >= square(tuning.slow_speed))
    found |= kOnSide;
  if (vehicle.destroy && !vehicle.immune) found |= kForced;
  if (vehicle.damage >= 1 || (vehicle.underwater > 0 && !params.drives_on_water)) found |= kDamage;
  if (angle(vehicle.up, n) < tuning.flipped_dot) found |= kFlipped;
  if (on_ground && std::abs(dot(vehicle.velocity, right)) > params.max_sideways_speed) {
    found |= kSideways;
  }
  if (on_ground && angle(vehicle.up, n) < params.min_uprightness) found |= kTilted;
  if (landing && std::abs(angle(vehicle.forward, n)) > params.max_landing_pitch) {
    found |= kLandingPitch;
  }
  if (landing && std::abs(angle(right, n)) > params.max_landing_roll) found |= kLandingRoll;
  if (close_time_ > tuning.close_time) found |= kProximity;
  if (out_of_area(vehicle.position, tuning)) found |= kOutOfArea;
  if (vehicle.reset) found |= kReset;
  return static_cast<Causes>(found);
}

Readings DeathModel::readings(const VehicleState& vehicle) const {
  const VehicleParams& params = rules_.params;
  const auto when = [](bool looks, float value) { return looks ? value : NAN; };
  const vec3 n = vehicle.normal;
  const float speed_squared = dot(vehicle.velocity, vehicle.velocity);
  const float slow_squared = square(rules_.tuning.slow_speed);
  return {when(speed_squared < slow_squared, side_time_),
          when(speed_squared >= slow_squared, side_time_),
          sed(vehicle.up, n),
          vehicle.damage,
          when(!params.drives_on_water, vehicle.underwater),
          angle(vehicle.up, n),
          when(vehicle.on_ground, std::abs(dot(vehicle.velocity, right_of(vehicle)))),
          when(vehicle.on_ground, angle(vehicle.up, n)),
          when(is_landing(), std::abs(angle(vehicle.forward, n))),
          when(is_landing(), std::abs(angle(right_of(vehicle), n))),
          when(landed_after_ > 0, landed_after_),
          close_time_,
          std::fmax(std::abs(vehicle.position.x), std::abs(vehicle.position.z)),
          vehicle.position.y};
}

}  // namespace respawn::fuel
