#pragma once
#include "harness/warfare/situation.h"

namespace respawn::warfare {

/// What the rules make of a situation. Its kind tells which parts are filled in.
struct Decision {
  const Situation& situation;
  const World& world = situation.world;
  SpawnList spawns;                  ///< Of a player.
  std::vector<Outcome> outcomes;     ///< At each of those.
  std::optional<MenuDecision> menu;  ///< Also of a countdown.
  std::optional<AiDecision> ai;
  std::optional<KillDecision> kill;
  std::optional<Placement> placement;
  std::optional<TimelineDecision> timeline;
};

/// The decision refers to `situation`.
Decision decide(const Situation& situation, Defects defects);

/// With the keys that a case's `expect` has.
Json to_json(const Decision& decision);

/// A timeline is written a player at a time, since each may list every object.
using TextSink = std::function<void(std::string_view)>;

void write_json(const Decision& decision, const TextSink& write);

/// The same for people, with why each object was listed or left out.
void explain(const Decision& decision, const TextSink& write);

/// Where a decision is not as a case expects, each as "outcomes/0/gear: expected 1, but it is 2".
/// Keys that `expected` lacks are not compared.
std::vector<std::string> differences(const Json& expected, const Json& decided,
                                     const std::string& path = {});

}  // namespace respawn::warfare
