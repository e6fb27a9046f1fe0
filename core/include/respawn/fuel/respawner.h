#pragma once
#include <optional>

#include "respawn/fuel/fleet.h"
#include "respawn/fuel/save_clock.h"

namespace respawn::fuel {

/// All the rules for one vehicle, in one call a frame: a Fleet of one.
class Respawner {
 public:
  struct Death {
    Causes causes = 0;
    Respawn respawn;
  };

  /// Throws std::invalid_argument for an impossible tuning.
  explicit Respawner(const VehicleParams& params = {}, const Tuning& tuning = {})
      : fleet_(1, tuning) {
    set_params(params);
  }

  /// As Fleet::update(). On a death, the game moves the vehicle to the position returned.
  [[nodiscard]] std::optional<Death> update(double time, const VehicleState& state,
                                            const World& world) {
    const std::span<const Fleet::Death> deaths = fleet_.update(time, {&state, 1}, world);
    if (deaths.empty()) return std::nullopt;
    return Death{deaths[0].causes, deaths[0].respawn};
  }

  /// Which way to face the vehicle after its latest death; see Fleet::heading().
  [[nodiscard]] glm::vec3 heading() const { return fleet_.heading(0); }

  /// A hub, a helipad or a mission. Call it before that frame's update().
  void clear() { fleet_.clear(0); }

  /// For a game that moves its origin; see Fleet::shift_origin().
  void shift_origin(glm::vec3 by) { fleet_.shift_origin(by); }

  /// After the player changes vehicle.
  void set_params(const VehicleParams& params) { fleet_.set_params(0, params); }

 private:
  Fleet fleet_;
};

}  // namespace respawn::fuel
