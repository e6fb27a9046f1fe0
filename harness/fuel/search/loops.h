// Loops: short runs of calls, made mechanically from an alphabet of moves, to be played for ever.
#pragma once
#include "harness/engine/dice.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

struct Loop {
  enum Kind : std::uint8_t { kParked, kDriving, kEveryMove, kOneMove, kOther, kFound };

  Kind kind;
  Scenario start;            ///< The world, and the drive that fills the list first.
  std::vector<Step> body;    ///< Each move states its pose, so no pass depends on the last.
  std::vector<Step> ending;  ///< Other moves, for the state that the loop ends in.

  /// The start, and then so many passes of each sort.
  Scenario played(std::uint64_t unwatched, std::uint64_t watched) const;
  Scenario with_ending(std::uint64_t passes, std::uint64_t unwatched_first = 0) const;
  /// And then one more pass, in which only the world is different.
  Scenario with_hazards_ending(std::uint64_t passes) const;
};

/// In the order of their kinds: each move alone, in pairs, in bursts between two ticks, after
/// many saves, and in a sample of longer loops.
std::vector<Loop> make_loops(const Rules& rules, std::size_t capacity, Random& random,
                             std::size_t samples);

/// Of a scenario that a search has found, in the world that it ends in. Nothing if it is long.
std::optional<Loop> loop_of(Scenario scenario);

}  // namespace respawn::fuel
