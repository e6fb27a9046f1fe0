// The fixed rules as a good gameplay programmer writes them: structs, glm and early exits.
#pragma once
#include <cstddef>
#include <span>

#include "respawn/fuel/fleet.h"

namespace respawn::bench {

/// The world's answers for one tick, gathered beforehand, as they are for core.
struct Survey {
  bool here_blocked = false;
  bool near_blocked = false;
  bool far_blocked = false;
  float near_ground_y = 0;
  float far_ground_y = 0;
};

struct TickInput {
  fuel::VehicleState state;
  Survey survey;
};

struct DeathState {
  fuel::VehicleParams params;
  float side_time = 0;
  float close_time = 0;
  float air_time = 0;
};

struct Entry {
  glm::vec3 position{0};
  std::uint32_t heading = 0;  ///< Ten bits a coordinate, as in core.
};

/// A ring whose capacity is a power of two.
struct RespawnList {
  Entry* entries = nullptr;
  unsigned mask = 0;  ///< The capacity less one, so that `& mask` wraps an index.
  unsigned end = 0;   ///< One past the newest entry, before it is wrapped.
  unsigned count = 0;
  glm::vec3 newest{0};
  glm::vec3 last_saved_from{0};
  Entry last_good;
  glm::vec3 last_respawn{0};
  bool has_last_saved = false;
  bool has_last_good = false;
  bool has_last_respawn = false;
};

/// What a game keeps for its whole frame.
struct Game {
  DeathState* death_states = nullptr;
  RespawnList* lists = nullptr;
  fuel::Fleet::Death* deaths = nullptr;
  glm::vec3* headings = nullptr;
  float last_step = 0.25f;
  double previous_time = 0;
  double next_tick = 0;
  std::size_t ticks_spread = 0;  ///< So far, of all vehicles.
};

struct Baseline {
  std::span<const fuel::Fleet::Death> (*update)(Game& game, double time,
                                                std::span<const fuel::VehicleState> states,
                                                const fuel::World& world);
  decltype(update) update_one;
  decltype(update) update_spread;  ///< Vehicle v of n ticks v / n of a second after vehicle 0.
  /// The index from the oldest entry, or -1.
  std::ptrdiff_t (*search)(const RespawnList& list, const glm::vec3& death);
  void (*check_deaths)(std::span<const fuel::VehicleState> states,
                       std::span<DeathState> death_states, float dt,
                       std::span<fuel::Causes> causes);
  std::size_t (*save)(std::span<const TickInput> inputs, std::span<RespawnList> lists);
};

/// Empty lists with their storage.
struct RespawnLists {
  /// Unused entries between two lists. As in core, they spread the lists over the cache's sets.
  static constexpr std::uint32_t kGap = 5;

  RespawnLists(std::size_t count, std::uint32_t capacity) : storage(count * (capacity + kGap)) {
    for (std::size_t i = 0; i < count; ++i)
      lists.push_back({&storage[i * (capacity + kGap)], capacity - 1});
  }

  std::vector<Entry> storage;
  std::vector<RespawnList> lists;
};

namespace scalar {
extern const Baseline kBaseline;
}
namespace native {
extern const Baseline kBaseline;
}

}  // namespace respawn::bench
