// The mission's respawn rules. Each is a function from a world, a query and the defects that are
// switched on to a decision.
#pragma once
#include <cstdint>
#include <map>
#include <set>

#include "harness/io/names.h"
#include "harness/warfare/world.h"

namespace respawn::warfare {

enum class Defect : std::uint8_t {
  kMode5GearLoss,
  kZeroCampTown,
  kAmbulancePreviewMismatch,
  kStackedFiredHandlers,
  kAiLoadoutTier,
  kOrphanedMashMarker,
  kEnemyAmbulance,
  kDeadHqSpawn,
  kClassicHotCamp,
  kStaleSelection,
  kReopenResetsSelection,
  kAiStaleCandidates,
  kSquadIgnoresTakeover,
  kUncountedDeath,
  kDoubleCleanup,
  kAssistNeverPaid,
  kWaterRetryDrift,
  kJoinSkipsFactories,
  kDoubleSkillInit,
};

/// The defects that are switched on.
using Defects = EnumSet<Defect>;

inline constexpr auto kDefects = names_of<Defect>(
    "mode5-gear-loss", "zero-camp-town", "ambulance-preview-mismatch", "stacked-fired-handlers",
    "ai-loadout-tier", "orphaned-mash-marker", "enemy-ambulance", "dead-hq-spawn",
    "classic-hot-camp", "stale-selection", "reopen-resets-selection", "ai-stale-candidates",
    "squad-ignores-takeover", "uncounted-death", "double-cleanup", "assist-never-paid",
    "water-retry-drift", "join-skips-factories", "double-skill-init");

inline constexpr Defects kOriginal{kDefects};
inline constexpr Defects kFixed{};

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

struct GearRequest {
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

Outcome arrive(const World& world, Index spawn, const GearRequest& gear, Defects defects);

struct WaterArea {
  Point centre;
  double radius = 0;
};

struct PlacementQuery {
  Point anchor;
  std::vector<WaterArea> water;
  bool ai = false;
  std::uint64_t seed = 1;
};

struct Placement {
  Point position;
  double from_anchor = 0;
  int draws = 0;
  bool on_water = false;
  bool ended = true;  ///< False if the model gave up a search that the mission would go on with.
};

Placement place_near(const PlacementQuery& query, Defects defects);

enum class EventKind : std::uint8_t { kReopen, kToggleGear, kClose, kDie, kClick, kChange };

struct MenuEvent {
  EventKind kind = EventKind::kReopen;
  double time = 0;  ///< Since the menu first opened. Only a countdown has it.
  Point click;
  ListChange change;
};

struct MenuQuery {
  GearRequest gear;
  std::vector<MenuEvent> events;
  std::vector<ListChange> late;  ///< After the last rebuild.
};

/// The menu at first, or after an event. A situation may have a thousand, so each has a bit an
/// object.
struct MenuView {
  Index selected = 0;
  std::vector<bool> listed;
  std::vector<bool> markers;
};

struct MenuDecision {
  std::vector<MenuView> views;
  SpawnList first_list;
  World world_at_end;
  SpawnList valid_at_end;
  std::optional<Outcome> outcome;  ///< None if the player died first.
  std::vector<bool> markers_left;
};

/// Each event is followed by a rebuild of the list.
MenuDecision run_menu(const World& world, const MenuQuery& query, Defects defects);

/// Events come at their times while the countdown runs, and the list is rebuilt by the clock.
MenuDecision run_countdown(const World& world, const MenuQuery& query, Defects defects);

enum class AiPath : std::uint8_t { kAdvanced, kSquad };
enum class Interrupt : std::uint8_t { kDeath, kTakeover };
enum class Order : std::uint8_t { kTowns, kMove, kPatrol, kDefense };

inline constexpr auto kAiPaths = names_of<AiPath>("advanced", "squad");
inline constexpr auto kInterrupts = names_of<Interrupt>("death", "takeover");
inline constexpr auto kOrders = names_of<Order>("towns", "move", "patrol", "defense");

/// A team's stored respawn: none, `force`, or an object.
struct Stored {
  bool force = false;
  std::optional<Index> object;

  bool operator==(const Stored&) const = default;
};

struct AiQuery {
  AiPath path = AiPath::kAdvanced;
  int gear_level = 0;
  std::vector<int> tiers{1, 1, 1, 1};  ///< How many loadouts each tier has.
  Stored stored;
  bool autonomous = false;
  Order order = Order::kTowns;
  std::vector<ListChange> events;  ///< During the wait.
  std::optional<Interrupt> interrupt;
  double interrupt_at = 0;  ///< Seconds into the wait.
};

struct AiDecision {
  SpawnList candidates;              ///< Before the wait.
  std::optional<int> returns_after;  ///< None if the respawn is called off.
  World world_at_end;
  std::vector<Index> destinations;
  std::optional<int> loadout;
  bool invalid_pick = false;  ///< From a tier with no loadout.
  Stored stored;
  bool order_reset = false;
  bool target_cleared = false;
  int units_created = 0;
  bool keeps_watching = true;  ///< The squad path's loop ends for good once a player leads.
};

AiDecision respawn_ai(const World& world, const AiQuery& query, Defects defects);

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

enum class Role : std::uint8_t { kSpotter, kOfficer, kSoldier, kEngineer, kSpecOps, kMedic };
enum class PlayerAction : std::uint8_t {
  kJoin,
  kDie,
  kEnter,
  kLeave,
  kDeploy,
  kUndeploy,
  kLoseTent
};

inline constexpr auto kRoles =
    names_of<Role>("spotter", "officer", "soldier", "engineer", "spec-ops", "medic");
inline constexpr auto kPlayerActions =
    names_of<PlayerAction>("join", "die", "enter", "leave", "deploy", "undeploy", "lose_tent");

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
  PlayerAction action = PlayerAction::kJoin;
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
  /// Offered at his latest death. His tent follows the world's objects.
  std::vector<std::uint32_t> spawns;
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

}  // namespace respawn::warfare
