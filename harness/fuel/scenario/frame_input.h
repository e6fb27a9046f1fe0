#pragma once
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

inline constexpr double kGravity = 9.81;  ///< For the jumps of scenarios and journeys.

/// One frame of one vehicle, from a scenario, a trace or a journey.
struct FrameInput {
  double time = 0;
  float dt = 0;
  VehicleState vehicle;
  bool clears = false;              ///< A hub, a helipad or a mission.
  bool spared = false;              ///< The death rules run, but whatever they find does not count.
  std::size_t line = 0;             ///< Of the step or the row in its file.
  bool world_changes = false;       ///< At some time, earlier or later.
  std::uint32_t world_version = 0;  ///< Another once a region has come or gone.
  bool open_ground = false;         ///< Its world is an OpenGround.
  bool recorded = false;            ///< Its world is a RecordedWorld.

  void set_event(Action event) {
    clears = fuel::clears(event);
    vehicle.reset = event == Action::kReset;
    vehicle.switching = event == Action::kSwitch;
    vehicle.destroy = event == Action::kDestroy;
  }
};

/// Whatever frames are played to.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  /// Returns where the vehicle reappears, if it respawned.
  virtual std::optional<vec3> play(const FrameInput& input, const World& world) = 0;

  /// Throw the list away and make a new one.
  virtual void restart() {}

  virtual bool ended() const { return false; }
};

/// A world known only by what one recorded frame says of it.
struct RecordedWorld final : World {
  vec3 position{0, 0, 0};
  float reach = 0;  ///< The frame speaks for the points of a tick, not for places farther away.
  float ground = 0;
  bool present = true;
  bool water = false;
  bool colliding = false;

  bool exists(vec3 /*at*/) const override { return present; }
  bool is_water(vec3 at) const override { return water && !(sed(at, position) > square(reach)); }
  bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return colliding; }
  float ground_y(vec3 /*at*/) const override { return ground; }
};

/// A recording knows the world only at the vehicle, so it has nothing to tell a respawn.
inline const World& world_at_respawn(const FrameInput& input, const World& world) {
  static const RecordedWorld no_hazards;
  return input.recorded ? no_hazards : world;
}

}  // namespace respawn::fuel
