#pragma once
#include <functional>
#include <string>

#include "harness/check/run.h"
#include "harness/scenario/roads.h"
#include "harness/soak/tally.h"

namespace respawn::harness {

struct SoakOptions {
  std::size_t vehicles = 8;
  double hours = 24;
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  std::string simd;
  std::function<void(double share_done)> on_progress;  ///< From any thread.
};

/// One a rule set, in the order of kRuleSets.
template <class T>
using PerRuleSet = std::array<T, kRuleSets.size()>;

/// Drives the fleet under each rule set, `fixed` on core's fleet kernels. The watchers, which may
/// be null, see the first vehicle. After Ctrl-C it returns what it has.
PerRuleSet<Tally> soak_rule_sets(const RoadMap& map, const SoakOptions& options,
                                 const PerRuleSet<Observer*>& watchers = {});

/// The same journeys for one more subject, a vehicle at a time.
Tally soak_subject(Subject& subject, const RoadMap& map, const SoakOptions& options,
                   Observer* watcher = nullptr);

}  // namespace respawn::harness
