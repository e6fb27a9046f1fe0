// Claim: no Warfare situation or timeline breaks an invariant under the fixed rules.
#include "fuzz/support.h"
#include "harness/warfare/decision.h"
#include "harness/warfare/generator.h"
#include "harness/warfare/invariants.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace harness;
  Dice dice({data, size});
  const Json drawn = warfare::draw_situation(dice);
  fuzz::show([&] { return dump(drawn); });
  const warfare::Situation situation = warfare::parse_situation(drawn);
  if (!broken_invariants(situation, warfare::kFixed).empty())
    fuzz::fail("on fixed\n" + dump(drawn));
  fuzz::require(decide(situation, warfare::kOriginal).is_object(), "no decision");
  return 0;
}
