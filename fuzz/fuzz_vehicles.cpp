// Claim: the vehicle table's reader refuses a file, or gives numbers.
#include "fuzz/support.h"
#include "harness/fuel/trace/trace.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    fuzz::require(!std::isnan(read_vehicle(lines, "bike").max_sideways_speed),
                  "a parameter is NaN");
  });
  return 0;
}
