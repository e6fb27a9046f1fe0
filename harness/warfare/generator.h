#pragma once
#include "harness/io/dice.h"
#include "harness/warfare/situation.h"

namespace respawn::warfare {

/// Any bytes give a valid situation of that kind, as JSON, crowded round the rules' thresholds.
Json draw_situation(harness::Dice& dice, Kind kind);
Json draw_situation(harness::Dice& dice);

}  // namespace respawn::warfare
