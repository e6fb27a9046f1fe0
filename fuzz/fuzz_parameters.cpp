// Claim: the Parameters.hpp reader refuses a file, or takes some setting from it and the fallback
// for each of the others.
#include <algorithm>

#include "fuzz/support.h"
#include "harness/warfare/parameters.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using warfare::kParameters;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    const warfare::ParameterFile lobby = warfare::read_parameters(lines);
    fuzz::require(std::ranges::max(lobby.lines) > 0, "a file with no parameter is accepted");
    for (std::size_t i = 0; i < kParameters.size(); ++i) {
      const bool is_fallback = lobby.values.*kParameters[i].member == kParameters[i].fallback;
      fuzz::require(lobby.lines[i] > 0 || is_fallback, "a setting comes from nowhere");
    }
  });
  return 0;
}
