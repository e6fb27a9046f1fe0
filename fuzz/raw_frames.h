#pragma once
#include "fuzz/support.h"

namespace respawn::fuzz {

/// Gives core a tuning and frames of arbitrary bits. It must refuse the tuning, or stay in bounds.
void run_raw_frames(Dice& dice);

}  // namespace respawn::fuzz
