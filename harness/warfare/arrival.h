// Where and with what a player arrives at a spawn.
#pragma once
#include "harness/warfare/world.h"

namespace respawn::warfare {

struct Purse {
  double funds = 0;
  std::optional<double> gear_cost;  ///< None without saved custom gear.
  bool wants_default = false;
};

struct Outcome {
  Index spawn = 0;
  Index at = 0;  ///< The anchor.
  bool in_cargo = false;
  bool custom_gear = false;
  double charged = 0;
};

Outcome arrive(const World& world, Index spawn, const Purse& purse, Defects defects);

struct Pond {
  Point centre;
  double radius = 0;
};

inline constexpr double kRingWidth = 10;

struct PlacementQuery {
  Point anchor;
  std::vector<Pond> water;
  bool ai = false;
  std::uint64_t seed = 1;

  double inner_radius() const { return ai ? 20 : 10; }
};

struct Placement {
  Point position;
  double from_anchor = 0;
  int draws = 0;
  bool on_water = false;
  bool ended = true;  ///< False if the model gave up a search that the mission would go on with.
};

Placement place_near(const PlacementQuery& query, Defects defects);

}  // namespace respawn::warfare
