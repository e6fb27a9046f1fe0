// Claim: no run, however long, overflows the list.
#include "fuzz/support.h"
#include "harness/scenario/generator.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace harness;
  Dice dice({data, size});
  fuzz::judge(draw_scenario(dice, kLongRuns), {Invariant::kInBounds});
  return 0;
}
