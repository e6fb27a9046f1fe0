#include "respawn/fuel/fleet.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "state.h"

namespace respawn::fuel {

using namespace detail;

namespace {

constexpr std::uint32_t kMaxCapacity = 1U << 20U;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

const Tuning& checked(const Tuning& tuning) {
  if (tuning.capacity < 1 || tuning.capacity > kMaxCapacity) {
    throw std::invalid_argument("Tuning::capacity must be from 1 to 1048576");
  }
  for (const float distance :
       {tuning.travel_gate, tuning.epsilon, tuning.spacing, tuning.near_ahead, tuning.far_ahead,
        tuning.own_spot, tuning.clear_distance, tuning.search_radius, tuning.area_extent}) {
    if (!std::isfinite(distance) || distance < 0) {
      throw std::invalid_argument("Tuning's distances must be finite and not negative");
    }
  }
  return tuning;
}

// "More than x" is "at least the next float", so one comparison serves with and without an epsilon.
float squared_spacing(const Tuning& tuning) {
  const float spacing = tuning.spacing + tuning.epsilon;
  return tuning.epsilon > 0 ? std::nextafter(spacing * spacing, kInfinity) : spacing * spacing;
}

bool is_unsafe(const VehicleState& state, float extent) {
  const glm::vec3 at = state.position;
  const bool in_area = std::abs(at.x) <= extent && std::abs(at.z) <= extent && !std::isnan(at.y);
  return !in_area || state.underwater > 0;
}

}  // namespace

FleetState::FleetState(std::size_t size, const Tuning& thresholds, std::string_view simd_name)
    : simd(find_instruction_set(simd_name)),
      tuning(checked(thresholds)),
      vehicles(checked_fleet_size(size)),
      ring_stride(3 * std::size_t{tuning.capacity} + kMaxLanes),
      search_radius_squared(tuning.search_radius * tuning.search_radius),
      least_spacing_squared(squared_spacing(tuning)),
      rings(1, vehicles * ring_stride),
      cursors(kRingColumns, vehicles),
      numbers(kStateColumns, vehicles),
      bits(kBitsColumns, vehicles) {}

Fleet::Fleet(std::size_t vehicles, const Tuning& tuning, std::string_view simd)
    : state_(std::make_unique<FleetState>(vehicles, tuning, simd)) {
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) {
    set_params(vehicle, {});
    clear(vehicle);
  }
}

Fleet::Fleet(Fleet&&) noexcept = default;
Fleet& Fleet::operator=(Fleet&&) noexcept = default;
Fleet::~Fleet() = default;

std::size_t Fleet::size() const { return state_->vehicles; }

std::string_view Fleet::instruction_set() const { return state_->simd.name; }

void Fleet::set_params(std::size_t vehicle, const VehicleParams& params) {
  assert(vehicle < size());
  Columns<float>& numbers = state_->numbers;
  numbers[kMaxSidewaysSpeed][vehicle] = params.max_sideways_speed;
  numbers[kMinUprightness][vehicle] = params.min_uprightness;
  // A vehicle that was never in the air does not land.
  const float air_time = std::max(params.landing_air_time, 0.0f);
  numbers[kLandingAirTime][vehicle] = air_time;
  state_->least_landing_air_time = std::min(state_->least_landing_air_time, air_time);
  numbers[kMaxLandingPitch][vehicle] = params.max_landing_pitch;
  numbers[kMaxLandingRoll][vehicle] = params.max_landing_roll;
  state_->bits[kTraits][vehicle] = params.drives_on_water ? 1 : 0;
}

void Fleet::clear(std::size_t vehicle) {
  assert(vehicle < size());
  state_->cursors[kCount][vehicle] = 0;
  for (const StateColumn place : {kNewestX, kLastSavedX, kLastGoodX}) {
    set_vec3(state_->numbers, place, vehicle, glm::vec3{kNowhere});
  }
}

std::size_t Fleet::save(const Frame& frame) {
  assert(frame.size() == size());
  return state_->simd.kernels.save(*state_, frame);
}

std::span<const Causes> Fleet::check_deaths(const Frame& frame, float dt) {
  assert(frame.size() == size());
  state_->simd.kernels.check_deaths(*state_, frame, dt);
  return {state_->bits[kCauses], size()};
}

std::ptrdiff_t Fleet::search(std::size_t vehicle, const glm::vec3& death) const {
  assert(vehicle < size());
  return state_->simd.kernels.search(*state_, vehicle, death);
}

Respawn Fleet::respawn(std::size_t vehicle, const VehicleState& state) {
  const std::optional<std::size_t> index = find_respawn(vehicle, state.position);
  Columns<float>& numbers = state_->numbers;
  for (const StateColumn timer : {kSideTime, kCloseTime, kAirTime}) numbers[timer][vehicle] = 0;
  set_vec3(numbers, kLastSavedX, vehicle, glm::vec3{kNowhere});

  if (index) {
    const glm::vec3 position = entry(vehicle, *index);
    const glm::vec3 newest = *index > 0 ? entry(vehicle, *index - 1) : glm::vec3{kNowhere};
    set_vec3(numbers, kNewestX, vehicle, newest);
    const auto kept = static_cast<std::int32_t>(*index);
    std::int32_t& head = state_->cursors[kHead][vehicle];
    std::int32_t& count = state_->cursors[kCount][vehicle];
    head = (head + count - kept) % static_cast<std::int32_t>(state_->tuning.capacity);
    count = kept;
    return {position, Respawn::Source::kList};
  }
  const glm::vec3 last_good = get_vec3(numbers, kLastGoodX, vehicle);
  if (is_unsafe(state, state_->tuning.area_extent) && !std::isnan(last_good.x)) {
    return {last_good, Respawn::Source::kLastGood};
  }
  return {state.position, Respawn::Source::kDeathPosition};
}

std::size_t Fleet::entry_count(std::size_t vehicle) const {
  assert(vehicle < size());
  return static_cast<std::size_t>(state_->cursors[kCount][vehicle]);
}

glm::vec3 Fleet::entry(std::size_t vehicle, std::size_t index) const {
  assert(index < entry_count(vehicle));
  const std::size_t capacity = state_->tuning.capacity;
  const auto head = static_cast<std::size_t>(state_->cursors[kHead][vehicle]);
  const std::size_t slot = head + entry_count(vehicle) - 1 - index;
  const float* x = state_->ring(vehicle) + (slot < capacity ? slot : slot - capacity);
  return {x[0], x[capacity], x[2 * capacity]};
}

}  // namespace respawn::fuel
