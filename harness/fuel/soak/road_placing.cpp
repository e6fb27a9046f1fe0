#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Ellipsoid.hpp>

#include "harness/fuel/soak/roads.h"
#include "harness/fuel/trace/column_names.h"
#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

void for_each_point(std::vector<Road>& roads, const std::function<void(glm::dvec3&)>& visit) {
  for (Road& road : roads) std::ranges::for_each(road, visit);
}

Patch patch_of(std::vector<Road>& roads) {
  Patch patch;
  for_each_point(roads, [&](glm::dvec3& point) { patch.add(point); });
  return patch;
}

double reach_of(const Patch& patch, int axis) {
  return std::max(-patch.low[axis], patch.high[axis]);
}

/// Its metres are true only at the equator.
void from_web_mercator(std::vector<Road>& roads) {
  const GeographicLib::Ellipsoid sphere(GeographicLib::Constants::WGS84_a(), 0);
  const double degree = sphere.QuarterMeridian() / 90;
  for_each_point(roads, [&](glm::dvec3& point) {
    point = {point.x / degree, point.y, sphere.InverseIsometricLatitude(point.z / degree)};
  });
}

/// Returns the longitude and latitude of their middle, which becomes the origin.
glm::dvec2 from_degrees(std::vector<Road>& roads) {
  // From one of the points, so that roads across 180 degrees stay together.
  const double meridian = roads[0][0].x;
  for_each_point(
      roads, [&](glm::dvec3& point) { point.x = GeographicLib::Math::AngDiff(meridian, point.x); });
  const Patch patch = patch_of(roads);
  const glm::dvec2 middle = (patch.low + patch.high) / 2.0;
  const GeographicLib::AzimuthalEquidistant projection;
  for_each_point(roads, [&](glm::dvec3& point) {
    projection.Forward(middle.y, middle.x, double{point.z}, double{point.x}, point.x, point.z);
  });
  return {GeographicLib::Math::AngNormalize(middle.x + meridian), middle.y};
}

bool reaches_area(const std::vector<Road>& roads, double extent) {
  const Patch origin{glm::dvec2(0), glm::dvec2(0)};
  return std::ranges::any_of(roads, [&](const Road& road) {
    return std::ranges::adjacent_find(road, [&](auto a, auto b) {
             return origin.is_crossed(a, b, std::min(extent, 1e30));
           }) != road.end();
  });
}

}  // namespace

std::vector<Road> place_roads(std::vector<RoadFile> files, const std::string& unit,
                              const Tuning& tuning,
                              const std::function<void(const std::string&)>& tell) {
  constexpr std::string_view kNoRoads =
      "no roads: it has no LineString or MultiLineString of two points";
  if (std::ranges::all_of(files, &std::vector<Road>::empty, &RoadFile::roads))
    throw InputError(
        files.at(0).name,
        fmt::format("{}{}", kNoRoads, files.size() > 1 ? ", nor has any other file" : ""));
  std::vector<Road> roads;
  std::string in_degrees, in_lengths;  // a file of each kind
  for (RoadFile& file : files) {
    if (file.roads.empty()) {
      tell(fmt::format("{}: warning: {}; it is passed over", printable(file.name), kNoRoads));
      continue;
    }
    if (file.in_web_mercator && unit.empty()) from_web_mercator(file.roads);
    const Patch patch = patch_of(file.roads);
    const bool degrees = unit.empty() && reach_of(patch, 0) <= 180 && reach_of(patch, 1) <= 90;
    (degrees ? in_degrees : in_lengths) = file.name;
    std::ranges::move(file.roads, std::back_inserter(roads));
  }
  if (!in_degrees.empty() && !in_lengths.empty()) {
    throw InputError(
        in_degrees,
        fmt::format("this fits degrees and {} does not; if both are in metres, give --unit m",
                    printable(in_lengths)));
  }
  const std::string& name = in_degrees.empty() ? in_lengths : in_degrees;
  const double scale = unit_scale(Field::kX, unit).value_or(1);
  for_each_point(roads, [&](glm::dvec3& point) { point *= scale; });
  if (!in_degrees.empty()) {
    const glm::dvec2 middle = from_degrees(roads);
    const bool mercator = std::ranges::any_of(files, &RoadFile::in_web_mercator);
    tell(
        fmt::format("respawnlab: the roads are read as {}, and centred on the origin at longitude "
                    "{:.5f}, latitude {:.5f}{}",
                    mercator ? "Web Mercator" : "degrees", middle.x, middle.y,
                    mercator ? "" : "; if they are in metres, give --unit m"));
  } else if (!reaches_area(roads, tuning.area_extent)) {
    const Patch patch = patch_of(roads);
    const glm::dvec2 middle = (patch.low + patch.high) / 2.0;
    for_each_point(roads, [&](glm::dvec3& point) { point -= glm::dvec3(middle.x, 0, middle.y); });
    tell(fmt::format(
        "respawnlab: the roads lie outside the playable area, so they are centred on the origin: "
        "{:.1f}, {:.1f} becomes 0, 0{}",
        middle.x, middle.y, unit.empty() ? "; if they are not in metres, give --unit" : ""));
  }
  const Patch patch = patch_of(roads);
  const double reach = std::ceil(std::max(reach_of(patch, 0), reach_of(patch, 1)));
  if (reach <= tuning.area_extent) return roads;
  const std::string area =
      fmt::format("the playable area of {} m about 0, 0; --set area_extent={:.0f} holds them all",
                  tuning.area_extent, reach + 100);
  if (!reaches_area(roads, tuning.area_extent))
    throw InputError(name, "even when centred, no road lies in " + area);
  tell("respawnlab: warning: some roads lie outside " + area);
  return roads;
}

}  // namespace respawn::fuel
