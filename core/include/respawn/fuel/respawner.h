#pragma once
#include <optional>

#include "respawn/fuel/fleet.h"
#include "respawn/fuel/save_clock.h"

namespace respawn::fuel {

/// All the rules for one vehicle, in one call a frame: a Fleet of one with its Frame and clock.
class Respawner {
 public:
  struct Death {
    Causes causes = 0;
    Respawn respawn;
  };

  /// Throws std::invalid_argument for an impossible tuning.
  explicit Respawner(const VehicleParams& params = {}, const Tuning& tuning = {});

  /// Saves if a tick is due, then applies the death rules. `time` is in seconds, finite, and never
  /// decreases. On a death, the game moves the vehicle to the position returned. Does not allocate.
  [[nodiscard]] std::optional<Death> update(double time, const VehicleState& state,
                                            const World& world);

  /// A hub, a helipad or a mission. Call it before that frame's update().
  void clear() { fleet_.clear(0); }

  /// After the player changes vehicle.
  void set_params(const VehicleParams& params) { fleet_.set_params(0, params); }

 private:
  Tuning tuning_;
  Fleet fleet_;
  Frame frame_{1};
  SaveClock clock_;
  std::optional<double> previous_time_;
};

}  // namespace respawn::fuel
