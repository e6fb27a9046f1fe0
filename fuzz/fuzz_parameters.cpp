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

// An input with a directive starts cpp, which takes as long as a hundred others. So 31 of 32
// mutated inputs have their directives blanked.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  size = LLVMFuzzerMutate(data, size, most);
  if (seed % 32 == 0) return size;
  std::uint8_t* const end = data + size;
  for (std::uint8_t* at = std::find(data, end, '#'); at != end; at = std::find(at, end, '#'))
    std::fill(at, std::find(at, end, '\n'), ' ');
  return size;
}
