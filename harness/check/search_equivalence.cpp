#include "harness/check/search_equivalence.h"

#include <fmt/format.h>

#include "harness/io/dice.h"
#include "harness/model/list_model.h"
#include "respawn/fuel/fleet.h"

namespace respawn::harness {

std::optional<std::string> first_difference(const SearchTrial& trial) {
  for (const std::string_view simd : fuel::instruction_sets()) {
    fuel::Fleet fleet(1, {.capacity = trial.capacity, .travel_gate = 0, .spacing = 0}, simd);
    fuel::Frame frame(1);
    frame.flags()[0] |= fuel::Frame::kNearBlocked | fuel::Frame::kFarBlocked;
    std::deque<vec3> entries;
    Random random(trial.seed);
    // Whole metres on a small grid make ties, and distances of exactly 100.
    const auto on_grid = [&] { return vec3{random.below(9), 0, random.below(9)} * 5.0f; };
    for (std::size_t save = 0; save < trial.saves; ++save) {
      // A rare outlier is the only farthest entry, or a stop deep in the list.
      const float outlier = random.below(700) == 0 ? 45.0f : 0.0f;
      entries.push_back(on_grid() + vec3(outlier, 0, 0));
      if (entries.size() > trial.capacity) entries.pop_front();
      frame.set(0, {.position = entries.back()});
      fleet.save(frame);
      if (save < trial.first_searched) continue;
      for (const float away : {0.0f, 45.0f, 55.0f, 60.0f, 70.0f, 100.0f, NAN}) {
        const vec3 death = on_grid() - vec3(away, 0, 0);
        if (fleet.find_respawn(0, death) == find_respawn(entries, death)) continue;
        return fmt::format("{} differs from the model in a search: capacity {}, save {}, seed {}",
                           simd, trial.capacity, save, trial.seed);
      }
    }
  }
  return std::nullopt;
}

}  // namespace respawn::harness
