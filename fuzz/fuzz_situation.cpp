// Claim: the Warfare reader refuses a file, or gives situations that both rule sets decide.
#include "fuzz/support.h"
#include "harness/warfare/decision.h"
#include "harness/warfare/system.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace warfare;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    read_cases(lines, {}, [](const Case& read) {
      const Decision original = decide(read.situation, kOriginal);
      explain(original, [](std::string_view /*text*/) {});
      if (read.expect != nullptr) differences(*read.expect, to_json(original));
      fuzz::require(judge(decide(read.situation, kFixed)).broken().none(),
                    "fixed fails on " + read.name);
    });
  });
  return 0;
}
