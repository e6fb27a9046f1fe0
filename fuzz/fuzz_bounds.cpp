// Claim: no position, non-finite number or fleet size makes a read or write leave its array.
#include "fuzz/raw_frames.h"
#include "fuzz/steps.h"
#include "fuzz/subject.h"

using namespace respawn;

const fuel::ScenarioMix kMix{.frames = 40'000, .long_odds = 256, .extreme_odds = 8};
const fuel::InputBudget fuzz::kInputBudget{.frames = 50, .long_frames = 0, .extreme_odds = 2};

/// Raw frames start with an odd byte, and have no steps: libFuzzer's own mutations suit them.
std::string fuzz::mutate(Bytes input, Bytes other) {
  const bool is_raw =
      !input.empty() && input[0] % 2 == 1 && !as_text(input).starts_with(fuel::kVersionLine);
  if (!subject_is_core() || is_raw == (random().one_in(8)))
    return to_text(mutate_steps(input, other, kMix));
  const std::size_t most = random().one_in(32) ? 1024 : 64;
  std::vector<std::uint8_t> bytes =
      is_raw ? std::vector(input.begin(), input.end()) : random().bytes(most);
  const std::size_t kept = std::min(bytes.size(), most);
  bytes.resize(most);
  bytes.resize(std::max<std::size_t>(1, LLVMFuzzerMutate(bytes.data(), kept, most)));
  bytes[0] |= 1U;
  return {bytes.begin(), bytes.end()};
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Dice dice({data, size});
  if (const auto written = fuel::scenario_written_in(as_text({data, size}))) {
    fuzz::judge(*written, "in-bounds,finite");
  } else if (dice.one_in(2) && fuzz::subject_is_core()) {
    fuzz::run_raw_frames(dice);
  } else {
    fuzz::judge(draw_scenario(dice, kMix, {}), "in-bounds,finite");
  }
  return 0;
}
