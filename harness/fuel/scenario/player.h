#pragma once
#include <span>

#include "harness/fuel/scenario/frame_input.h"

namespace respawn::fuel {

/// A scenario's regions at one moment. Outside pits, the ground is a plane under the vehicle's
/// wheels.
class ScenarioWorld : public World {
 public:
  ScenarioWorld(std::span<const Region> regions, float ground, double time = 0)
      : regions_(regions), ground_(ground), time_(time) {}

  bool exists(vec3 at) const override;
  bool is_water(vec3 at) const override { return water_depth(at) > 0; }
  bool is_colliding(vec3 from, vec3 to) const override;
  float ground_y(vec3 at) const override;
  float water_depth(vec3 at) const;
  float ground() const { return ground_; }
  const Region* find(Terrain terrain, vec3 at) const;

  struct Incline {
    vec3 through;
    vec3 normal;
  };
  std::optional<Incline> incline;  ///< Without one, the ground is level.

 private:
  std::span<const Region> regions_;
  float ground_;
  double time_;
};

/// The same with no region, which is where long runs spend their time.
class OpenGround final : public ScenarioWorld {
 public:
  explicit OpenGround(float ground) : ScenarioWorld({}, ground) {}

  bool exists(vec3 /*at*/) const override { return true; }
  bool is_water(vec3 /*at*/) const override { return false; }
  bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return false; }
  float ground_y(vec3 /*at*/) const override { return ground(); }
};

/// Whether a vehicle that goes straight from one frame to the next passes through the region,
/// though neither frame is in it.
bool lies_between(const Region& region, const FrameInput& before, const FrameInput& after);

/// Plays every frame, or until the sink has ended. A respawn moves the vehicle.
void play(const Scenario& scenario, FrameSink& sink);

struct PlayedFrame {
  FrameInput input;
  ScenarioWorld world;
};

/// As they play when nothing respawns. They refer to the scenario's regions.
std::vector<PlayedFrame> all_frames(const Scenario& scenario);

}  // namespace respawn::fuel
