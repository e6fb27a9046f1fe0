// What the targets that judge scenarios run them on.
//   RESPAWNLAB_SUBJECT     core (the default), a rule set or a defect
//   RESPAWNLAB_INVARIANTS  a,b: what counts as a finding
#pragma once
#include "fuzz/support.h"
#include "harness/fuel/oracle/run.h"

namespace respawn::fuzz {

bool subject_is_core();

/// Fails, printing a scenario that `respawnlab replay` runs, if the subject breaks one of the named
/// invariants. With no names, all count.
fuel::Outcome judge(const fuel::Scenario& scenario, std::string_view names = {});

}  // namespace respawn::fuzz
