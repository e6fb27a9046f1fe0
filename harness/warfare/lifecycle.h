// Joining, dying, handlers, actions and the MASH, over a timeline of events.
#pragma once
#include <map>
#include <set>

#include "harness/warfare/world.h"

namespace respawn::warfare {

enum class Role : std::uint8_t { kSpotter, kOfficer, kSoldier, kEngineer, kSpecOps, kMedic };
enum class Deed : std::uint8_t { kJoin, kDie, kEnter, kLeave, kDeploy, kUndeploy, kLoseTent };

inline constexpr auto kRoles =
    names_of<Role>("spotter", "officer", "soldier", "engineer", "spec-ops", "medic");
inline constexpr auto kDeeds =
    names_of<Deed>("join", "die", "enter", "leave", "deploy", "undeploy", "lose_tent");

/// Until then, a joiner starts at the start location.
inline constexpr double kEarlyJoin = 30;

struct Player {
  std::string id;
  Side side = Side::kWest;
  Role role = Role::kSoldier;
  bool commander = false;
  bool own_squad = true;
};

struct TimelineEvent {
  double time = 0;
  Deed deed = Deed::kJoin;
  std::size_t player = 0;
  std::optional<Index> vehicle;  ///< The one entered, or the one that the new body is in.
  Point position;                ///< Of a death or a deployment.
  double bearing = 0;            ///< Degrees from +y.
};

struct Timeline {
  std::vector<Player> players;
  std::vector<TimelineEvent> events;  ///< In order of time.
  double cycle = 5;                   ///< Seconds of one animation cycle.
};

struct Body {
  int killed_handlers = 0;
  int damage_handlers = 0;
  std::multiset<std::string_view> actions;
};

struct PlayerState {
  std::optional<double> joined_time;
  std::optional<Index> joined_at;  ///< None for another side, whose base is not in the world.
  Body body;
  std::vector<Body> corpses;
  int kill_reports = 0;
  int skill_initialisations = 0;
  int skill_applications = 0;
  int ai_cap = 0;  ///< How many AI subordinates he may have, once he has joined.
  int leads_retaken = 0;
  std::vector<double> respawn_times;
  std::vector<std::uint32_t>
      spawns;  ///< Offered at his latest death. His tent follows the world's objects.
  std::map<std::string, int> fired_handlers;  ///< His, by the object that they are on.
  std::optional<Point> tent;
  std::set<std::size_t> markers;  ///< The players whose tents he sees.
};

struct TimelineDecision {
  std::vector<PlayerState> players;
  int units_created = 0;
  std::vector<std::string> log;
};

/// Runs until everything that the events set off has finished.
TimelineDecision run_timeline(const World& world, const Timeline& timeline, Defects defects);

/// Where a player who joins at `time` starts. Structures were built in the world's order.
Index join_location(const World& world, double time, Defects defects);

}  // namespace respawn::warfare
