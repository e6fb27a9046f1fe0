// Claim: no run, however long, overflows the list.
#include "fuzz/steps.h"
#include "fuzz/subject.h"

using namespace respawn;

const fuel::ScenarioMix kMix{.frames = 140'000, .long_odds = 2, .extreme_odds = 0};
const fuel::InputBudget fuzz::kInputBudget{.frames = 40, .long_frames = 2000, .extreme_odds = 0};

std::string fuzz::mutate(Bytes input, Bytes other) {
  return to_text(mutate_steps(input, other, kMix));
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::observe(fuzz::judge(decode(as_text({data, size}), kMix), "in-bounds"));
  return 0;
}
