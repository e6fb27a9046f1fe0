#pragma once
#include <functional>

#include "harness/io/json.h"
#include "harness/warfare/rules.h"

namespace respawn::warfare {

enum class Kind : std::uint8_t { kPlayer, kMenu, kAi, kKill, kCountdown, kPlacement, kTimeline };

inline constexpr auto kKinds =
    names_of<Kind>("player", "menu", "ai", "kill", "countdown", "placement", "timeline");

/// A world and a question about it. `kind` tells which query holds the question.
struct Situation {
  Kind kind = Kind::kPlayer;
  World world;
  MenuQuery menu;  ///< Also for player and countdown.
  AiQuery ai;
  KillQuery kill;
  PlacementQuery placement;
  Timeline timeline;
};

/// Throws InputError with the cause.
Situation parse_situation(Json value);

struct Case {
  std::string name;
  Situation situation;
  const JsonDocument& document;
  const Json* expect = nullptr;  ///< In `document`.
};

/// Calls `visit` for each case of a file: one situation, one {name, situation}, an array of either,
/// or JSON Lines. Its params override `base`. Throws InputError with the line and the cause.
void read_cases(LineReader& lines, const Parameters& base,
                const std::function<void(const Case&)>& visit);

}  // namespace respawn::warfare
