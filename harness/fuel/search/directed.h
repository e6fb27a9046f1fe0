// Scenarios written to go where bugs hide. Each function returns their texts, simplest first.
// One may be empty, if the tuning leaves it nothing to try.
#pragma once
#include <string>
#include <vector>

#include "harness/engine/dice.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"

namespace respawn::fuel {

using Scripts = std::vector<std::string>;

/// One plain case for each known defect, so that its counterexample starts out short. Then on and
/// beside every threshold of the saves, the clears, the search and the deaths.
Scripts rule_cases(const Rules& rules);

/// Non-finite and huge values in every number of the state.
Scripts wild_cases(const Tuning& tuning);

/// Parked over the whole map, above all where rounding stretches the far point the most.
Scripts parked_cases(const Tuning& tuning, Random& random, Rounding rounding);

/// Past 2^18 saves by driving and by parking.
Scripts endurance_cases(const Tuning& tuning);

/// Respawns and clears at every fill level, and around each wrap of a list that holds `capacity`.
Scripts capacity_cases(const Tuning& tuning, std::size_t capacity);

/// Small boxes on, over and under each of a tick's points, and regions that come and go.
Scripts world_cases(const Tuning& tuning);

/// Parked on a physics engine.
Scripts tremble_cases(const Tuning& tuning);

/// Depths, heights above the ground, velocities and distances of every size.
Scripts magnitude_cases(const Tuning& tuning);

/// Speeds of every order of magnitude, each held for long, and time that does not run evenly.
Scripts speed_cases(const Tuning& tuning);

/// How old a list is made, with a margin in which a count that has wrapped can do its harm.
struct Horizon {
  explicit Horizon(std::size_t factor)
      : ticks(factor * ((1U << 22U) + (1U << 17U))), events(factor * ((1U << 17U) + 1000)) {}

  std::size_t ticks;   ///< And saves.
  std::size_t events;  ///< Each kind of clear and of respawn.
};

/// Long lives of one list each: driving, parked, clearing, respawning, filling and emptying, and
/// touring. If `full_is_slow`, the drive clears the list whenever it is half full.
Scripts age_cases(const Tuning& tuning, const Horizon& horizon, std::size_t capacity,
                  bool full_is_slow);

/// One scenario on one list. The regions of each of the `others` are there while it plays.
Scenario followed_by(Scenario first, std::span<const Scenario> others);

/// Each case, or a sample of them, after a drive that overfills a list of that capacity.
std::vector<Scenario> on_a_wrapped_list(std::span<const Scenario> cases, const Tuning& tuning,
                                        std::size_t capacity);

}  // namespace respawn::fuel
