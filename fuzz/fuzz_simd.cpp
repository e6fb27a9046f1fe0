// Claim: core gives the model's bits on every instruction set.
#include "fuzz/support.h"
#include "harness/fuel/invariants/equivalence.h"
#include "harness/fuel/scenario/scenario_text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  Dice dice({data, size});
  const FleetTrial trial = draw_trial(dice);
  fuzz::show([&] { return to_text(trial.scenario); });
  if (const auto difference = first_difference(trial)) fuzz::fail("bits\n" + *difference);

  Dice again({data, size});
  SearchTrial search{1 + again.below(1200), 1 + again.below(1500)};
  search.first_searched = search.saves - 1;
  search.seed = again.below(256);
  if (const auto difference = first_difference(search)) fuzz::fail(*difference);
  return 0;
}
