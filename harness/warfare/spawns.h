#pragma once
#include "harness/engine/point_tree.h"
#include "harness/warfare/world.h"

namespace respawn::warfare {

struct SpawnList {
  std::vector<Index> spawns;
  std::vector<const char*> why;  ///< One an object: why it is listed or left out.
  std::vector<bool> listed;      ///< For each object.

  bool has(Index index) const { return index < listed.size() && listed[index]; }
};

/// Where a dead player may respawn, in the menu's order. Never empty. About linear in the objects.
SpawnList player_spawns(const World& world, Defects defects);

/// The camps and ambulances among which an AI leader draws.
SpawnList ai_candidates(const World& world, Defects defects);

inline constexpr double kHotRadius = 50;

/// The hostiles that a scan would find, as far from the death as they could make a camp hot.
class Threats {
 public:
  explicit Threats(const World& world);

  bool are_within(double radius, Point of) const;

 private:
  const World& world_;
  PointTree tree_;
};

}  // namespace respawn::warfare
