#pragma once
#include "harness/engine/verdict.h"
#include "harness/warfare/decision.h"

namespace respawn::warfare {

/// An invariant, which has the name of the one defect that breaks it.
struct Row {
  Defect defect;
  std::string_view claim;
  /// Looks at the situation and the decision, never at the switches.
  Ruling (*check)(const Decision&);
  /// Whether a lobby's settings let the defect show.
  bool (*in_reach)(const Parameters&) = [](const Parameters&) { return true; };
  /// What else it needs, which the shipped mission has switched off.
  std::string_view also_needs;
};

std::span<const Row> table();

Verdicts judge(const Decision& decision, InvariantSet judged = ~InvariantSet());

}  // namespace respawn::warfare
