// Whether a parked vehicle keeps saving is decided by how its far point rounds.
#pragma once
#include <vector>

#include "harness/engine/dice.h"
#include "harness/fuel/model/geometry.h"
#include "harness/fuel/model/rounding.h"

namespace respawn::fuel {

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

/// Whether a parked vehicle with this stretch saves for ever. It has no travel gate.
bool keeps_growing(float stretch, const Tuning& tuning, Rounding rounding);

/// The epsilon from which no pose in the area grows, while it stands quite still.
double safe_epsilon_bound(const Tuning& tuning, Rounding rounding);

/// The epsilon from which parked-flat holds: in every arithmetic, at every height that is judged,
/// and while the position trembles.
double epsilon_for_parked_flat(const Tuning& tuning);

}  // namespace respawn::fuel
