#pragma once
#include <stdexcept>

#include "harness/check/run.h"
#include "harness/check/subjects.h"

namespace respawn::props {

/// What a scenario did to a subject.
struct Replayed final : harness::Observer {
  Replayed(harness::Subject& subject, const harness::Scenario& scenario) {
    outcome = run(subject, scenario, {.observers = {this}});
    for (std::size_t i = 0; i < subject.size(); ++i) entries.push_back(subject.at(i));
  }

  void observe(const harness::Moment& /*moment*/, const fuel::World& /*world*/,
               const harness::FrameResult& result) override {
    if (!result.respawn) return;
    deaths.push_back(result.death);
    respawns.push_back(*result.respawn);
  }

  std::vector<harness::Death> deaths;
  std::vector<fuel::Respawn> respawns;
  std::vector<glm::vec3> entries;
  harness::Outcome outcome;
};

inline harness::Rules rules(std::string_view name) {
  if (const auto found = harness::rules_named(name)) return *found;
  throw std::invalid_argument("no such rules");
}

}  // namespace respawn::props
