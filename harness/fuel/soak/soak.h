#pragma once
#include "harness/fuel/soak/roads.h"
#include "harness/fuel/soak/tally.h"
#include "harness/io/json.h"

namespace respawn::fuel {

struct SoakOptions {
  std::size_t vehicles = 8;
  double hours = 24;
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  std::string simd;
  Rules rules;  ///< `fixed`, from which the other rule sets are made.
  bool sketch = false;
  std::function<void(double share_done)> on_progress;  ///< From any thread.
};

/// Drives the fleet under each of kRuleSets, `fixed` on core's fleet kernels. After Ctrl-C it
/// returns what it has.
std::vector<Tally> soak_rule_sets(const RoadMap& map, const SoakOptions& options);

/// The same journeys for one more subject, a vehicle at a time.
Tally soak_subject(Subject& subject, const RoadMap& map, const SoakOptions& options);

struct SoakResult {
  std::string name;
  Tally tally;
};

struct SoakReport {
  const SoakOptions& options;
  double road_metres;
  std::vector<SoakResult> results;

  std::string text() const;
  Json json() const;
  void add_to(Page& page) const;
};

}  // namespace respawn::fuel
