// Claim: no Warfare situation or timeline breaks an invariant under the fixed rules, and none
// crashes the original ones.
#include "fuzz/support.h"
#include "harness/engine/search.h"
#include "harness/warfare/system.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace warfare;
  const WarfareSystem fixed{kFixed};
  const auto drawn = [&] {
    Dice dice({data, size});
    return draw_situation(dice);
  };
  fuzz::show([&] { return fixed.text(drawn()); });
  const Situation situation = parse_situation(drawn());
  to_json(decide(situation, kOriginal));
  const Verdicts verdicts = judge(decide(situation, kFixed));
  for (const std::size_t row : rows_in(verdicts.broken())) {
    fuzz::fail(fixed.invariants()[row], shrink(fixed, drawn(), verdicts, row));
  }
  return 0;
}
