// Claim: no scenario breaks an invariant.
#include "fuzz/support.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  Dice dice({data, size});
  fuzz::judge(draw_scenario(dice, {.frames = 40'000, .long_odds = 256, .wild_odds = 32}, {}));
  return 0;
}
