#include "harness/fuel/oracle/survey.h"

#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {
namespace {

const char* refused_everywhere(const VehicleState& vehicle, const auto& world,
                               const Tuning& tuning) {
  if (const char* bad = bad_state(vehicle, tuning)) return bad;
  return world.exists(vehicle.position) ? nullptr : "the world does not exist there";
}

void survey_place(SavePoint& point, vec3 vehicle, const auto& world, const Tuning& tuning) {
  if (world.is_colliding(vehicle, point.at)) {
    point.refused = "something is in the way";
    point.in_wall = world.is_colliding(point.at, point.at);
  }
  if (out_of_area(point.at, tuning)) point.unsafe = "it is out of area";
  if (world.is_water(point.at)) point.unsafe = "it is in water";
}

void survey_ahead(SavePoint& point, vec3 vehicle, const auto& world, const Tuning& tuning) {
  survey_place(point, vehicle, world, tuning);
  point.in_void = !world.exists(point.at);
  const double excess = double{point.at.y} - world.ground_y(point.at) - tuning.max_height;
  if (!(excess >= -kTolerance) || excess == 0) return;
  const Side own_spot = side_of(point.at, vehicle, tuning.own_spot);
  point.on_an_edge = own_spot == Side::kOver || own_spot == Side::kEither;
  if (excess > kTolerance && own_spot == Side::kOver)
    point.refused = "it is over {height:g} m above the ground";
}

SavePoints survey(const VehicleState& vehicle, const auto& world, const Tuning& tuning) {
  const char* everywhere = refused_everywhere(vehicle, world, tuning);
  const std::array<vec3, 3> places = save_points(vehicle, tuning);
  SavePoints points{{{.at = places[0], .refused = everywhere},
                     {.at = places[1], .refused = everywhere},
                     {.at = places[2], .refused = everywhere}}};
  survey_place(points[0], vehicle.position, world, tuning);
  for (SavePoint& point : std::span(points).last(2))
    survey_ahead(point, vehicle.position, world, tuning);
  return points;
}

}  // namespace

SavePoints survey_points(const FrameInput& input, const World& world, const Tuning& tuning) {
  return input.open_ground ? survey(input.vehicle, static_cast<const OpenGround&>(world), tuning)
                           : survey(input.vehicle, world, tuning);
}

bool doubt_edges(SavePoints& points, const VehicleState& vehicle, const World& world,
                 const Tuning& tuning) {
  if (refused_everywhere(vehicle, world, tuning) != nullptr) return false;
  bool any = false;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const SavePoint ours = points[i];
    const glm::dvec3 exact = unrounded_point(vehicle, i, tuning);
    for (unsigned corner = 0; corner < 8; ++corner) {
      SavePoint theirs{ours.at};
      for (int axis = 0; axis < 3; ++axis) {
        const float slack =
            exact[axis] == ours.at[axis] ? 0 : rounding_slack(ours.at[axis], tuning);
        theirs.at[axis] += (corner >> axis & 1U) != 0 ? slack : -slack;
      }
      survey_ahead(theirs, vehicle.position, world, tuning);
      if (theirs.fares_as(ours)) continue;
      any = points[i].on_an_edge = true;
      if (theirs.refused == nullptr) points[i].refused = nullptr;
      if (theirs.unsafe == nullptr) points[i].unsafe = nullptr;
    }
  }
  return any;
}

}  // namespace respawn::fuel
