// Claim: the Warfare reader refuses a file, or gives situations that both rule sets decide.
#include "fuzz/support.h"
#include "harness/warfare/decision.h"
#include "harness/warfare/invariants.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace harness;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    warfare::read_cases(
        lines, {}, [](const std::string& name, const warfare::Situation& situation) {
          fuzz::require(!explain(situation, warfare::kOriginal).empty(), "no decision for " + name);
          fuzz::require(broken_invariants(situation, warfare::kFixed).empty(),
                        "fixed fails on " + name);
        });
  });
  return 0;
}
