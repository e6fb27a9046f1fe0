// Whether a parked vehicle keeps saving is decided by how its point 10 ahead rounds.
#pragma once
#include <vector>

#include "harness/io/dice.h"
#include "harness/model/geometry.h"
#include "harness/model/rounding.h"

namespace respawn::harness {

struct Pose {
  vec3 position;
  vec3 forward;
};

/// Poses with |x| and |z| from `inner` to `outer`, at heights from -100 to 5,000 but no farther
/// from 0 than `outer`, and any heading and pitch that the rules let save.
std::vector<Pose> random_poses(Random& random, std::size_t count, float inner, float outer);

/// The squared distance from each pose to its point 10 ahead, as floats make it.
std::vector<float> stretches(const std::vector<Pose>& poses, Rounding rounding);

/// Whether a parked vehicle with this stretch saves for ever. Epsilon 0 is the game's own rule.
bool keeps_growing(float stretch, float epsilon, Rounding rounding);

/// The epsilon from which no pose within `extent` on all three axes, and 5,000 in height, grows.
double safe_epsilon_bound(float extent, Rounding rounding);

}  // namespace respawn::harness
