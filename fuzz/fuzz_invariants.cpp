// Claim: no scenario breaks an invariant.
#include "fuzz/steps.h"
#include "fuzz/subject.h"

using namespace respawn;

const fuel::InputBudget fuzz::kInputBudget{.frames = 50, .long_frames = 0, .extreme_odds = 16};

std::string fuzz::mutate(Bytes input, Bytes other) {
  return to_text(mutate_steps(input, other, fuel::kReleasedMix));
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::judge(decode(as_text({data, size}), fuel::kReleasedMix));
  return 0;
}
