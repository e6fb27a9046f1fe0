#include "harness/warfare/invariants.h"

#include <algorithm>

namespace respawn::warfare {
namespace {

using enum Defect;

bool is_hot(const World& world, const Object& camp) {
  const auto threatens = [&](const Object& other) {
    const bool in_the_open =
        is_vehicle(other.type) || (other.type == Type::kLeader && !other.vehicle);
    return in_the_open && other.alive && is_hostile(world, other.side) &&
           distance(other.position, camp.position) <= 50;
  };
  return world.params.camps_rule > 0 && distance(camp.position, world.death) < 50 &&
         std::ranges::any_of(world.objects, threatens);
}

class Judge {
 public:
  Judge(const World& world, Defects defects) : world_(world), defects_(defects) {}

  [[nodiscard]] Defects broken() const { return broken_; }

  void player(const Purse& purse) {
    for (const Index spawn : player_spawns(world_, defects_).spawns) {
      listed(spawn);
      const Outcome outcome = arrive(world_, spawn, purse, defects_);
      claim(kAmbulancePreviewMismatch, world_[spawn].type != Type::kAmbulance || outcome.in_cargo);
      Purse rich = purse;
      rich.funds = INFINITY;
      const bool at_base = outcome.at == world_.hq || is_structure(world_[outcome.at].type);
      const bool is_free = world_.params.penalty == 5 && at_base &&
                           arrive(world_, spawn, rich, defects_).custom_gear;
      claim(kMode5GearLoss, !is_free || outcome.custom_gear);
    }
  }

  void menu(const MenuQuery& query, const MenuDecision& decision) {
    for (std::size_t i = 1; i < decision.views.size(); ++i) {
      const Index before = decision.views[i - 1].selected;
      claim(kReopenResetsSelection, query.events[i - 1].kind != MenuEvent::Kind::kReopen ||
                                        !decision.views[i].list.has(before) ||
                                        decision.views[i].selected == before);
    }
    if (!decision.outcome) return;
    const World& end = decision.world_at_end;
    const Index spawn = decision.outcome->spawn;
    claim(kStaleSelection, spawn == end.start || player_spawns(end, defects_).has(spawn));
  }

  void ai(const AiQuery& query) {
    const AiDecision decision = respawn_ai(world_, query, defects_);
    for (const Index candidate : decision.candidates.spawns) listed(candidate);
    claim(kSquadIgnoresTakeover,
          query.interrupt != Interrupt::kTakeover || !decision.returns_after);
    if (!decision.returns_after) return;

    const auto reachable =
        std::span(query.tiers)
            .first(std::min(query.tiers.size(), static_cast<std::size_t>(query.gear_level) + 1));
    claim(kAiLoadoutTier,
          decision.loadout || std::ranges::count(reachable, 0) == std::ssize(reachable));
    World later = world_;
    later.apply(query.events);
    for (const Index place : decision.destinations) {
      if (decision.candidates.has(place)) {
        const bool lost = !later[place].alive || (world_.owns(place) && !later.owns(place));
        claim(kAiStaleCandidates, !lost);
      } else {
        claim(kDeadHqSpawn, later[place].alive);
        claim(kAiStaleCandidates, later.owns(place));
      }
    }
  }

  void kill(const KillQuery& query) {
    const KillDecision decision = score_kill(world_.params, query, defects_);
    const bool counted = query.victim.side == Side::kWest || query.victim.side == Side::kEast;
    claim(kUncountedDeath, decision.statistic.has_value() == counted);
    claim(kDoubleCleanup, decision.cleanups <= 1);
    const std::optional<Actor>& killer =
        decision.credited == Credited::kLastHit ? query.last_hit : query.killer;
    if (!killer || killer->team != Team::kPlayer || decision.money <= 0) return;
    for (const Crewmate& mate : killer->crew) {
      claim(kAssistNeverPaid, !mate.alive || !mate.player || decision.assists.contains(mate.team));
    }
  }

  void placement(const PlacementQuery& query) {
    constexpr double kRounding = 1e-6;
    const Placement placed = place_near(query, defects_);
    const double beyond =
        distance(placed.position, {query.anchor.x, query.anchor.y, 0}) - query.inner_radius();
    claim(kWaterRetryDrift, placed.ended && beyond > -kRounding && beyond < 10 + kRounding);
  }

  void timeline(const Timeline& timeline) {
    const std::vector<PlayerState> players = run_timeline(world_, timeline, defects_).players;
    for (std::size_t i = 0; i < players.size(); ++i) {
      const PlayerState& state = players[i];
      for (const auto& [object, count] : state.fired_handlers)
        claim(kStackedFiredHandlers, count <= 1);
      for (std::size_t owner = 0; owner < players.size() && state.joined_time; ++owner) {
        const bool due =
            players[owner].tent && timeline.players[owner].side == timeline.players[i].side;
        claim(kOrphanedMashMarker, state.markers.contains(owner) == due);
      }
      if (state.joined_at && state.joined_time >= 30) joined_late(*state.joined_at);
    }
  }

 private:
  void claim(Defect invariant, bool holds) {
    if (!holds) broken_.add(invariant);
  }

  void listed(Index spawn) {
    const Object& object = world_[spawn];
    claim(kEnemyAmbulance, world_.owns(spawn));
    claim(kDeadHqSpawn, object.alive || object.type == Type::kTown);
    claim(kClassicHotCamp, object.type != Type::kCamp || !is_hot(world_, object));
    const auto its_camp = [&](const Object& other) {
      return other.type == Type::kCamp && other.town == spawn;
    };
    claim(kZeroCampTown,
          object.type != Type::kTown || std::ranges::any_of(world_.objects, its_camp));
  }

  void joined_late(Index place) {
    claim(kDeadHqSpawn, world_[place].alive);
    for (Index i = world_.objects.size(); i-- > 0;) {
      if (!is_factory(world_[i].type) || !world_[i].alive || !world_.owns(i)) continue;
      claim(kJoinSkipsFactories, place == i);
      return;
    }
  }

  const World& world_;
  Defects defects_;
  Defects broken_;
};

}  // namespace

Defects broken_invariants(const Situation& situation, Defects defects) {
  const World& world = situation.world;
  Judge judge(world, defects);
  switch (situation.kind) {
    case Kind::kPlayer:
      judge.player(situation.menu.purse);
      break;
    case Kind::kMenu:
      judge.menu(situation.menu, run_menu(world, situation.menu, defects));
      break;
    case Kind::kCountdown:
      judge.menu(situation.menu, run_countdown(world, situation.menu, defects));
      break;
    case Kind::kAi:
      judge.ai(situation.ai);
      break;
    case Kind::kKill:
      judge.kill(situation.kill);
      break;
    case Kind::kPlacement:
      judge.placement(situation.placement);
      break;
    case Kind::kTimeline:
      judge.timeline(situation.timeline);
      break;
  }
  return judge.broken();
}

}  // namespace respawn::warfare
