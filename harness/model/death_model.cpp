#include "harness/model/death_model.h"

#include <fmt/format.h>

#include "harness/model/list_model.h"

namespace respawn::harness {
namespace {

using enum fuel::Cause;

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
  side_time_ = sed(vehicle.up, vehicle.normal) >= 0.25f ? side_time_ + dt : 0;
  close_time_ = vehicle.too_close ? close_time_ + dt : 0;
  landed_after_ = vehicle.on_ground ? air_time_ : 0;
  air_time_ = vehicle.on_ground ? 0 : air_time_ + dt;

  const Causes found = causes(vehicle);
  if (found == 0) {
    return vehicle.switching && bad_state(vehicle) != nullptr ? Death{kSwitch, 0} : Death{};
  }
  const bool both_paths = (found & kOnSide) != 0 && (found & kSetsDeadFlag) != 0;
  return {found, both_paths && rules_.has(Defect::kDoubleDeath) ? 2 : 1};
}

float DeathModel::angle(vec3 direction, vec3 normal) const {
  return rules_.angles == Angles::kSed ? sed(direction, normal) : dot(direction, normal);
}

Causes DeathModel::causes(const VehicleState& vehicle) const {
  const vec3 n = vehicle.normal;
  const vec3 right = right_of(vehicle);
  const float speed_squared = dot(vehicle.velocity, vehicle.velocity);
  const bool on_ground = vehicle.on_ground;
  const bool landing = landed_after_ > 0 && landed_after_ > params_.landing_air_time;

  unsigned found = 0;
  if (side_time_ > 1 && speed_squared < square(2)) found |= kOnSide;
  if (side_time_ > 2 && speed_squared >= square(2)) found |= kOnSide;
  if (vehicle.destroy && !vehicle.immune) found |= kForced;
  if (vehicle.damage >= 1 || (vehicle.underwater > 0 && !params_.drives_on_water)) found |= kDamage;
  if (angle(vehicle.up, n) < -0.30000001f) found |= kFlipped;
  if (on_ground && std::abs(dot(vehicle.velocity, right)) > params_.max_sideways_speed) {
    found |= kSideways;
  }
  if (on_ground && angle(vehicle.up, n) < params_.min_uprightness) found |= kTilted;
  if (landing && std::abs(angle(vehicle.forward, n)) > params_.max_landing_pitch) {
    found |= kLandingPitch;
  }
  if (landing && std::abs(angle(right, n)) > params_.max_landing_roll) found |= kLandingRoll;
  if (close_time_ > 1) found |= kProximity;
  if (out_of_area(vehicle.position)) found |= kOutOfArea;
  if (vehicle.reset) found |= kReset;
  return static_cast<Causes>(found);
}

std::string DeathModel::explain(fuel::Cause cause, const VehicleState& vehicle) const {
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
      return fmt::format("uprightness is {:g}, under -0.3", upright);
    case kSideways:
      return fmt::format("slides at {:g} m/s, over {:g}",
                         std::abs(dot(vehicle.velocity, right_of(vehicle))),
                         params_.max_sideways_speed);
    case kTilted:
      return fmt::format("uprightness is {:g}, under {:g}", upright, params_.min_uprightness);
    case kLandingPitch:
      return landing("pitch", vehicle.forward, params_.max_landing_pitch);
    case kLandingRoll:
      return landing("roll", right_of(vehicle), params_.max_landing_roll);
    case kProximity:
      return fmt::format("too close to an object for {:g} s", close_time_);
    case kOutOfArea:
      return "|x| or |z| is over 65530";
    case kReset:
      return "the player asked";
    case kSwitch:
      break;
  }
  const char* bad = bad_state(vehicle);
  return fmt::format("the player changed vehicle while {}", bad != nullptr ? bad : "unharmed");
}

}  // namespace respawn::harness
