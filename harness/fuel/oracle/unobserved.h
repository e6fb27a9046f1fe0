#pragma once
#include "harness/fuel/oracle/run.h"

namespace respawn::fuel {

/// The invariants read a list after every call, and a game never does. This plays a short scenario
/// that `outcome` passed with no such look, and adds a finding if it then crashes or its respawns
/// differ.
void judge_unobserved(Subject& subject, const Scenario& scenario, Outcome& outcome);

}  // namespace respawn::fuel
