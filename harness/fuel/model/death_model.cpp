#include "harness/fuel/model/death_model.h"

#include <fmt/format.h>

#include "harness/fuel/model/list_model.h"

namespace respawn::fuel {
namespace {

constexpr unsigned kSetsDeadFlag =
    kForced | kDamage | kFlipped | kSideways | kTilted | kLandingPitch | kLandingRoll | kProximity;

vec3 right_of(const VehicleState& vehicle) { return glm::cross(vehicle.up, vehicle.forward); }

}  // namespace

std::vector<std::string_view> cause_names(Causes causes) {
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < kCauseNames.size(); ++bit) {
    if ((causes & (1U << bit)) != 0) names.push_back(kCauseNames[bit]);
  }
  return names;
}

Death DeathModel::check(const VehicleState& vehicle, float dt) {
  if (dt < 0 || !std::isfinite(dt)) dt = 0;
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
  const bool landing = landed_after_ > 0 && landed_after_ > params.landing_air_time;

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

std::string DeathModel::explain(Cause cause, const VehicleState& vehicle) const {
  const Tuning& tuning = rules_.tuning;
  const VehicleParams& params = rules_.params;
  const auto landing = [&](std::string_view what, vec3 direction, float limit) {
    return fmt::format("landed after {:g} s in the air with a {} of {:g}, over {:g}", landed_after_,
                       what, std::abs(angle(direction, vehicle.normal)), limit);
  };
  const float upright = angle(vehicle.up, vehicle.normal);
  switch (cause) {
    case kOnSide:
      return fmt::format("on its side for {:g} s at {:g} m/s", side_time_,
                         glm::length(vehicle.velocity));
    case kForced:
      return "the ForceDestroyVehicle command";
    case kDamage:
      return vehicle.damage >= 1 ? fmt::format("damage is {:g}", vehicle.damage)
                                 : "water deals full damage";
    case kFlipped:
      return fmt::format("uprightness is {:g}, under {:g}", upright, tuning.flipped_dot);
    case kSideways:
      return fmt::format("slides at {:g} m/s, over {:g}",
                         std::abs(dot(vehicle.velocity, right_of(vehicle))),
                         params.max_sideways_speed);
    case kTilted:
      return fmt::format("uprightness is {:g}, under {:g}", upright, params.min_uprightness);
    case kLandingPitch:
      return landing("pitch", vehicle.forward, params.max_landing_pitch);
    case kLandingRoll:
      return landing("roll", right_of(vehicle), params.max_landing_roll);
    case kProximity:
      return fmt::format("too close to an object for {:g} s", close_time_);
    case kOutOfArea:
      return fmt::format("|x| or |z| is over {}", tuning.area_extent);
    case kReset:
      return "the player asked";
    case kSwitch:
      break;
  }
  const char* bad = bad_state(vehicle, rules_.tuning);
  return fmt::format("the player changed vehicle while {}",
                     with_numbers(bad != nullptr ? bad : "unharmed", tuning));
}

}  // namespace respawn::fuel
