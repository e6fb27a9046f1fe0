#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Ellipsoid.hpp>
#include <array>
#include <functional>

#include "harness/fuel/model/geometry.h"
#include "harness/io/text.h"
#include "harness/io/units.h"
#include "harness/play/soak/roads.h"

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

double length_of(const std::vector<Road>& roads) {
  double length = 0;
  for (const Road& road : roads) {
    for (std::size_t i = 1; i < road.size(); ++i) length += flat_distance(road[i - 1], road[i]);
  }
  return length;
}

/// The part of a straight piece of road where |x| and |z| are at most `extent`.
std::optional<std::array<glm::dvec3, 2>> clipped(glm::dvec3 from, glm::dvec3 to, double extent) {
  const glm::dvec3 corner(extent, 0, extent);
  const auto part = part_in_box(-corner, corner, {from.x, 0, from.z}, {to.x, 0, to.z});
  if (!part) return std::nullopt;
  const auto [enter, leave] = *part;
  const glm::dvec3 step = to - from;
  // An end that is inside keeps its bits, and its height if the other end has none.
  return {{enter == 0 ? from : from + step * enter, leave == 1 ? to : from + step * leave}};
}

/// A road that leaves the area ends at the border, and is another where it comes back.
std::vector<Road> parts_in_area(const std::vector<Road>& roads, double extent) {
  std::vector<Road> parts;
  for (const Road& road : roads) {
    bool continues = false;
    for (std::size_t i = 1; i < road.size(); ++i) {
      const auto piece = clipped(road[i - 1], road[i], extent);
      if (piece && !continues) parts.push_back({piece->front()});
      if (piece) parts.back().push_back(piece->back());
      continues = piece && flat_distance(piece->back(), road[i]) == 0;
    }
  }
  return parts;
}

}  // namespace

PlacedRoads place_roads(std::vector<RoadFile> files, const std::string& unit,
                        const Tuning& tuning) {
  constexpr std::string_view kNoRoads =
      "no roads: it has no LineString or MultiLineString of two points";
  if (std::ranges::all_of(files, &std::vector<Road>::empty, &RoadFile::roads))
    throw InputError(
        files.at(0).name,
        fmt::format("{}{}", kNoRoads, files.size() > 1 ? ", nor has any other file" : ""));
  PlacedRoads placed;
  std::vector<Road> roads;
  std::string in_degrees, in_lengths;  // a file of each kind
  for (RoadFile& file : files) {
    if (file.roads.empty()) {
      placed.warnings.push_back(
          fmt::format("{}: {}; it is passed over", printable(file.name), kNoRoads));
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
  const double scale = unit_factor(Quantity::kLength, unit).value_or(1);
  for_each_point(roads, [&](glm::dvec3& point) { point *= scale; });
  std::string other_unit = "give the right --unit";
  if (!in_degrees.empty()) {
    const glm::dvec2 middle = from_degrees(roads);
    const bool mercator = std::ranges::any_of(files, &RoadFile::in_web_mercator);
    if (!mercator) other_unit = "give --unit m if they are in metres, and not in degrees";
    placed.note = fmt::format(
        "the roads are read as {}, and centred on the origin at longitude {:.5f}, latitude "
        "{:.5f}{}",
        mercator ? "Web Mercator" : "degrees", middle.x, middle.y,
        mercator ? "" : "; if they are in metres, give --unit m");
  } else if (parts_in_area(roads, tuning.area_extent).empty()) {
    const Patch patch = patch_of(roads);
    const glm::dvec2 middle = (patch.low + patch.high) / 2.0;
    for_each_point(roads, [&](glm::dvec3& point) { point -= glm::dvec3(middle.x, 0, middle.y); });
    placed.note = fmt::format(
        "the roads lie outside the playable area, so they are centred on the origin: {:.1f}, "
        "{:.1f} becomes 0, 0{}",
        middle.x, middle.y, unit.empty() ? "; if they are not in metres, give --unit" : "");
  }
  const Patch patch = patch_of(roads);
  const double reach = std::max(reach_of(patch, 0), reach_of(patch, 1));
  placed.roads = parts_in_area(roads, tuning.area_extent);
  if (reach <= tuning.area_extent) return placed;
  const double share_inside = length_of(placed.roads) / length_of(roads);
  const std::string outside =
      fmt::format("{:.3g}% of the roads' length lies outside the playable area of {} m about 0, 0",
                  100 * (1 - share_inside), tuning.area_extent);
  const std::string larger_area = fmt::format("--set area_extent={:.0f}", reach + 100);
  if (share_inside < 0.5)
    throw InputError(
        name, fmt::format("{}; {}, or {} for a larger world", outside, other_unit, larger_area));
  placed.warnings.push_back(
      fmt::format("{}, so vehicles turn at the border; {} holds it all", outside, larger_area));
  return placed;
}

}  // namespace respawn::fuel
