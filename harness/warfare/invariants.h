#pragma once
#include "harness/warfare/situation.h"

namespace respawn::warfare {

/// Decides a situation under `defects`, and names the invariants that the decision breaks. The
/// invariants themselves look at the situation and the decision, never at the switches.
Defects broken_invariants(const Situation& situation, Defects defects);

}  // namespace respawn::warfare
