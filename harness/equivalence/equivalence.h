// The claim that core gives the model's bits, on every instruction set of this machine.
#pragma once
#include <functional>
#include <optional>
#include <string>

#include "harness/engine/dice.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

/// A fleet whose vehicles all play one scenario, each from another frame of it.
struct FleetTrial {
  Scenario scenario;
  Tuning tuning;
  std::size_t vehicles = 1;
  std::vector<VehicleParams> params{{}};  ///< Dealt out to the vehicles in turn.
  Rounding rounding = Rounding::kNearest;
};

/// Any bytes give a trial: any capacity from 1, and fleets that end in every tail length.
FleetTrial draw_trial(Dice& dice);

/// The first difference, in words. To see that one would show, `alter_model` changes the model's
/// rules.
std::optional<std::string> first_difference(FleetTrial trial,
                                            const std::function<void(Rules&)>& alter_model = {});

/// A list of seeded entries that all lie close together, so that searches are long.
struct SearchTrial {
  std::uint32_t capacity = 1;
  std::size_t saves = 1;
  std::size_t first_searched = 0;  ///< Each save from this one on is followed by searches.
  std::uint64_t seed = 1;
};

std::optional<std::string> first_difference(const SearchTrial& trial);

}  // namespace respawn::fuel
