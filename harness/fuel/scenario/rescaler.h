#pragma once
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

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
