#include "respawn/fuel/frame.h"

#include <utility>

#include "state.h"

namespace respawn::fuel {
namespace {

constexpr unsigned kSurveyFlags = Frame::kHereBlocked | Frame::kNearBlocked | Frame::kFarBlocked;

unsigned flag_if(bool condition, unsigned flag) { return condition ? flag : 0U; }

glm::vec3 get_vec3(const detail::Columns<float>& columns, std::size_t x, std::size_t row) {
  return {columns[x][row], columns[x + 1][row], columns[x + 2][row]};
}

void set_vec3(detail::Columns<float>& columns, std::size_t x, std::size_t row, glm::vec3 value) {
  columns[x][row] = value.x;
  columns[x + 1][row] = value.y;
  columns[x + 2][row] = value.z;
}

}  // namespace

// The padding past the last vehicle keeps its zero flags: with no wheels down, it never saves.
Frame::Frame(std::size_t vehicles)
    : size_(detail::checked_fleet_size(vehicles)),
      numbers_(kFarGroundY + 1, vehicles),
      flags_(1, vehicles) {
  for (std::size_t vehicle = 0; vehicle < size_; ++vehicle) set(vehicle, {});
}

Frame::Frame(Frame&& other) noexcept
    : size_(std::exchange(other.size_, 0)),
      numbers_(std::move(other.numbers_)),
      flags_(std::move(other.flags_)) {}

Frame& Frame::operator=(Frame&& other) noexcept {
  size_ = std::exchange(other.size_, 0);
  numbers_ = std::move(other.numbers_);
  flags_ = std::move(other.flags_);
  return *this;
}

void Frame::set(std::size_t vehicle, const VehicleState& state) {
  detail::check_vehicle("Frame::set", vehicle, size_);
  set_vec3(numbers_, kPositionX, vehicle, state.position);
  set_vec3(numbers_, kForwardX, vehicle, state.forward);
  set_vec3(numbers_, kUpX, vehicle, state.up);
  set_vec3(numbers_, kVelocityX, vehicle, state.velocity);
  set_vec3(numbers_, kNormalX, vehicle, state.normal);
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
  detail::check_vehicle("Frame::survey", vehicle, size_);
  const glm::vec3 here = get_vec3(numbers_, kPositionX, vehicle);
  const glm::vec3 forward = get_vec3(numbers_, kForwardX, vehicle);
  const bool missing = !world.exists(here);
  const auto blocked_ahead = [&](float distance, Column ground_y) {
    const glm::vec3 point = here + forward * distance;
    if (missing || world.is_water(point) || world.is_colliding(here, point)) return true;
    numbers_[ground_y][vehicle] = world.ground_y(point);
    return false;
  };

  std::uint16_t& flags = flags_[0][vehicle];
  flags = static_cast<std::uint16_t>(
      (flags & ~kSurveyFlags) | flag_if(missing || world.is_colliding(here, here), kHereBlocked) |
      flag_if(blocked_ahead(tuning.near_ahead, kNearGroundY), kNearBlocked) |
      flag_if(blocked_ahead(tuning.far_ahead, kFarGroundY), kFarBlocked));
}

}  // namespace respawn::fuel
