#pragma once
#include <string>

#include "harness/fuel/model/rounding.h"
#include "harness/isolate/compiler.h"

namespace respawn::fuel {

/// How a candidate is compiled, and the arithmetic that it runs in.
struct Build {
  Compilation compilation = Compilation::kSanitised;
  Rounding rounding = Rounding::kNearest;

  std::string name() const {
    return std::string(kCompilations[compilation]) + (rounding == Rounding::kDown ? "-down" : "");
  }

  std::string description() const {
    const std::string flags = compilation == Compilation::kSanitised ? "ASan and UBSan"
                              : compilation == Compilation::kX87     ? "-O2 -DNDEBUG, at 53 bits"
                                                                     : "-O2 -DNDEBUG";
    return rounding == Rounding::kDown ? flags + ", rounding down" : flags;
  }
};

/// Plainest first, so that a finding names the plainest build that has it.
inline constexpr std::array<Build, 5> kBuilds{{{Compilation::kSanitised, Rounding::kNearest},
                                               {Compilation::kOptimised, Rounding::kNearest},
                                               {Compilation::kSanitised, Rounding::kDown},
                                               {Compilation::kOptimised, Rounding::kDown},
                                               {Compilation::kX87, Rounding::kDown}}};

/// Those of one arithmetic, or of all. The sanitizers need to run in only one.
inline std::vector<Build> builds_in(std::optional<Rounding> only) {
  std::vector<Build> builds;
  for (const Build& build : kBuilds) {
    const bool repeats = build.compilation == Compilation::kSanitised && !builds.empty();
    if (only.value_or(build.rounding) == build.rounding && !repeats) builds.push_back(build);
  }
  return builds;
}

}  // namespace respawn::fuel
