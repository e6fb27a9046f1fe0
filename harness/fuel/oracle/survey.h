// What the rules say of places, whoever the subject is.
#pragma once
#include <array>

#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/frame_input.h"

namespace respawn::fuel {

/// One of a tick's three points.
struct SavePoint {
  vec3 at{0};
  bool in_void = false;
  bool in_wall = false;
  bool on_an_edge = false;        ///< Rounding decides whether it has a flaw.
  const char* refused = nullptr;  ///< By lines 3 to 7 of the rules.
  const char* unsafe = nullptr;   ///< In water or out of area.

  const char* flaw() const { return refused != nullptr ? refused : unsafe; }
  bool fares_as(const SavePoint& other) const {
    return refused == other.refused && unsafe == other.unsafe && in_void == other.in_void &&
           in_wall == other.in_wall && on_an_edge == other.on_an_edge;
  }
};

using SavePoints = std::array<SavePoint, 3>;

SavePoints survey_points(const FrameInput& input, const World& world, const Tuning& tuning);

/// As doubles or the x87 unit have it.
inline glm::dvec3 unrounded_point(const VehicleState& vehicle, std::size_t point,
                                  const Tuning& tuning) {
  return glm::dvec3(vehicle.position) +
         glm::dvec3(vehicle.forward) * double{distances_ahead(tuning)[point]};
}

/// A subject may round a point ahead to the other side of a wall's or a lake's edge. Gives such
/// points the benefit of the doubt, and returns whether there were any.
[[gnu::noinline]] bool doubt_edges(SavePoints& points, const VehicleState& vehicle,
                                   const World& world, const Tuning& tuning);

}  // namespace respawn::fuel
