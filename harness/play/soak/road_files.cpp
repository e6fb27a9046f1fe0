// From GeoJSON files to roads in metres, within the playable area.
#include <cmath>

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Ellipsoid.hpp>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "harness/fuel/model/geometry.h"
#include "harness/io/json.h"
#include "harness/io/text.h"
#include "harness/io/units.h"
#include "harness/play/soak/roads.h"

namespace respawn::fuel {
namespace {

constexpr double kMaxCoordinate = 1e8;

class GeoJsonReader {
 public:
  explicit GeoJsonReader(const JsonDocument& document) : document_(document) {}

  void read(const Json& object, std::vector<Road>& roads) const {
    if (object.is_null()) return;  // a feature may have no geometry
    const Json& type = member(object, "type");
    if (type == "FeatureCollection" || type == "GeometryCollection") {
      const char* key = type == "FeatureCollection" ? "features" : "geometries";
      for (const Json& part : list(member(object, key))) read(part, roads);
    } else if (type == "Feature") {
      read(member(object, "geometry"), roads);
    } else if (type == "LineString") {
      read_line(member(object, "coordinates"), roads);
    } else if (type == "MultiLineString") {
      for (const Json& line : list(member(object, "coordinates"))) read_line(line, roads);
    } else if (type != "Point" && type != "MultiPoint" && type != "Polygon" &&
               type != "MultiPolygon") {
      throw document_.error(type, printable(dump(type).substr(0, 60)) + " is not a GeoJSON type");
    }
  }

 private:
  const Json& member(const Json& object, const char* key) const {
    if (object.is_object() && object.contains(key)) return object[key];
    throw document_.error(object, fmt::format("expected a GeoJSON object with '{}'", key));
  }

  const Json& list(const Json& value) const {
    if (value.is_array()) return value;
    throw document_.error(value, "expected an array, not " + in_quotes(dump(value)));
  }

  double coordinate(const Json& value) const {
    if (value.is_number() && std::abs(value.get<double>()) <= kMaxCoordinate) return value;
    throw document_.error(value,
                          fmt::format("the coordinate {} is not a finite number within {:g} m",
                                      printable(dump(value).substr(0, 40)), kMaxCoordinate));
  }

  void read_line(const Json& points, std::vector<Road>& roads) const {
    Road road;
    for (const Json& point : list(points)) {
      if (list(point).size() < 2) throw document_.error(point, "a point needs two coordinates");
      road.push_back({coordinate(point[0]), point.size() > 2 ? coordinate(point[2]) : double{NAN},
                      coordinate(point[1])});
    }
    if (road.size() >= 2) roads.push_back(std::move(road));
  }

  const JsonDocument& document_;
};

void for_each_point(std::vector<Road>& roads, const auto& visit) {
  for (Road& road : roads) std::ranges::for_each(road, visit);
}

/// Over the ground, as x and z.
struct Bounds {
  glm::dvec2 low{INFINITY}, high{-INFINITY};

  glm::dvec2 middle() const { return (low + high) / 2.0; }
  /// The farthest from 0 along each axis.
  glm::dvec2 reach() const { return glm::max(-low, high); }
};

Bounds bounds_of(std::vector<Road>& roads) {
  Bounds bounds;
  for_each_point(roads, [&](const glm::dvec3& point) {
    bounds.low = glm::min(bounds.low, {point.x, point.z});
    bounds.high = glm::max(bounds.high, {point.x, point.z});
  });
  return bounds;
}

/// To degrees, since Web Mercator's metres are true only at the equator.
void from_web_mercator(std::vector<Road>& roads) {
  const GeographicLib::Ellipsoid sphere(GeographicLib::Constants::WGS84_a(), 0);
  const double degree = sphere.QuarterMeridian() / 90;
  for_each_point(roads, [&](glm::dvec3& point) {
    point = {point.x / degree, point.y, sphere.InverseIsometricLatitude(point.z / degree)};
  });
}

/// Returns the longitude and latitude of their middle, which becomes the origin.
glm::dvec2 from_degrees(std::vector<Road>& roads) {
  // Longitudes count from one of the points, so that roads across 180 degrees stay together.
  const double meridian = roads[0][0].x;
  for_each_point(
      roads, [&](glm::dvec3& point) { point.x = GeographicLib::Math::AngDiff(meridian, point.x); });
  const glm::dvec2 middle = bounds_of(roads).middle();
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

/// A road that leaves the area ends at the border, and is another where it comes back.
std::vector<Road> parts_in_area(const std::vector<Road>& roads, double extent) {
  const glm::dvec3 corner(extent, 0, extent);
  std::vector<Road> parts;
  for (const Road& road : roads) {
    bool continues = false;
    for (std::size_t i = 1; i < road.size(); ++i) {
      const glm::dvec3 from = road[i - 1], to = road[i];
      const auto part = part_in_box(-corner, corner, {from.x, 0, from.z}, {to.x, 0, to.z});
      if (!part) {
        continues = false;
        continue;
      }
      // An end that is inside keeps its bits, and its height if the other end has none.
      if (!continues) parts.push_back({part->enter == 0 ? from : from + (to - from) * part->enter});
      parts.back().push_back(part->leave == 1 ? to : from + (to - from) * part->leave);
      continues = flat_distance(parts.back().back(), to) == 0;
    }
  }
  return parts;
}

}  // namespace

RoadFile read_roads(LineReader& lines) {
  const JsonDocument document(lines.rest(kMaxJsonMiB), lines.name());
  RoadFile file{lines.name()};
  GeoJsonReader(document).read(document.root(), file.roads);
  const std::string system = document.root().contains("crs") ? dump(document.root()["crs"]) : "";
  file.in_web_mercator =
      system.find(":3857\"") != std::string::npos || system.find(":900913\"") != std::string::npos;
  return file;
}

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
    const glm::dvec2 reach = bounds_of(file.roads).reach();
    if (unit.empty() && reach.x <= 180 && reach.y <= 90) {
      in_degrees = file.name;
    } else {
      in_lengths = file.name;
    }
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
  }
  placed.roads = parts_in_area(roads, tuning.area_extent);
  if (placed.roads.empty() && in_degrees.empty()) {
    const glm::dvec2 middle = bounds_of(roads).middle();
    for_each_point(roads, [&](glm::dvec3& point) { point -= glm::dvec3(middle.x, 0, middle.y); });
    placed.note = fmt::format(
        "the roads lie outside the playable area, so they are centred on the origin: {:.1f}, "
        "{:.1f} becomes 0, 0{}",
        middle.x, middle.y, unit.empty() ? "; if they are not in metres, give --unit" : "");
    placed.roads = parts_in_area(roads, tuning.area_extent);
  }
  const glm::dvec2 reaches = bounds_of(roads).reach();
  const double reach = std::max(reaches.x, reaches.y);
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
