#pragma once
#include <respawn/fuel/fleet.h>

#include <deque>
#include <functional>

#include "driver.h"

namespace race {

inline constexpr std::size_t kCarCount = 8;

/// What core was given in one frame, and what it answered. No car has been moved yet.
struct RaceFrame {
  double time;
  bool restarted;
  std::span<const fuel::VehicleState> states;
  const RayWorld& world;
  std::span<const fuel::Fleet::Death> deaths;
};

/// The game loop.
class Race {
 public:
  explicit Race(std::uint32_t seed);

  /// Plays 1/60 s.
  void step(const std::function<void(const RaceFrame&)>& watch);

  int pauses = 0;
  int restarts = 0;
  int bad_placements = 0;  ///< Respawns in water, in the air, or inside a wall or another car.

 private:
  void start_level();
  void respawn(std::span<const fuel::Fleet::Death> deaths);

  Physics physics_;
  Level level_{physics_.world};
  std::deque<Car> cars_;
  std::vector<Driver> drivers_;
  std::vector<fuel::VehicleState> states_{kCarCount};
  RayWorld world_{physics_.world, states_};
  fuel::Fleet fleet_{kCarCount};
  std::mt19937 random_;
  double time_ = 0;  // the level's clock, which goes on during a pause
  int level_steps_ = 0;
};

}  // namespace race
