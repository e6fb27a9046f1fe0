#include "respawn/fuel/frame.h"

#include "state.h"

namespace respawn::fuel {
namespace {

constexpr unsigned kSurveyFlags = Frame::kHereBlocked | Frame::kNearBlocked | Frame::kFarBlocked;

unsigned flag_if(bool condition, unsigned flag) { return condition ? flag : 0U; }

}  // namespace

// The padding past the last vehicle keeps its zero flags: with no wheels down, it never saves.
Frame::Frame(std::size_t vehicles)
    : size_(detail::checked_fleet_size(vehicles)),
      numbers_(kFarGroundY + 1, vehicles),
      flags_(1, vehicles) {
  for (std::size_t vehicle = 0; vehicle < size_; ++vehicle) set(vehicle, {});
}

void Frame::set(std::size_t vehicle, const VehicleState& state) {
  detail::check_vehicle("Frame::set", vehicle, size());
  std::size_t column = kPositionX;
  for (const glm::vec3& v : {state.position, state.forward, state.up, state.velocity, state.normal})
    for (const float coordinate : {v.x, v.y, v.z}) numbers_[column++][vehicle] = coordinate;
  numbers_[kSteepness][vehicle] = state.steepness;
  numbers_[kUnderwater][vehicle] = state.underwater;
  numbers_[kDamage][vehicle] = state.damage;

  std::uint16_t& flags = flags_[0][vehicle];
  flags = static_cast<std::uint16_t>(
      (flags & kSurveyFlags) | flag_if(state.on_ground, kOnGround) |
      flag_if(state.all_wheels_down, kAllWheelsDown) | flag_if(state.too_close, kTooClose) |
      flag_if(state.immune, kImmune) | flag_if(state.destroy, kDestroy) |
      flag_if(state.reset, kReset) | flag_if(state.switching, kSwitching));
}

void Frame::survey(std::size_t vehicle, const World& world, const Tuning& tuning) {
  detail::check_vehicle("Frame::survey", vehicle, size());
  const auto vec3_from = [&](std::size_t x) {
    return glm::vec3(numbers_[x][vehicle], numbers_[x + 1][vehicle], numbers_[x + 2][vehicle]);
  };
  const glm::vec3 here = vec3_from(kPositionX), forward = vec3_from(kForwardX);
  std::uint16_t& flags = flags_[0][vehicle];
  const bool cannot_save = (flags & kAllWheelsDown) == 0 || !world.exists(here);
  const auto blocked_ahead = [&](float distance, Column ground_y) {
    const glm::vec3 point = here + forward * distance;
    if (cannot_save || world.is_water(point) || world.is_colliding(here, point)) return true;
    numbers_[ground_y][vehicle] = world.ground_y(point);
    return false;
  };
  flags = static_cast<std::uint16_t>(
      (flags & ~kSurveyFlags) |
      flag_if(cannot_save || world.is_colliding(here, here), kHereBlocked) |
      flag_if(blocked_ahead(tuning.near_ahead, kNearGroundY), kNearBlocked) |
      flag_if(blocked_ahead(tuning.far_ahead, kFarGroundY), kFarBlocked));
}

}  // namespace respawn::fuel
