#pragma once
#include <span>

#include "harness/scenario/moment.h"
#include "harness/scenario/scenario.h"

namespace respawn::harness {

/// A scenario's regions. Outside pits, the ground is level with the vehicle's wheels.
class ScenarioWorld final : public World {
 public:
  ScenarioWorld(std::span<const Region> regions, float ground)
      : regions_(regions), ground_(ground) {}

  [[nodiscard]] bool exists(vec3 at) const override;
  [[nodiscard]] bool is_water(vec3 at) const override { return water_depth(at) > 0; }
  [[nodiscard]] bool is_colliding(vec3 from, vec3 to) const override;
  [[nodiscard]] float ground_y(vec3 at) const override;
  [[nodiscard]] float water_depth(vec3 at) const;

 private:
  [[nodiscard]] const Region* find(Terrain terrain, vec3 at) const;

  std::span<const Region> regions_;
  float ground_;
};

/// Plays every frame, or until the audience has ended. A respawn moves the vehicle.
/// The world that the audience receives is a ScenarioWorld.
void play(const Scenario& scenario, Audience& audience);

}  // namespace respawn::harness
