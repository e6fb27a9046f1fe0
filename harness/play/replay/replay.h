#pragma once
#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/search/system.h"
#include "harness/play/trace/trace.h"

namespace respawn::fuel {

struct ReplayOptions {
  std::string file;
  TraceOptions trace;
  InvariantSet required;
  Overrides set;
  Rules baseline;  ///< The same rule set, or `fixed` for a candidate, without `set`.
  bool explain = false;
  bool json = false;
  std::string html;
};

/// Runs a user's scenario or trace, and prints its report. False if a required invariant broke.
bool replay(const FuelSystem& system, const ReplayOptions& options);

}  // namespace respawn::fuel
