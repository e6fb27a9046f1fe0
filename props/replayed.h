#pragma once
#include "harness/fuel/oracle/run.h"

namespace respawn::fuel {

/// What a scenario did to a subject.
struct Replayed {
  Replayed(Subject& subject, const Scenario& scenario) {
    const auto note = [&](const FrameResult& frame) {
      if (!frame.respawn) return;
      deaths.push_back(frame.death);
      respawns.push_back(*frame.respawn);
    };
    outcome = run(subject, scenario, {.on_frame = note});
    for (std::size_t i = 0; i < subject.size(); ++i) entries.push_back(subject.at(i));
  }

  std::vector<Death> deaths;
  std::vector<Respawn> respawns;
  std::vector<vec3> entries;
  Outcome outcome;
};

inline InvariantSet named(std::string_view names) {
  return parse_invariants(names, invariants(), "a test");
}

/// What is broken of `judged`, in words; empty if nothing is.
inline std::string breaks(const Outcome& outcome, InvariantSet judged = ~InvariantSet()) {
  std::string text;
  for (const std::size_t row : rows_in(outcome.broken() & judged)) {
    const Finding& finding = outcome.finding(row);
    text += fmt::format("{} at {} s: expected {}; {}\n", kInvariantTable[row].name,
                        finding.time.value_or(0), finding.expected, finding.happened);
  }
  return text;
}

}  // namespace respawn::fuel
