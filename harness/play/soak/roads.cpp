#include "harness/play/soak/roads.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <nanoflann.hpp>
#include <numbers>
#include <utility>

#include "harness/engine/dice.h"

namespace respawn::fuel {
namespace {

using glm::dvec3;

constexpr double kJoinDistance = 0.5;
constexpr double kBridgeHeight = 3;  // roads this far above each other do not meet

/// A missing height is NaN, which is never too far from another.
bool meet(dvec3 a, dvec3 b) {
  return flat_distance(a, b) <= kJoinDistance && !(std::abs(a.y - b.y) > kBridgeHeight);
}

dvec3 nearest_on_segment(dvec3 a, dvec3 b, dvec3 point) {
  const glm::dvec2 along(b.x - a.x, b.z - a.z);
  const double share =
      glm::dot(glm::dvec2(point.x - a.x, point.z - a.z), along) / glm::dot(along, along);
  return a + (b - a) * std::clamp(share, 0.0, 1.0);
}

/// A k-d tree of points, for finding those that may meet a straight piece of road.
class PointIndex {
 public:
  explicit PointIndex(std::span<const dvec3> points) : points_(points) {}

  /// Visits the number of each point that meets the line, and of a few others.
  void for_each_near(dvec3 from, dvec3 to, const auto& visit) const {
    if (points_.empty()) return;
    // The margins are a little wide, so that rounding loses no point.
    const dvec3 margin(kNearDistance, kBridgeHeight + 1, kNearDistance);
    Line line{from, to, glm::min(from, to) - margin, glm::max(from, to) + margin};
    if (std::isnan(from.y + to.y)) {
      line.low.y = -INFINITY;
      line.high.y = INFINITY;
    }
#if NANOFLANN_VERSION >= 0x150
    walk(*tree_.root_node_, tree_.root_bbox_, tree_.vAcc_, line, visit);
#else
    walk(*tree_.root_node, tree_.root_bbox, tree_.vAcc, line, visit);
#endif
  }

  // nanoflann reads the points through these three.
  std::size_t kdtree_get_point_count() const { return points_.size(); }
  double kdtree_get_pt(std::size_t point, std::size_t axis) const {
    const double coordinate = points_[point][static_cast<int>(axis)];
    return std::isnan(coordinate) ? no_height_ : coordinate;
  }
  static bool kdtree_get_bbox(auto& /*box*/) { return false; }

 private:
  using Metric = nanoflann::L2_Simple_Adaptor<double, PointIndex>;
  using Tree = nanoflann::KDTreeSingleIndexAdaptor<Metric, PointIndex, 3>;
  struct Line {
    dvec3 from, to;
    dvec3 low, high;  ///< The box that holds whatever may meet it.
  };

  static constexpr std::size_t kPointsALeaf = 24;
  static constexpr double kNearDistance = 1.01 * kJoinDistance;

  static double above_all(std::span<const dvec3> points) {
    double highest = 0;
    for (const dvec3 point : points) highest = std::fmax(highest, point.y);
    return highest + 1;
  }

  bool may_meet(const Tree::BoundingBox& box, const Line& line) const {
    const auto& [x, y, z] = box;
    if (x.high < line.low.x || x.low > line.high.x || z.high < line.low.z || z.low > line.high.z)
      return false;
    if (y.high < no_height_ && (y.high < line.low.y || y.low > line.high.y)) return false;
    // The box's middle must be no farther from the line than from its own corners. Both are
    // measured across the line, and multiplied by twice its length.
    const dvec3 along = line.to - line.from;
    const double to_middle =
        (x.low + x.high - 2 * line.from.x) * along.z - (z.low + z.high - 2 * line.from.z) * along.x;
    const double to_corner = (x.high - x.low + 2 * kNearDistance) * std::abs(along.z) +
                             (z.high - z.low + 2 * kNearDistance) * std::abs(along.x);
    return std::abs(to_middle) <= to_corner;
  }

  // nanoflann searches only round a point. A circle round a long road can hold nearly every point,
  // which would make joining the roads quadratic, so this walks the tree along the line.
  void walk(const Tree::Node& node, const Tree::BoundingBox& box,
            std::span<const std::uint32_t> order, const Line& line, const auto& visit) const {
    if (node.child1 == nullptr) {
      for (auto i = node.node_type.lr.left; i < node.node_type.lr.right; ++i) visit(order[i]);
      return;
    }
    const auto& cut = node.node_type.sub;
    const auto axis = static_cast<std::size_t>(cut.divfeat);
    Tree::BoundingBox below = box, above = box;
    below[axis].high = cut.divlow;
    above[axis].low = cut.divhigh;
    if (may_meet(below, line)) walk(*node.child1, below, order, line, visit);
    if (may_meet(above, line)) walk(*node.child2, above, order, line, visit);
  }

  std::span<const dvec3> points_;
  // The tree's height for a point that has none, and so meets roads at any height. It is near the
  // others, since a wide empty gap would draw cuts that separate nothing.
  double no_height_ = above_all(points_);
  Tree tree_{3, *this, {kPointsALeaf}};
};

/// Returns the junction of each point. One that meets no earlier junction is added as a new one.
std::vector<std::uint32_t> find_junctions(std::span<const dvec3> points,
                                          std::vector<RoadMap::Junction>& junctions) {
  constexpr std::uint32_t kNone = UINT32_MAX;
  // A point that meets several takes the least by this key, and the earliest of equals.
  const auto key = [&](std::uint32_t junction) {
    const dvec3 at = junctions[junction].position;
    return std::pair(std::llround(at.x), std::llround(at.z));
  };
  const PointIndex index(points);
  std::vector<std::uint32_t> found(points.size(), kNone);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (found[i] != kNone) continue;
    const auto added = static_cast<std::uint32_t>(junctions.size());
    junctions.push_back({points[i], {}});
    // Only a new junction searches, so a place that many roads share is searched once.
    index.for_each_near(points[i], points[i], [&](std::size_t other) {
      if (other < i || !meet(points[i], points[other])) return;
      if (found[other] == kNone || key(added) < key(found[other])) found[other] = added;
    });
  }
  return found;
}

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
  std::vector<dvec3> points;
  for (const Road& road : roads) points.insert(points.end(), road.begin(), road.end());
  const std::vector<std::uint32_t> junction_of = find_junctions(points, junctions_);
  std::size_t first = 0;
  for (const Road& road : roads) {
    for (std::size_t i = first + 1; i < first + road.size(); ++i)
      connect(junction_of[i - 1], junction_of[i]);
    first += road.size();
  }
  join_dead_ends();

  double total = 0;
  for (Junction& junction : junctions_) {
    std::ranges::sort(junction.neighbours);
    junction.neighbours.erase(std::unique(junction.neighbours.begin(), junction.neighbours.end()),
                              junction.neighbours.end());
    for (const std::uint32_t other : junction.neighbours) {
      // Each piece of road is counted from both its ends.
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
  std::vector<std::uint32_t> ends;
  std::vector<dvec3> end_points;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> segments;
  for (std::uint32_t a = 0; a < junctions_.size(); ++a) {
    if (junctions_[a].neighbours.size() == 1) {
      ends.push_back(a);
      end_points.push_back(junctions_[a].position);
    }
    for (const std::uint32_t b : junctions_[a].neighbours) {
      if (a < b) segments.emplace_back(a, b);
    }
  }
  const PointIndex index(end_points);
  for (const std::pair<std::uint32_t, std::uint32_t>& segment : segments) {
    const dvec3 from = junctions_[segment.first].position;
    const dvec3 to = junctions_[segment.second].position;
    index.for_each_near(from, to, [&](std::size_t i) {
      if (ends[i] == segment.first || ends[i] == segment.second) return;
      if (!meet(nearest_on_segment(from, to, end_points[i]), end_points[i])) return;
      connect(ends[i], segment.first);
      connect(ends[i], segment.second);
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
      // The middle column has every road, so that all the rows are connected.
      if (row > 0 && (column == 3 || random.below(3) > 0)) {
        roads.push_back(winding_road(towns[towns.size() - kSide], town, random));
      }
      towns.push_back(town);
    }
  }
  return roads;
}

}  // namespace respawn::fuel
