#include <cmath>

#include "harness/io/json.h"
#include "harness/io/text.h"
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

}  // namespace respawn::fuel
