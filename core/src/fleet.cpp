#include "respawn/fuel/fleet.h"

#include <algorithm>

#include "state.h"

namespace respawn::fuel {

using namespace detail;

namespace {

// Unlike Fleet::size(), this is inlined in position-independent code too.
std::size_t size_of(const std::unique_ptr<FleetState>& state) {
  return state ? state->vehicles : 0;
}

void check_frame(const char* call, const Frame& frame, std::size_t size) {
  if (frame.size() != size)
    abort_with(call, "the frame's size is", frame.size(), "the fleet's is", size);
}

}  // namespace

Fleet::Fleet(std::size_t vehicles, const Tuning& tuning, std::string_view simd)
    : state_(std::make_unique<FleetState>(vehicles, tuning, simd)) {
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) reset(vehicle);
}

Fleet::Fleet(Fleet&&) noexcept = default;
Fleet& Fleet::operator=(Fleet&&) noexcept = default;
Fleet::~Fleet() = default;

std::size_t Fleet::size() const { return size_of(state_); }

std::string_view Fleet::instruction_set() const {
  return state_ ? state_->simd.instruction_set : "";
}

Deaths Fleet::update(double time, std::span<const VehicleState> states, const World& world) {
  if (states.size() > size_of(state_))
    abort_with("Fleet::update", "the span's size is", states.size(), "the fleet's is", size());
  return state_ ? state_->simd.update(*state_, time, states, world) : Deaths{};
}

void Fleet::spread_ticks(bool on) {
  if (state_) state_->spreads_ticks = on;
}

void Fleet::set_params(std::size_t vehicle, const VehicleParams& params) {
  check_vehicle("Fleet::set_params", vehicle, size_of(state_));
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
  check_vehicle("Fleet::clear", vehicle, size_of(state_));
  TickState& tick = state_->tick_states[group_of(vehicle)];
  state_->cursors[kCount][vehicle] = 0;
  for (Positions* each : tick.all_positions()) each->set(lane_of(vehicle), glm::vec3{kNoPosition});
}

void Fleet::reset(std::size_t vehicle) {
  check_vehicle("Fleet::reset", vehicle, size_of(state_));
  clear(vehicle);
  set_params(vehicle, {});
  state_->zero_timers(vehicle);
  state_->headings[vehicle] = VehicleState{}.forward;
}

void Fleet::shift_origin(glm::vec3 by) {
  if (!is_finite(by.x) || !is_finite(by.y) || !is_finite(by.z)) return;
  for (std::size_t vehicle = 0; vehicle < size(); ++vehicle) {
    TickState& tick = state_->tick_states[group_of(vehicle)];
    for (Positions* positions : tick.all_positions())
      positions->set(lane_of(vehicle), positions->get(lane_of(vehicle)) + by);
    const std::size_t axis = axis_stride(state_->tuning.capacity);
    for (std::size_t index = 0; index < state_->count(vehicle); ++index) {
      float* x = state_->ring(vehicle) + state_->slot_of(vehicle, index);
      x[0] += by.x;
      x[axis] += by.y;
      x[2 * axis] += by.z;
    }
  }
}

std::size_t Fleet::save(const Frame& frame) {
  check_frame("Fleet::save", frame, size_of(state_));
  return state_ ? state_->simd.save(*state_, frame) : 0;
}

std::span<const Causes> Fleet::check_deaths(const Frame& frame, float dt) {
  check_frame("Fleet::check_deaths", frame, size_of(state_));
  if (!state_) return {};
  // A NaN or an infinity would stay in a timer for as long as that runs.
  state_->simd.check_deaths(*state_, frame, state_->timer_step(dt >= 0 && is_finite(dt) ? dt : 0));
  return {state_->causes[0], state_->vehicles};
}

std::ptrdiff_t Fleet::search(std::size_t vehicle, const glm::vec3& death) const {
  check_vehicle("Fleet::find_respawn", vehicle, size_of(state_));
  return state_->simd.search(*state_, vehicle, death);
}

Respawn Fleet::respawn(std::size_t vehicle, const VehicleState& state) {
  check_vehicle("Fleet::respawn", vehicle, size_of(state_));
  return state_->respawn(vehicle, state, nullptr);
}

Respawn Fleet::respawn(std::size_t vehicle, const VehicleState& state, const World& world) {
  check_vehicle("Fleet::respawn", vehicle, size_of(state_));
  return state_->respawn(vehicle, state, &world);
}

glm::vec3 Fleet::heading(std::size_t vehicle) const {
  check_vehicle("Fleet::heading", vehicle, size_of(state_));
  return state_->headings[vehicle];
}

std::size_t Fleet::entry_count(std::size_t vehicle) const {
  check_vehicle("Fleet::entry_count", vehicle, size_of(state_));
  return state_->count(vehicle);
}

glm::vec3 Fleet::entry(std::size_t vehicle, std::size_t index) const {
  check_vehicle("Fleet::entry", vehicle, size_of(state_));
  if (const std::size_t count = state_->count(vehicle); index >= count)
    abort_with("Fleet::entry", "the index is", index, "it must be below", count);
  return state_->entry(vehicle, index);
}

}  // namespace respawn::fuel
