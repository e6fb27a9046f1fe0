// Claim: the GeoJSON reader refuses a file, or gives roads that a vehicle can drive.
#include "fuzz/support.h"
#include "harness/fuel/model/list_model.h"
#include "harness/play/soak/journey.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace respawn;
  using namespace fuel;
  fuzz::read_or_refuse({data, size}, [](LineReader& lines) {
    const RoadMap map(place_roads({read_roads(lines)}, "", {}).roads);
    Journey journey(map, 1);
    for (int frame = 0; frame < 200; ++frame) {
      journey.advance();
      fuzz::require(is_finite(journey.input().vehicle), "a journey has a non-finite state");
    }
  });
  return 0;
}
