#include "harness/fuel/soak/roads.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <map>
#include <numbers>

#include "harness/engine/dice.h"

namespace respawn::fuel {
namespace {

using glm::dvec3;

constexpr double kJoinDistance = 0.5;
constexpr double kBridgeHeight = 3;  // roads this far above each other do not meet

bool meet(dvec3 a, dvec3 b) {
  return flat_distance(a, b) <= kJoinDistance && !(std::abs(a.y - b.y) > kBridgeHeight);
}

dvec3 nearest_on_segment(dvec3 a, dvec3 b, dvec3 point) {
  const glm::dvec2 along(b.x - a.x, b.z - a.z);
  const double share =
      glm::dot(glm::dvec2(point.x - a.x, point.z - a.z), along) / glm::dot(along, along);
  return a + (b - a) * std::clamp(share, 0.0, 1.0);
}

/// Gives points that meet the same junction.
class JunctionIndex {
 public:
  explicit JunctionIndex(std::vector<RoadMap::Junction>& junctions) : junctions_(junctions) {}

  std::uint32_t at(dvec3 point) {
    const Cell cell{std::llround(point.x), std::llround(point.z)};
    for (long long x = cell.first - 1; x <= cell.first + 1; ++x) {
      const auto last = cells_.upper_bound({x, cell.second + 1});
      for (auto near = cells_.lower_bound({x, cell.second - 1}); near != last; ++near) {
        if (meet(junctions_[near->second].position, point)) return near->second;
      }
    }
    const auto added = static_cast<std::uint32_t>(junctions_.size());
    junctions_.push_back({point, {}});
    cells_.emplace(cell, added);
    return added;
  }

 private:
  using Cell = std::pair<long long, long long>;
  std::vector<RoadMap::Junction>& junctions_;
  std::multimap<Cell, std::uint32_t> cells_;
};

Road winding_road(dvec3 from, dvec3 to, Random& random) {
  constexpr int kPieces = 40;
  const dvec3 across = dvec3(from.z - to.z, 0, to.x - from.x) * random.between(-0.12, 0.12);
  const double bends = std::numbers::pi * static_cast<double>(1 + random.below(3));
  Road road;
  for (int piece = 0; piece <= kPieces; ++piece) {
    const double share = static_cast<double>(piece) / kPieces;
    road.push_back(from + (to - from) * share + across * std::sin(bends * share));
  }
  return road;
}

}  // namespace

double flat_distance(dvec3 a, dvec3 b) { return glm::length(glm::dvec2(a.x - b.x, a.z - b.z)); }

RoadMap::RoadMap(const std::vector<Road>& roads) {
  JunctionIndex index(junctions_);
  for (const Road& road : roads) {
    std::optional<std::uint32_t> previous;
    for (const dvec3 point : road) {
      const std::uint32_t here = index.at(point);
      connect(previous.value_or(here), here);
      previous = here;
    }
  }
  join_dead_ends();

  double total = 0;
  for (Junction& junction : junctions_) {
    std::ranges::sort(junction.neighbours);
    junction.neighbours.erase(std::unique(junction.neighbours.begin(), junction.neighbours.end()),
                              junction.neighbours.end());
    for (const std::uint32_t other : junction.neighbours) {
      total += flat_distance(junction.position, junctions_[other].position) / 2;
    }
    length_up_to_.push_back(total);
  }
  if (total == 0) {
    throw InputError("no road is longer than 0.5 m; coordinates must be metres, not degrees");
  }
}

void RoadMap::connect(std::uint32_t a, std::uint32_t b) {
  if (flat_distance(junctions_[a].position, junctions_[b].position) <= kJoinDistance) return;
  junctions_[a].neighbours.push_back(b);
  junctions_[b].neighbours.push_back(a);
}

void RoadMap::join_dead_ends() {
  std::multimap<double, std::uint32_t> dead_ends;  // by x
  std::vector<std::pair<std::uint32_t, std::uint32_t>> segments;
  for (std::uint32_t a = 0; a < junctions_.size(); ++a) {
    if (junctions_[a].neighbours.size() == 1) dead_ends.emplace(junctions_[a].position.x, a);
    for (const std::uint32_t b : junctions_[a].neighbours) {
      if (a < b) segments.emplace_back(a, b);
    }
  }
  for (const auto& [a, b] : segments) {
    const dvec3 from = junctions_[a].position;
    const dvec3 to = junctions_[b].position;
    const auto last = dead_ends.upper_bound(std::max(from.x, to.x) + kJoinDistance);
    for (auto end = dead_ends.lower_bound(std::min(from.x, to.x) - kJoinDistance); end != last;
         ++end) {
      const dvec3 point = junctions_[end->second].position;
      if (end->second == a || end->second == b ||
          !meet(nearest_on_segment(from, to, point), point)) {
        continue;
      }
      connect(end->second, a);
      connect(end->second, b);
    }
  }
}

std::uint32_t RoadMap::junction_at(double share) const {
  const double along = std::min(share * length(), std::nextafter(length(), 0));
  return static_cast<std::uint32_t>(std::ranges::upper_bound(length_up_to_, along) -
                                    length_up_to_.begin());
}

std::vector<Road> built_in_roads() {
  constexpr std::size_t kSide = 7;
  constexpr double kSpacing = 4000;
  Random random(2009);
  std::vector<dvec3> towns;
  std::vector<Road> roads;
  for (std::size_t row = 0; row < kSide; ++row) {
    for (std::size_t column = 0; column < kSide; ++column) {
      const double x = (static_cast<double>(column) - 3 + random.between(-0.3, 0.3)) * kSpacing;
      const double z = (static_cast<double>(row) - 3 + random.between(-0.3, 0.3)) * kSpacing;
      const dvec3 town(x, NAN, z);
      if (column > 0) roads.push_back(winding_road(towns.back(), town, random));
      if (row > 0 && (column == 3 || random.below(3) > 0)) {
        roads.push_back(winding_road(towns[towns.size() - kSide], town, random));
      }
      towns.push_back(town);
    }
  }
  return roads;
}

}  // namespace respawn::fuel
