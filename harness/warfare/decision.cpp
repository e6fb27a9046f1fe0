#include "harness/warfare/decision.h"

#include <algorithm>

namespace respawn::warfare {
namespace {

Json amount(double value) {
  return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

template <class T, class Convert>
Json or_null(const std::optional<T>& value, Convert convert) {
  return value ? Json(convert(*value)) : Json();
}

Json coordinates(Point point) { return {point.x, point.y, point.z}; }

std::vector<std::string> ids_of(const World& world, const std::vector<Index>& indices) {
  std::vector<std::string> ids;
  ids.reserve(indices.size());
  for (const Index index : indices) ids.push_back(world[index].id);
  return ids;
}

Json outcome_json(const World& world, const Outcome& outcome) {
  return {{"at", world[outcome.at].id},
          {"placement", outcome.in_cargo ? "cargo" : "near"},
          {"gear", outcome.custom_gear ? "custom" : "default"},
          {"charged", amount(outcome.charged)}};
}

Json decide_player(const World& world, const Purse& purse, Defects defects) {
  const std::vector<Index> spawns = player_spawns(world, defects).spawns;
  Json outcomes = Json::array();
  for (const Index spawn : spawns)
    outcomes.push_back(outcome_json(world, arrive(world, spawn, purse, defects)));
  return {{"spawns", ids_of(world, spawns)},
          {"selected", world[world.nearest(spawns, world.death).value_or(world.start)].id},
          {"outcomes", outcomes}};
}

Json menu_json(const World& world, const MenuDecision& menu) {
  Json selected = Json::array();
  for (const MenuView& view : menu.views) selected.push_back(world[view.selected].id);
  return {{"selected", selected}, {"outcome", or_null(menu.outcome, [&](const Outcome& outcome) {
                                     return outcome_json(world, outcome);
                                   })}};
}

Json decide_ai(const World& world, const AiQuery& query, Defects defects) {
  const AiDecision ai = respawn_ai(world, query, defects);
  std::vector<std::string> destinations = ids_of(world, ai.destinations);
  std::ranges::sort(destinations);
  Json decision{
      {"destinations", destinations},
      {"loadout", or_null(ai.loadout, std::identity())},
      {"stored", ai.stored.force ? Json("force")
                                 : or_null(ai.stored.object, [&](Index i) { return world[i].id; })},
      {"order", (ai.order_reset ? "reset_" : "") + std::string(kOrders[query.order])},
      {"target_cleared", ai.target_cleared}};
  if (ai.invalid_pick) decision["invalid_pick"] = true;
  return decision;
}

Json decide_kill(const Parameters& params, const KillQuery& query, Defects defects) {
  const KillDecision kill = score_kill(params, query, defects);
  Json decision{
      {"credited", or_null(kill.credited, [](Credited who) { return kCredited[who]; })},
      {"cleanups", kill.cleanups},
      {"stat", or_null(kill.statistic, [](Statistic which) { return kStatistics[which]; })},
      {"score", amount(kill.score)},
      {"money", amount(kill.money)}};
  const auto has_crew = [](const std::optional<Actor>& actor) {
    return actor && !actor->crew.empty();
  };
  if (has_crew(query.killer) || has_crew(query.last_hit)) decision["assists"] = Json::object();
  for (const auto& [team, money] : kill.assists) decision["assists"][team] = amount(money);
  return decision;
}

Json decide_placement(const PlacementQuery& query, Defects defects) {
  const Placement placed = place_near(query, defects);
  return {{"position", coordinates(placed.position)},
          {"distance", distance(placed.position, {query.anchor.x, query.anchor.y, 0})},
          {"draws", placed.draws},
          {"on_water", placed.on_water},
          {"ended", placed.ended}};
}

Json decide_timeline(const World& world, const Timeline& timeline, Defects defects) {
  const TimelineDecision game = run_timeline(world, timeline, defects);
  Json players = Json::object();
  for (std::size_t i = 0; i < game.players.size(); ++i) {
    const PlayerState& state = game.players[i];
    Json markers = Json::array();
    for (const std::size_t owner : state.markers) markers.push_back(timeline.players[owner].id);
    players[timeline.players[i].id] = {
        {"joined_at", or_null(state.joined_at, [&](Index place) { return world[place].id; })},
        {"kill_reports", state.kill_reports},
        {"respawns", state.respawn_times},
        {"spawns", state.spawns},
        {"actions", state.body.actions},
        {"killed_handlers", state.body.killed_handlers},
        {"fired_handlers", state.fired_handlers},
        {"tent", or_null(state.tent, coordinates)},
        {"markers", markers}};
  }
  return {{"players", players}, {"units_created", game.units_created}};
}

}  // namespace

Json decide(const Situation& situation, Defects defects) {
  const World& world = situation.world;
  switch (situation.kind) {
    case Kind::kPlayer:
      return decide_player(world, situation.menu.purse, defects);
    case Kind::kMenu:
      return menu_json(world, run_menu(world, situation.menu, defects));
    case Kind::kCountdown:
      return menu_json(world, run_countdown(world, situation.menu, defects));
    case Kind::kAi:
      return decide_ai(world, situation.ai, defects);
    case Kind::kKill:
      return decide_kill(world.params, situation.kill, defects);
    case Kind::kPlacement:
      return decide_placement(situation.placement, defects);
    case Kind::kTimeline:
      break;
  }
  return decide_timeline(world, situation.timeline, defects);
}

}  // namespace respawn::warfare
