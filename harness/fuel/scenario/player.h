#pragma once
#include <functional>
#include <span>

#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

inline constexpr double kGravity = 9.81;  ///< For the jumps of scenarios and journeys.

/// One frame of one vehicle, from a scenario, a trace or a journey.
struct FrameInput {
  double time = 0;
  float dt = 0;
  VehicleState vehicle;
  bool clears = false;              ///< A hub, a helipad or a mission.
  bool ignores_death = false;       ///< The death rules run, but whatever they find does not count.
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

  // Round the frames of an unwatched repeat. They nest.
  virtual void stop_watching() {}
  virtual void resume_watching() {}
  /// A shortcut for such a repeat, whose passes all have the same frames: `play_pass` plays one,
  /// and the sink makes its calls again for the others. Returns how many passes that came to.
  virtual std::uint32_t repeat_calls(std::uint32_t /*passes*/, double /*seconds_a_pass*/,
                                     const std::function<void()>& /*play_pass*/) {
    return 0;
  }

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
  /// A box in which the world and the area are just as at that place.
  Region alike_around(vec3 at, const Tuning& tuning) const;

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

using PlayMore = std::function<void(std::span<const Step>)>;

/// Plays every frame, or until the sink has ended. A respawn moves the vehicle. `then` may go on
/// from there with more steps, and may add regions to the scenario for them.
void play(const Scenario& scenario, FrameSink& sink,
          const std::function<void(const PlayMore&)>& then = {});

struct PlayedFrame {
  FrameInput input;
  ScenarioWorld world;
};

/// As they play when nothing respawns. They refer to the scenario's regions.
std::vector<PlayedFrame> all_frames(const Scenario& scenario);

}  // namespace respawn::fuel
