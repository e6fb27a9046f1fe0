// Claim: the Parameters.hpp reader refuses a file, or gives settings within their ranges.
#include "fuzz/support.h"
#include "harness/warfare/parameters.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    const warfare::Parameters settings = warfare::read_parameters(lines).values;
    for (const warfare::ParameterInfo& info : warfare::kParameters) {
      fuzz::require(!info.refusal(settings.*info.member), "a setting is out of range");
    }
  });
  return 0;
}
