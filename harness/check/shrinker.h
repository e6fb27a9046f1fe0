#pragma once
#include <functional>

#include "harness/scenario/scenario.h"

namespace respawn::harness {

/// The smallest and roundest scenario found for which `fails` still holds, in at most `attempts`
/// calls of it. `fails(scenario)` must hold.
Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& fails,
                std::size_t attempts);

}  // namespace respawn::harness
