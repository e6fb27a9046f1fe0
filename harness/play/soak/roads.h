#pragma once
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <vector>

#include "harness/io/line_reader.h"
#include "respawn/fuel/tuning.h"

namespace respawn::fuel {

/// Points in metres. y is the height, or NaN where the file has none.
using Road = std::vector<glm::dvec3>;

struct RoadFile {
  std::string name;
  std::vector<Road> roads;  ///< Still in the file's units.
  bool in_web_mercator = false;
};

/// The LineStrings and MultiLineStrings of a GeoJSON file. [a, b, h] is x = a, z = b, y = h.
/// Throws InputError for broken JSON or a bad coordinate.
RoadFile read_roads(LineReader& lines);

struct PlacedRoads {
  std::vector<Road> roads;
  std::string note;  ///< How they were moved, if they were.
  std::vector<std::string> warnings;
};

/// The parts of all the files' roads that are in the area, in metres. They are centred first, if
/// they are in degrees or wholly outside it. `unit` is that of every file; with none, one whose
/// points all could be degrees is. Throws InputError if most of their length is outside.
PlacedRoads place_roads(std::vector<RoadFile> files, const std::string& unit, const Tuning& tuning);

/// Winding roads between the towns of a made-up country: 24 km across, or less if the area is.
std::vector<Road> built_in_roads(const Tuning& tuning = {});

/// Roads joined where they share a point, or where one ends on another, within half a metre.
class RoadMap {
 public:
  struct Junction {
    glm::dvec3 position;
    std::vector<std::uint32_t> neighbours;
  };

  /// Throws InputError if no road has any length.
  explicit RoadMap(const std::vector<Road>& roads);

  std::span<const Junction> junctions() const { return junctions_; }
  double length() const { return length_up_to_.back(); }

  /// The junction beside the point that lies `share` of the way along all the roads.
  std::uint32_t junction_at(double share) const;

 private:
  void connect(std::uint32_t a, std::uint32_t b);
  void join_dead_ends();

  std::vector<Junction> junctions_;
  std::vector<double> length_up_to_;
};

/// Over the ground, ignoring heights.
double flat_distance(glm::dvec3 a, glm::dvec3 b);

}  // namespace respawn::fuel
