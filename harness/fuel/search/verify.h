#pragma once
#include "harness/fuel/search/directed.h"
#include "harness/fuel/search/system.h"

namespace respawn::fuel {

struct VerifyOptions {
  std::uint64_t seed = 1;
  bool thorough = false;
  /// The subject comes in the first. Of a rule set, only their roundings count.
  std::vector<Build> builds;
  InvariantSet required =
      required_invariants();  ///< Once one is broken, the slow stages are spared.
};

/// The counts are summed over every scenario and build.
struct Verified : Outcome {
  std::vector<std::string> builds;       ///< That were tried.
  std::vector<std::string> not_offered;  ///< By the compiler.
  bool aged = false;                     ///< It came through the whole horizon.
  bool spared_a_full_list = false;  ///< It shifts so much that the longest drive stayed under full.
};

/// Searches in stages: short cases, the same in a candidate's other builds, and then old age.
Verified verify(const FuelSystem& system, const VerifyOptions& options,
                const std::function<void(double share_done)>& on_progress);

}  // namespace respawn::fuel
