// Claim: core gives the model's bits on every instruction set.
#include "fuzz/support.h"
#include "harness/check/equivalence.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace harness;
  Dice dice({data, size});
  if (const auto difference = first_difference(draw_trial(dice)))
    fuzz::fail("bits\n" + *difference);
  return 0;
}
