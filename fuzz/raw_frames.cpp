#include <bit>
#include <stdexcept>

#include "fuzz/support.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuzz {
namespace {

float any_float(Dice& dice) {
  if (dice.one_in(4)) return std::bit_cast<float>(dice.below(UINT32_MAX));
  return static_cast<float>(dice.below(256)) / 4;
}

void scribble(fuel::Frame& frame, Dice& dice) {
  const std::size_t vehicle = dice.below(static_cast<std::uint32_t>(frame.size()));
  const auto column = static_cast<fuel::Frame::Column>(dice.below(fuel::Frame::kFarGroundY + 1));
  frame.column(column)[vehicle] = any_float(dice);
  if (dice.one_in(4)) frame.flags()[vehicle] = static_cast<std::uint16_t>(dice.below(1U << 16U));
}

void run_fleet(fuel::Fleet fleet, std::size_t capacity, Dice& dice) {
  fuel::Frame frame(fleet.size());
  while (!dice.exhausted()) {
    scribble(frame, dice);
    fleet.save(frame);
    const std::span<const fuel::Causes> causes = fleet.check_deaths(frame, any_float(dice));
    for (std::size_t vehicle = 0; vehicle < fleet.size(); ++vehicle) {
      require(fleet.entry_count(vehicle) <= capacity, "a list is longer than its capacity");
      if (causes[vehicle] == 0) continue;
      const glm::vec3 death{any_float(dice), 0, 0};
      const std::optional<std::size_t> index = fleet.find_respawn(vehicle, death);
      require(!index || *index < fleet.entry_count(vehicle),
              "the search names no entry of the list");
      fleet.respawn(vehicle, {.position = death});
    }
  }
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
  std::optional<fuel::Fleet> fleet;
  try {
    fleet.emplace(vehicles, tuning, simd);
  } catch (const std::logic_error&) {
    return;
  }
  run_fleet(std::move(*fleet), tuning.capacity, dice);
}

}  // namespace respawn::fuzz
