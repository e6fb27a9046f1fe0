#pragma once
#include <optional>
#include <string>

#include "harness/check/subjects.h"
#include "harness/io/dice.h"
#include "harness/model/rounding.h"
#include "harness/scenario/scenario.h"

namespace respawn::harness {

/// A fleet whose vehicles all play one scenario, each from another frame of it.
struct FleetTrial {
  Scenario scenario;
  Rules rules;
  std::size_t vehicles = 1;
  std::vector<VehicleParams> params{{}};  ///< Dealt out to the vehicles in turn.
  Rounding rounding = Rounding::kNearest;
};

/// Any bytes give a trial: any capacity from 1, and fleets that end in every tail length.
FleetTrial draw_trial(Dice& dice);

/// The first bit in which core, tuned to `core_rules`, differs from the model on any instruction
/// set of this machine, in words.
std::optional<std::string> first_difference(const FleetTrial& trial, const Rules& core_rules);

inline std::optional<std::string> first_difference(const FleetTrial& trial) {
  return first_difference(trial, trial.rules);
}

}  // namespace respawn::harness
