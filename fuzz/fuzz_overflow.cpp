// Claim: no run, however long, overflows the list.
#include "fuzz/support.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  Dice dice({data, size});
  fuzz::judge(draw_scenario(dice, {.frames = 140'000, .long_odds = 2, .wild_odds = 0}, {}),
              "in-bounds");
  return 0;
}
