#include <functional>
#include <numbers>
#include <utility>

#include "harness/warfare/rules.h"

namespace respawn::warfare {
namespace {

constexpr double kBodyDelay = 2;
constexpr double kDeployCooldown = 600;
constexpr double kUndeployWait = 240;
constexpr int kDeployCycles = 7;
constexpr int kUndeployCycles = 4;
constexpr double kTentAhead = 10;
constexpr double kSoldiersAiFactor = 1.5;

/// Structures were built in the world's order.
Index join_location(const World& world, double time, Defects defects) {
  if (time < kEarlyJoin) return world.start;
  const std::vector<Index> structures = world.where([&](const Object& object) {
    return is_structure(object.type) && object.alive && object.side == world.side;
  });
  const auto newest = std::find_if(structures.rbegin(), structures.rend(),
                                   [&](Index i) { return is_factory(world[i].type); });
  if (newest != structures.rend() &&
      (structures.size() == 1 || !defects.has(Defect::kJoinSkipsFactories)))
    return *newest;
  return world[world.hq].alive || defects.has(Defect::kDeadHqSpawn) ? world.hq : world.start;
}

/// What has yet to happen, in order of time.
class TaskQueue {
 public:
  double now() const { return now_; }
  void after(double seconds, std::function<void()> task) {
    tasks_.emplace(now_ + seconds, std::move(task));
  }

  void run_until(double time) {
    while (!tasks_.empty() && tasks_.begin()->first <= time) {
      const auto task = tasks_.extract(tasks_.begin());
      now_ = task.key();
      task.mapped()();
    }
    now_ = time;
  }

 private:
  double now_ = 0;
  std::multimap<double, std::function<void()>> tasks_;
};

struct Game {
  const World& world;
  const Timeline& timeline;
  Defects defects;
  TaskQueue tasks;
  TimelineDecision decision;

  /// The marker relay: the deployer tells the server, and the server tells everyone.
  void relay_marker(std::size_t viewer, std::size_t owner) {
    if (defects.has(Defect::kOrphanedMashMarker)) return;
    if (decision.players[viewer].joined_time && decision.players[owner].tent &&
        timeline.players[viewer].side == timeline.players[owner].side) {
      decision.players[viewer].markers.insert(owner);
    }
  }
};

/// One player's machine. Each action returns why it cannot be done, or null.
class Client {
 public:
  Client(Game& game, std::size_t number)
      : game_(game),
        number_(number),
        player_(game.timeline.players[number]),
        state_(game.decision.players[number]) {}

  void act(const TimelineEvent& event) {
    const char* refusal = attempt(event);
    log(refusal == nullptr ? std::string(kPlayerActions[event.action])
                           : fmt::format("cannot {}: {}", kPlayerActions[event.action], refusal));
  }

  /// Once, at the end: a timeline's world never changes, and only the latest death is reported.
  void list_spawns(World& seen) {
    if (!latest_death_ || !is_home_side()) return;
    seen.death = latest_death_->place;
    seen.objects.resize(game_.world.objects.size());
    if (latest_death_->tent)
      seen.objects.push_back({"tent", Type::kMash, *latest_death_->tent, true, player_.side});
    for (const Index spawn : player_spawns(seen, game_.defects).spawns)
      state_.spawns.push_back(static_cast<std::uint32_t>(spawn));
  }

 private:
  const char* attempt(const TimelineEvent& event) {
    if (event.action == PlayerAction::kJoin) return join();
    if (!state_.joined_time) return "he has not joined";
    if (event.action == PlayerAction::kLoseTent)
      return state_.tent ? remove_tent() : "he has no tent";
    if (!has_body_) return "he has no body";
    if (event.action == PlayerAction::kDie) return die(event);
    if (in_menu_) return "he is in the respawn menu";
    if (event.action == PlayerAction::kDeploy) return deploy(event);
    if (event.action == PlayerAction::kUndeploy) return undeploy();
    vehicle_ = event.action == PlayerAction::kEnter ? event.vehicle : std::nullopt;
    if (vehicle_) abort_work();
    return nullptr;
  }

  void log(const std::string& what) {
    game_.decision.log.push_back(fmt::format("{:g} s, {}: {}", now(), player_.id, what));
  }
  double now() const { return game_.tasks.now(); }
  bool is_home_side() const { return player_.side == game_.world.side; }

  void add_fired_handler() {
    if (!game_.defects.has(Defect::kStackedFiredHandlers)) state_.fired_handlers.clear();
    ++state_.fired_handlers[vehicle_ ? game_.world[*vehicle_].id
                                     : fmt::format("body {}", state_.corpses.size() + 1)];
  }

  void equip_body() {
    has_body_ = true;
    ++state_.skill_applications;
    ++state_.body.killed_handlers;
    ++state_.body.damage_handlers;
    state_.body.actions.insert({kRoles[player_.role], "main menu", "ai helpers"});
    if (player_.commander) state_.body.actions.insert("build");
    add_fired_handler();
  }

  void initialise_skills() {
    ++state_.skill_initialisations;
    if (player_.role != Role::kSoldier) return;
    const int raised = static_cast<int>(std::ceil(kSoldiersAiFactor * state_.ai_cap));
    log(fmt::format("his skill raises his AI cap from {} to {}", state_.ai_cap, raised));
    state_.ai_cap = raised;
  }

  const char* join() {
    if (state_.joined_time) return "he has joined already";
    state_.joined_time = now();
    if (is_home_side()) state_.joined_at = join_location(game_.world, now(), game_.defects);
    state_.ai_cap = game_.world.params.players_ai_max;
    initialise_skills();
    if (game_.defects.has(Defect::kDoubleSkillInit)) initialise_skills();
    equip_body();
    add_fired_handler();  // the mission's start-up attaches it twice
    for (std::size_t owner = 0; owner < game_.timeline.players.size(); ++owner)
      game_.relay_marker(number_, owner);
    return nullptr;
  }

  const char* die(const TimelineEvent& event) {
    abort_work();
    state_.kill_reports += state_.body.killed_handlers;
    --state_.body.killed_handlers;
    state_.body.actions.clear();
    state_.corpses.push_back(std::exchange(state_.body, {}));
    has_body_ = false;
    latest_death_ = {event.position, state_.tent};
    game_.tasks.after(kBodyDelay, [this, vehicle = event.vehicle] { take_new_body(vehicle); });
    return nullptr;
  }

  void take_new_body(std::optional<Index> vehicle) {
    vehicle_ = vehicle;
    if (player_.own_squad) ++state_.leads_retaken;
    equip_body();
    ++game_.decision.units_created;
    in_menu_ = true;
    log("has a new body, and the menu opens");
    game_.tasks.after(game_.world.params.delay, [this, life = state_.corpses.size()] {
      if (life != state_.corpses.size()) return;  // dying first cancels the respawn
      in_menu_ = false;
      vehicle_.reset();
      state_.respawn_times.push_back(now());
      log("respawns");
    });
  }

  const char* remove_tent() {
    for (PlayerState& viewer : game_.decision.players) viewer.markers.erase(number_);
    state_.tent.reset();
    return nullptr;
  }

  void abort_work() {
    if (working_) log("stops work on the tent");
    working_ = false;
    ++aborts_;
  }

  const char* start_work(int cycles, std::function<void()> done) {
    working_ = true;
    const double seconds = cycles * game_.timeline.cycle;
    game_.tasks.after(seconds, [this, aborts_before = aborts_, finish = std::move(done)] {
      if (aborts_ != aborts_before) return;
      working_ = false;
      finish();
    });
    return nullptr;
  }

  const char* deploy(const TimelineEvent& event) {
    if (player_.role != Role::kOfficer) return "he is no officer";
    if (game_.world.params.mash == 0) return "MASH respawn is off";
    if (vehicle_ || working_) return "he is busy, or in a vehicle";
    if (now() - deploy_began_ <= kDeployCooldown) return "his last attempt was within 600 s";
    remove_tent();
    deploy_began_ = now();
    const double bearing = event.bearing * std::numbers::pi / 180;
    const Point site{event.position.x + kTentAhead * std::sin(bearing),
                     event.position.y + kTentAhead * std::cos(bearing), event.position.z};
    return start_work(kDeployCycles, [this, site] {
      state_.tent = site;
      for (std::size_t viewer = 0; viewer < game_.timeline.players.size(); ++viewer)
        game_.relay_marker(viewer, number_);
      log("his tent stands");
    });
  }

  const char* undeploy() {
    if (!state_.tent) return "he has no tent";
    if (vehicle_ || working_) return "he is busy, or in a vehicle";
    if (now() - deploy_began_ <= kUndeployWait) return "he deployed it within 240 s";
    return start_work(kUndeployCycles, [this] {
      remove_tent();
      deploy_began_ = -INFINITY;
      log("his tent is packed");
    });
  }

  struct Death {
    Point place;
    std::optional<Point> tent;
  };

  Game& game_;
  std::size_t number_;
  const Player& player_;
  PlayerState& state_;
  bool has_body_ = false;
  bool in_menu_ = false;
  std::optional<Index> vehicle_;
  double deploy_began_ = -INFINITY;
  bool working_ = false;
  int aborts_ = 0;
  std::optional<Death> latest_death_;
};

}  // namespace

TimelineDecision run_timeline(const World& world, const Timeline& timeline, Defects defects) {
  Game game{world, timeline, defects};
  game.decision.players.resize(timeline.players.size());
  std::vector<Client> clients;
  clients.reserve(timeline.players.size());
  for (std::size_t number = 0; number < timeline.players.size(); ++number)
    clients.emplace_back(game, number);
  for (const TimelineEvent& event : timeline.events) {
    game.tasks.run_until(event.time);
    clients[event.player].act(event);
  }
  game.tasks.run_until(INFINITY);
  World seen = world;
  for (Client& client : clients) client.list_spawns(seen);
  return std::move(game.decision);
}

}  // namespace respawn::warfare
