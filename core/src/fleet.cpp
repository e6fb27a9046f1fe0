#include "respawn/fuel/fleet.h"

#include <algorithm>
#include <cassert>

#include "state.h"

namespace respawn::fuel {

using namespace detail;

Fleet::Fleet(std::size_t vehicles, const Tuning& tuning, std::string_view simd)
    : state_(std::make_unique<FleetState>(vehicles, tuning, simd)) {
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) reset(vehicle);
}

Fleet::Fleet(Fleet&&) noexcept = default;
Fleet& Fleet::operator=(Fleet&&) noexcept = default;
Fleet::~Fleet() = default;

std::size_t Fleet::size() const { return state_ ? state_->vehicles : 0; }

std::string_view Fleet::instruction_set() const { return state_ ? state_->simd.name : ""; }

Deaths Fleet::update(double time, std::span<const VehicleState> states, const World& world) {
  assert(states.size() <= size());
  if (!state_) return {};
  return state_->simd.kernels.update(
      *state_, time, states.first(std::min(states.size(), state_->vehicles)), world);
}

void Fleet::set_params(std::size_t vehicle, const VehicleParams& params) {
  assert(vehicle < size());
  HotDeathState& hot = state_->death_states[group_of(vehicle)];
  ColdDeathLimits& limits = state_->death_limits[group_of(vehicle)];
  const std::size_t lane = lane_of(vehicle);
  hot.max_sideways_speed[lane] = params.max_sideways_speed;
  hot.upright_limit[lane] = std::max(state_->tuning.flipped_dot, params.min_uprightness);
  limits.min_uprightness[lane] = params.min_uprightness;
  // A negative limit would make a vehicle land that was never in the air.
  const float air_time = std::max(params.landing_air_time, 0.0f);
  limits.landing_air_time[lane] = air_time;
  state_->min_landing_air_time = std::min(state_->min_landing_air_time, air_time);
  limits.max_landing_pitch[lane] = params.max_landing_pitch;
  limits.max_landing_roll[lane] = params.max_landing_roll;
  // No water is deep enough to drown a vehicle that drives on it.
  limits.max_underwater[lane] = params.drives_on_water ? kInfinity : 0;
}

void Fleet::clear(std::size_t vehicle) {
  assert(vehicle < size());
  TickState& tick = state_->tick_states[group_of(vehicle)];
  state_->cursors[kCount][vehicle] = 0;
  for (Positions* positions : {&tick.newest, &tick.last_saved, &tick.last_good}) {
    positions->set(lane_of(vehicle), glm::vec3{kNoPosition});
  }
}

void Fleet::reset(std::size_t vehicle) {
  clear(vehicle);
  set_params(vehicle, {});
  state_->zero_timers(vehicle);
  state_->headings[vehicle] = VehicleState{}.forward;
}

std::size_t Fleet::save(const Frame& frame) {
  assert(frame.size() == size());
  return state_ ? state_->simd.kernels.save(*state_, frame) : 0;
}

std::span<const Causes> Fleet::check_deaths(const Frame& frame, float dt) {
  assert(frame.size() == size());
  if (!state_) return {};
  // A NaN or an infinity would stay in a timer for as long as that runs.
  const bool is_valid = dt >= 0 && dt < kInfinity;
  state_->simd.kernels.check_deaths(*state_, frame, is_valid ? dt : 0);
  return {state_->causes[0], state_->vehicles};
}

std::ptrdiff_t Fleet::search(std::size_t vehicle, const glm::vec3& death) const {
  assert(vehicle < size());
  return state_->simd.kernels.search(*state_, vehicle, death);
}

Respawn Fleet::respawn(std::size_t vehicle, const VehicleState& state) {
  assert(vehicle < size());
  return state_->respawn(vehicle, state, nullptr);
}

Respawn Fleet::respawn(std::size_t vehicle, const VehicleState& state, const World& world) {
  assert(vehicle < size());
  return state_->respawn(vehicle, state, &world);
}

glm::vec3 Fleet::heading(std::size_t vehicle) const {
  assert(vehicle < size());
  return state_->headings[vehicle];
}

std::size_t Fleet::entry_count(std::size_t vehicle) const {
  assert(vehicle < size());
  return state_->count(vehicle);
}

glm::vec3 Fleet::entry(std::size_t vehicle, std::size_t index) const {
  assert(index < entry_count(vehicle));
  return state_->entry(vehicle, index);
}

}  // namespace respawn::fuel
