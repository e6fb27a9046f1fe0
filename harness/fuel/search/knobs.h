#pragma once
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

/// A scenario that ends at a moment of interest, with the vehicle's state in that moment.
struct Approach {
  /// With `apart`, the last second is a step of its own, which can change without what led to it.
  Approach(Scenario whole, double time, bool apart);

  Scenario scenario;
  VehicleState state;
};

/// One number by which that moment can be changed smoothly.
struct Knob {
  double scale;  ///< Of a first try.
  double reach;  ///< The most that it turns, either way.
  void (*turn)(Approach&, float amount);
};

std::span<const Knob> knobs();

}  // namespace respawn::fuel
