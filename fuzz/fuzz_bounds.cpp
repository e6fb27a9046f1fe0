// Claim: no position, non-finite number or fleet size makes a read or write leave its array.
#include "fuzz/support.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  Dice dice({data, size});
  if (dice.one_in(2) && fuzz::subject_is_core()) {
    fuzz::run_raw_frames(dice);
  } else {
    fuzz::judge(draw_scenario(dice, {.frames = 40'000, .long_odds = 256, .wild_odds = 8}, {}),
                "in-bounds,finite");
  }
  return 0;
}
