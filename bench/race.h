// A recorded race, as a game's physics would leave it from frame to frame.
#pragma once
#include <span>
#include <vector>

#include "respawn/fuel/tuning.h"
#include "respawn/fuel/vehicle.h"

namespace respawn::bench {

inline constexpr double kFramesASecond = 60;

struct Race {
  std::vector<fuel::VehicleParams> params;
  std::size_t frames = 0;
  std::vector<fuel::VehicleState> states;  ///< Frame after frame.

  [[nodiscard]] std::size_t vehicles() const { return params.size(); }
  [[nodiscard]] std::span<const fuel::VehicleState> frame(std::size_t number) const {
    return {&states[number * params.size()], params.size()};
  }
};

/// RidgedWorld with lakes and rocks. Its answers are cheap, so that the rules' own time shows.
const fuel::World& race_world();

/// A sixth are bikes. Vehicles spend a tenth of their time in jumps, and die about twice a minute.
Race record_race(std::size_t vehicles);

}  // namespace respawn::bench
