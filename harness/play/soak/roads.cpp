#include "harness/play/soak/roads.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <numbers>

#include "harness/engine/dice.h"
#include "harness/engine/point_tree.h"

namespace respawn::fuel {
namespace {

using glm::dvec3;

constexpr double kJoinDistance = 0.5;
constexpr double kBridgeHeight = 3;  // roads this far above each other do not meet
constexpr double kAnyLevel = 1e15;   // of a point with no height, which meets all

double level_of(dvec3 point) { return std::isnan(point.y) ? kAnyLevel : point.y; }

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
        if (const std::optional<std::uint32_t> met = earliest_met(near->second, point)) return *met;
      }
    }
    const auto added = static_cast<std::uint32_t>(junctions_.size());
    junctions_.push_back({point, {}});
    cells_[cell].emplace(level_of(point), added);
    return added;
  }

 private:
  using Cell = std::pair<long long, long long>;
  using Levels = std::multimap<double, std::uint32_t>;

  std::optional<std::uint32_t> earliest_met(const Levels& levels, dvec3 point) const {
    const double reach = std::isnan(point.y) ? 2 * kAnyLevel : kBridgeHeight + 1;
    std::optional<std::uint32_t> met;
    for (const double level : {level_of(point), kAnyLevel}) {
      const auto last = levels.upper_bound(level + reach);
      for (auto each = levels.lower_bound(level - reach); each != last; ++each) {
        if (meet(junctions_[each->second].position, point))
          met = std::min(met.value_or(each->second), each->second);
      }
    }
    return met;
  }

  std::vector<RoadMap::Junction>& junctions_;
  std::map<Cell, Levels> cells_;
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

void Patch::add(dvec3 point) {
  low = glm::min(low, {point.x, point.z});
  high = glm::max(high, {point.x, point.z});
}

bool Patch::is_crossed(dvec3 a, dvec3 b, double margin) const {
  const glm::dvec2 half = (high - low) / 2.0 + margin;
  const glm::dvec2 reach = glm::dvec2(b.x - a.x, b.z - a.z) / 2.0;
  const glm::dvec2 apart = glm::dvec2(a.x, a.z) + reach - (low + high) / 2.0;
  // No gap along either axis, or across the line.
  return std::abs(apart.x) <= half.x + std::abs(reach.x) &&
         std::abs(apart.y) <= half.y + std::abs(reach.y) &&
         std::abs(apart.x * reach.y - apart.y * reach.x) <=
             half.x * std::abs(reach.y) + half.y * std::abs(reach.x);
}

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
  if (total == 0)
    throw InputError(
        "no road is longer than 0.5 m; degrees must be [longitude, latitude], within 180 and 90 of "
        "0");
}

void RoadMap::connect(std::uint32_t a, std::uint32_t b) {
  if (flat_distance(junctions_[a].position, junctions_[b].position) <= kJoinDistance) return;
  junctions_[a].neighbours.push_back(b);
  junctions_[b].neighbours.push_back(a);
}

void RoadMap::join_dead_ends() {
  std::vector<PointTree::Item> dead_ends;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> segments;
  for (std::uint32_t a = 0; a < junctions_.size(); ++a) {
    const dvec3 at = junctions_[a].position;
    if (junctions_[a].neighbours.size() == 1) dead_ends.push_back({{at.x, at.z, level_of(at)}, a});
    for (const std::uint32_t b : junctions_[a].neighbours) {
      if (a < b) segments.emplace_back(a, b);
    }
  }
  const PointTree tree(std::move(dead_ends));
  for (const std::pair<std::uint32_t, std::uint32_t>& segment : segments) {
    const dvec3 from = junctions_[segment.first].position;
    const dvec3 to = junctions_[segment.second].position;
    const auto is_beside = [&](const PointTree::Box& box) {
      const Patch patch{{box.low[0], box.low[1]}, {box.high[0], box.high[1]}};
      const bool bridged = !std::isnan(from.y + to.y) && box.high[2] < kAnyLevel &&
                           (box.low[2] > std::max(from.y, to.y) + kBridgeHeight + 1 ||
                            box.high[2] < std::min(from.y, to.y) - kBridgeHeight - 1);
      return !bridged && patch.is_crossed(from, to, 1.01 * kJoinDistance);
    };
    tree.any(is_beside, [&](std::size_t end) {
      const dvec3 point = junctions_[end].position;
      if (end != segment.first && end != segment.second &&
          meet(nearest_on_segment(from, to, point), point)) {
        for (const std::uint32_t to_it : {segment.first, segment.second})
          connect(static_cast<std::uint32_t>(end), to_it);
      }
      return false;  // on to the next
    });
  }
}

std::uint32_t RoadMap::junction_at(double share) const {
  const double along = std::min(share * length(), std::nextafter(length(), 0));
  return static_cast<std::uint32_t>(std::ranges::upper_bound(length_up_to_, along) -
                                    length_up_to_.begin());
}

std::vector<Road> built_in_roads(const Tuning& tuning) {
  constexpr std::size_t kSide = 7;
  const double spacing = std::min(4000.0, tuning.area_extent / 3.5);
  Random random(2009);
  std::vector<dvec3> towns;
  std::vector<Road> roads;
  for (std::size_t row = 0; row < kSide; ++row) {
    for (std::size_t column = 0; column < kSide; ++column) {
      const double x = (static_cast<double>(column) - 3 + random.between(-0.3, 0.3)) * spacing;
      const double z = (static_cast<double>(row) - 3 + random.between(-0.3, 0.3)) * spacing;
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
