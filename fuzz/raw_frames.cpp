#include "fuzz/raw_frames.h"

#include <bit>
#include <stdexcept>

#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuzz {
namespace {

constexpr fuel::Region kLake{.high = {32, 32, 32}};

float any_float(Dice& dice) {
  if (dice.one_in(4)) return std::bit_cast<float>(dice.below(UINT32_MAX));
  return static_cast<float>(dice.below(256)) / 4;
}

/// Returns the vehicle that it changed.
std::size_t set_any_value(fuel::Frame& frame, Dice& dice) {
  const std::size_t vehicle = dice.below(static_cast<std::uint32_t>(frame.size()));
  const auto column = static_cast<fuel::Frame::Column>(dice.below(fuel::Frame::kFarGroundY + 1));
  frame.column(column)[vehicle] = any_float(dice);
  if (dice.one_in(4)) frame.flags()[vehicle] = static_cast<std::uint16_t>(dice.below(1U << 16U));
  return vehicle;
}

fuel::VehicleState state_of(const fuel::Frame& frame, std::size_t vehicle) {
  constexpr std::size_t kNumbers = fuel::Frame::kDamage + 1;
  struct {
    std::array<float, kNumbers> numbers;
    std::array<bool, 8> flags;
  } raw{};
  for (std::size_t i = 0; i < kNumbers; ++i)
    raw.numbers[i] = frame.column(static_cast<fuel::Frame::Column>(i))[vehicle];
  for (std::size_t i = 0; i < raw.flags.size(); ++i)
    raw.flags[i] = (unsigned{frame.flags()[vehicle]} >> i & 1U) != 0;
  return std::bit_cast<fuel::VehicleState>(raw);
}

/// The first `used` slots through `update`. It draws nothing, so stored inputs keep their meaning.
void update_some(fuel::Fleet& fleet, const fuel::Frame& frame, std::size_t used, double time) {
  // These are no Frame::Flags.
  enum : std::uint16_t {
    kBoat = 1U << 11U,
    kHazard = 1U << 12U,
    kSpread = 1U << 13U,
    kNewOrigin = 1U << 14U,
    kNewVehicle = 1U << 15U
  };
  const auto has = [&](unsigned flag) { return (frame.flags()[used - 1] & flag) != 0; };
  fleet.spread_ticks(has(kSpread));
  if (has(kNewVehicle)) fleet.reset(used - 1);
  if (has(kBoat)) fleet.set_params(used - 1, {.drives_on_water = true});
  if (has(kNewOrigin)) fleet.shift_origin(-state_of(frame, used - 1).position);
  const fuel::ScenarioWorld world({&kLake, has(kHazard) ? 1U : 0U}, 0);
  std::vector<fuel::VehicleState> states(used);
  for (std::size_t vehicle = 0; vehicle < used; ++vehicle)
    states[vehicle] = state_of(frame, vehicle);
  std::size_t next = 0;
  for (const fuel::Fleet::Death& death : fleet.update(time, states, world)) {
    require(death.vehicle >= next && death.vehicle < used, "a death is out of order or of range");
    next = death.vehicle + 1;
  }
}

void run_fleet(fuel::Fleet fleet, fuel::Fleet whole, std::size_t capacity, Dice& dice) {
  fuel::Frame frame(fleet.size());
  while (!dice.exhausted()) {
    const std::size_t changed = set_any_value(frame, dice);
    const float seconds = any_float(dice);
    update_some(whole, frame, changed + 1, seconds);
    fleet.save(frame);
    const std::span<const fuel::Causes> causes = fleet.check_deaths(frame, seconds);
    for (std::size_t vehicle = 0; vehicle < fleet.size(); ++vehicle) {
      require(std::max(fleet.entry_count(vehicle), whole.entry_count(vehicle)) <= capacity,
              "a list is longer than its capacity");
      if (causes[vehicle] == 0) continue;
      const glm::vec3 death{any_float(dice), 0, 0};
      const std::optional<std::size_t> index = fleet.find_respawn(vehicle, death);
      require(!index || *index < fleet.entry_count(vehicle),
              "the search names no entry of the list");
      if (vehicle % 2 == 0) {
        fleet.respawn(vehicle, {.position = death});
      } else {
        fleet.respawn(vehicle, {.position = death}, fuel::ScenarioWorld({&kLake, 1}, 0));
      }
    }
  }
}

void require_empty(fuel::Fleet& moved_from) {
  const fuel::Frame none(0);
  moved_from.spread_ticks(true);
  require(moved_from.size() == 0 && moved_from.instruction_set().empty() &&
              moved_from.save(none) == 0 && moved_from.check_deaths(none, 1).empty() &&
              moved_from.update(0, {}, fuel::RecordedWorld{}).empty(),
          "a moved-from fleet is not empty");
}

void run_unless_refused(std::size_t vehicles, const fuel::Tuning& tuning, std::string_view simd,
                        Dice dice) {
  std::optional<fuel::Fleet> fleet;
  try {
    fleet.emplace(vehicles, tuning, simd);
  } catch (const std::logic_error&) {
    return;
  }
  run_fleet(std::move(*fleet), fuel::Fleet(vehicles, tuning, simd), tuning.capacity, dice);
  require_empty(*fleet);
}

}  // namespace

void run_raw_frames(Dice& dice) {
  fuel::Tuning tuning;
  tuning.capacity = dice.one_in(32) ? UINT32_MAX : dice.below(70);
  for (float* distance :
       {&tuning.travel_gate, &tuning.epsilon, &tuning.spacing, &tuning.search_radius}) {
    if (dice.one_in(3)) *distance = any_float(dice);
  }
  const std::size_t vehicles = dice.one_in(32) ? SIZE_MAX : 1 + dice.below(70);
  std::vector<std::string_view> names = fuel::instruction_sets();
  names.emplace_back("none");
  // From the end, so that the same bytes mean the same on machines with fewer instruction sets.
  const std::string_view simd =
      names[names.size() - 1 - std::min<std::size_t>(dice.below(8), names.size() - 1)];
  run_unless_refused(vehicles, tuning, simd, dice);
  // In a run of their own, so that stored inputs keep their meaning in the first.
  if (!dice.one_in(4)) return;
  tuning.save_interval = any_float(dice);
  tuning.min_y = any_float(dice);
  run_unless_refused(vehicles, tuning, simd, dice);
}

}  // namespace respawn::fuzz
