// Claim: the Warfare reader refuses a file, or gives situations that both rule sets decide.
#include "fuzz/support.h"
#include "harness/warfare/invariants.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace warfare;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    read_cases(lines, {}, [](const std::string& name, const Situation& situation) {
      explain(decide(situation, kOriginal));
      fuzz::require(judge(decide(situation, kFixed)).broken().none(), "fixed fails on " + name);
    });
  });
  return 0;
}
