// Changes to a whole scenario.
#pragma once
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

/// Visits the steps inside repeats too.
void for_each_step(auto& steps, const auto& visit) {
  for (auto& step : steps) {
    visit(step);
    for_each_step(step.body, visit);
  }
}

inline std::size_t steps_in(const std::vector<Step>& steps) {
  std::size_t count = 0;
  for_each_step(steps, [&](const Step&) { ++count; });
  return count;
}

/// Ends it with the frame at that time, or with the jump or the pass of a repeat that holds it.
void cut_after(Scenario& scenario, double time);

/// The same, with that pass written out, so that it ends within it.
void cut_unrolled(Scenario& scenario, double time);

/// Writes out where it starts and which way it faces, so that those can move too.
void state_first_pose(Scenario& scenario);

void translate(Scenario& scenario, vec3 offset);

/// About the vertical. Regions stay as they are, since they are boxes along the axes.
void turn(Scenario& scenario, vec3 pivot, double radians);

void repeat(std::vector<Step>& steps, std::uint32_t times);

/// A lap that saves once a tick, and stays on the map.
inline Step filling_lap(vec3 start, double saves, const Tuning& tuning) {
  const float stride = stride_of(tuning);
  return {Action::kLap, start,
          {},           1.1f * stride / tuning.save_interval,
          3 * stride,   saves * tuning.save_interval};
}

/// Shortens its longest holds and repeats, and then drops its last steps, until it is no more work.
void shorten(Scenario& scenario, double work);

/// Directed and random cases are written for a tick a second, on ground at y = 0. This carries them
/// over to rules with another save interval, or with a floor that is not below that ground.
class ScenarioRescaler {
 public:
  explicit ScenarioRescaler(const Rules& rules);

  /// The rules to write the cases for.
  const Rules& plain() const { return plain_; }

  /// With the same frames, each as far from the floor.
  Scenario operator()(Scenario scenario) const;

 private:
  Rules plain_;
  Rate ticks_;
  float lift_;
};

}  // namespace respawn::fuel
