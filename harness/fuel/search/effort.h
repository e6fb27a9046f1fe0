#pragma once
#include "harness/fuel/search/verify.h"
#include "harness/report/verdicts.h"

namespace respawn::fuel {

/// Says what the search tried and, of a candidate, what it did not: builds, age and lines of code.
void add_effort(SubjectReport& report, const FuelSystem& system, const Verified& found);

}  // namespace respawn::fuel
