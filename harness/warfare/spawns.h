#pragma once
#include "harness/warfare/world.h"

namespace respawn::warfare {

struct SpawnList {
  std::vector<Index> spawns;
  std::vector<const char*> why;  ///< One an object: why it is listed or left out.

  bool has(Index index) const;
};

/// Where a dead player may respawn, in the menu's order. Never empty. Linear in the objects.
SpawnList player_spawns(const World& world, Defects defects);

/// The camps and ambulances among which an AI leader draws.
SpawnList ai_candidates(const World& world, Defects defects);

inline constexpr double kHotRadius = 50;

/// A hostile that a scan finds.
bool is_threat(const World& world, const Object& object);

}  // namespace respawn::warfare
