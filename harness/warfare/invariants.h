#pragma once
#include "harness/engine/verdict.h"
#include "harness/warfare/decision.h"

namespace respawn::warfare {

inline constexpr std::string_view kThreeway = "threeway";

/// An invariant that has the name of a defect is known to break with it.
struct Row : Invariant {
  /// Looks at the situation and the decision, never at the switches.
  CheckResult (*check)(const Decision&);
  /// Whether a lobby's settings let the defect show.
  bool (*in_reach)(const Parameters&) = [](const Parameters&) { return true; };
  /// What else it needs, which the shipped mission has switched off.
  std::string_view also_needs;

  bool breaks_with(Defects defects) const {
    const std::optional<Defect> defect = kDefects.find(name);
    return defect && defects.has(*defect);
  }
};

std::span<const Row> table();

Verdicts judge(const Decision& decision, InvariantSet judged = ~InvariantSet());

}  // namespace respawn::warfare
