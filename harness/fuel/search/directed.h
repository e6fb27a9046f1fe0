// Scenarios written to go where bugs hide. Each function returns their texts, simplest first.
// One may be empty, if the tuning leaves it nothing to try.
#pragma once
#include <string>
#include <vector>

#include "harness/engine/dice.h"
#include "harness/fuel/model/geometry.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/model/rules.h"
#include "harness/fuel/scenario/scenario.h"
#include "harness/io/text.h"

namespace respawn::fuel {

using Scripts = std::vector<std::string>;

/// One plain case for each known defect, so that its counterexample starts out short. Then on and
/// beside every threshold of the saves, the clears, the search and the deaths.
Scripts rule_cases(const Rules& rules);

/// Non-finite and huge values in every number of the state.
Scripts extreme_cases(const Tuning& tuning);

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

/// To and fro over the whole map, dying all the way, for whatever a subject keeps by place.
std::string tour_of_the_map(const Tuning& tuning);

/// A drive on which no number ever comes again, for whatever it keeps by speed, heading or height.
/// First they jump from tick to tick, and then they rise and fall in long runs.
Scenario wandering(const Tuning& tuning, Random& random);

/// One scenario on one list. The regions of each are there while it plays.
Scenario followed_by(Scenario first, std::span<const Scenario> others);

/// At each of over a thousand places in turn, for whatever a subject keeps by place.
Scenario at_many_places(const Scenario& scenario, const Tuning& tuning);

/// Each case, or a sample of them, after a drive that overfills a list of that capacity.
std::vector<Scenario> on_a_wrapped_list(std::span<const Scenario> cases, const Tuning& tuning,
                                        std::size_t capacity);

// The pieces that directed cases are written with.

inline constexpr vec3 kEast{1, 0, 0};
inline constexpr vec3 kWest{-1, 0, 0};
inline constexpr vec3 kSouth{0, 0, 1};
inline constexpr vec3 kNorth{0, 0, -1};
inline constexpr vec3 kUp{0, 1, 0};
inline constexpr vec3 kOrigin{0, 0, 0};

/// A coordinate that is `clears` clearing distances from the origin, if the area has room for that.
inline float far_away(const Tuning& tuning, float clears) {
  return std::min(clears * tuning.clear_distance, tuning.area_extent * (clears / (clears + 1)));
}

inline std::string tick(vec3 at, std::string_view more = "") {
  return fmt::format("park {} for 1 s {}\n", to_text(at), more);
}

inline std::string tick_facing(vec3 at, vec3 forward) {
  return tick(at, "facing " + to_text(forward));
}

/// In the air, so that the frame's own tick saves nothing.
inline std::string reset_at(vec3 at) { return fmt::format("reset {} airborne\n", to_text(at)); }

/// Clears the list and ticks. A restart would cost a candidate with a large list an allocation.
inline std::string clear_at(vec3 at, vec3 forward = kEast) {
  return fmt::format("hub {} facing {}\n", to_text(at), to_text(forward));
}

/// Drives on which a right subject saves once a second.
struct Drives {
  const Tuning& tuning;
  float stride = stride_of(tuning);
  float speed = 1.1f * stride;
  float wide = std::min(90 * stride, std::max(tuning.area_extent / 3, stride));
  /// About as many saves as a reset takes back.
  std::size_t reach =
      static_cast<std::size_t>(std::clamp(tuning.search_radius / stride, 1.0f, 100.0f));

  std::string fill(std::size_t saves) const {
    return fmt::format("lap radius {} at {} for {} s\n", wide, speed, saves);
  }

  /// Each pass moves the list's end on by a little, and by `more`.
  std::string creep(std::size_t passes, std::size_t more = 0) const {
    return fmt::format("repeat {}\n{}reset airborne\nend\n", passes, fill(reach + more));
  }

  std::string drain(std::size_t entries) const {
    return fmt::format("repeat {}\nreset airborne\nend\n{}", entries * 5 / (4 * reach) + 4,
                       fill(30));
  }

  /// One entry near the edge of reach and `entries` more close by, so the search must pass them
  /// all.
  std::string long_search(std::size_t entries) const {
    return fmt::format(
        "park 0 0 -{0} facing 0 0 1 for 1 s\nlap 0 0 -{1} facing 1 0 0 radius {1} at {2} for {3} "
        "s\nreset 0 0 0 airborne\n",
        0.95f * tuning.search_radius, 2 * stride, speed, entries);
  }
};

/// Whether a parked vehicle keeps saving is decided by how its far point rounds.
struct Pose {
  vec3 position;
  vec3 forward;
};

/// Poses with |x| and |z| from `inner` to `outer`, at heights from kLowest to kHighest but no
/// farther from 0 than `outer`, and any heading and pitch that the rules let save.
std::vector<Pose> random_poses(Random& random, std::size_t count, float inner, float outer,
                               const Tuning& tuning);

/// The squared distance from each pose to its farthest point, as floats make it.
std::vector<float> stretches(const std::vector<Pose>& poses, const Tuning& tuning,
                             Rounding rounding);

}  // namespace respawn::fuel
