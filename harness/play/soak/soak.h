#pragma once
#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/search/system.h"
#include "harness/io/json.h"
#include "harness/play/soak/roads.h"
#include "harness/play/soak/tally.h"

namespace respawn::fuel {

struct SoakOptions {
  std::size_t vehicles = 8;
  double hours = 24;
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  bool sketch = false;
  Overrides set;
  Rules games;  ///< `fixed`, without those.
};

struct SoakResult {
  std::string name;
  Tally tally;
};

struct SoakReport {
  SoakOptions options;
  std::string simd;
  Rounding rounding;
  double road_metres;
  std::vector<SoakResult> results;

  std::string text() const;
  std::vector<std::string> warnings() const;
  Json json() const;
  void add_to(Page& page) const;
};

/// Drives the fleet under each of kRuleSets with the system's thresholds, `fixed` on core's fleet
/// kernels. A candidate then makes the same journeys. After Ctrl-C it returns what it has.
SoakReport soak(const FuelSystem& system, const RoadMap& map, const SoakOptions& options);

}  // namespace respawn::fuel
