// Claim: the vehicle table's reader refuses a file, or gives numbers.
#include "fuzz/support.h"
#include "harness/play/trace/trace.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    fuzz::require(!std::isnan(read_vehicle(lines, "bike").max_sideways_speed),
                  "a parameter is NaN");
  });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  return respawn::fuzz::mutate_lines(data, size, most, seed, 64);
}
