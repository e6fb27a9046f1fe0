#pragma once
#include <map>

#include "harness/warfare/world.h"

namespace respawn::warfare {

// clang-format off
enum class VictimClass : std::uint8_t {
  kMan, kMotorcycle, kBuilding, kBaseStructure, kStatic, kCar, kShip, kTank, kHelicopter, kPlane,
};
// clang-format on
enum class Team : std::uint8_t { kPlayer, kAi, kNone };
enum class Credited : std::uint8_t { kKiller, kLastHit };
enum class Statistic : std::uint8_t { kCasualties, kVehiclesLost };

inline constexpr auto kVictimClasses =
    names_of<VictimClass>("man", "motorcycle", "building", "base_structure", "static", "car",
                          "ship", "tank", "helicopter", "plane");
inline constexpr auto kTeams = names_of<Team>("player", "ai", "none");
inline constexpr auto kCredited = names_of<Credited>("killer", "last_hit");
inline constexpr auto kStatistics = names_of<Statistic>("casualties", "vehicles_lost");

struct Victim {
  VictimClass kind = VictimClass::kMan;
  Side side = Side::kWest;
  std::optional<float> price;  ///< None if it is not in the catalogue.
  bool player = false;
  float score = 0;
};

/// Someone else in an actor's vehicle.
struct Crewmate {
  std::string team;
  bool alive = true;
  bool player = true;
};

struct Actor {
  Side side = Side::kEast;
  bool alive = true;
  bool player = false;
  bool renegade = false;
  Team team = Team::kPlayer;
  std::vector<Crewmate> crew;
};

struct KillQuery {
  Victim victim;
  std::optional<Actor> killer;  ///< None also for a suicide.
  std::optional<Actor> last_hit;
  double hit_age = 0;
  double hit_damage = 1;
};

struct KillDecision {
  std::optional<Credited> credited;
  int cleanups = 0;
  std::optional<Statistic> statistic;
  double score = 0;
  double money = 0;
  std::map<std::string, double> assists;  ///< By team.
  const char* why = "";
};

KillDecision score_kill(const Parameters& params, const KillQuery& query, Defects defects);

}  // namespace respawn::warfare
