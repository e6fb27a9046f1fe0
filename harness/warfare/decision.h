#pragma once
#include "harness/warfare/situation.h"

namespace respawn::warfare {

/// What the rules decide, with the keys that a case's `expect` has.
Json decide(const Situation& situation, Defects defects);

/// The same for people, with why each object was listed or left out.
std::string explain(const Situation& situation, Defects defects);

}  // namespace respawn::warfare
