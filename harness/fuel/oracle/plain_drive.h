// The invariants follow a user's numbers, so all of them hold for numbers under which nothing is
// ever saved or found. This is the claim about the numbers themselves.
#pragma once
#include "harness/engine/verdict.h"
#include "harness/fuel/model/rules.h"

namespace respawn::fuel {

/// The table of invariants, and `plain-drive` as its last row.
Invariants invariants_with_plain_drive();

/// On a straight drive over level ground the vehicle lives and goes on saving, and a reset at any
/// second of it finds an entry.
Ruling judge_plain_drive(const Rules& rules);

}  // namespace respawn::fuel
