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

Json player_json(const World& world, const Decision& decision) {
  const std::vector<Index>& spawns = decision.spawns.spawns;
  Json outcomes = Json::array();
  for (const Outcome& outcome : decision.outcomes) outcomes.push_back(outcome_json(world, outcome));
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

Json ai_json(const World& world, const AiQuery& query, const AiDecision& ai) {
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

Json kill_json(const KillQuery& query, const KillDecision& kill) {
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

Json placement_json(const Placement& placed) {
  return {{"position", coordinates(placed.position)},
          {"distance", placed.from_anchor},
          {"draws", placed.draws},
          {"on_water", placed.on_water},
          {"ended", placed.ended}};
}

Json timeline_json(const Decision& decision, const TimelineDecision& game) {
  Json all{{"players", Json::object()}, {"units_created", game.units_created}};
  all["players"].get_ref<Json::object_t&>().reserve(game.players.size());
  for (std::size_t i = 0; i < game.players.size(); ++i)
    all["players"][decision.situation.timeline.players[i].id] = to_json(decision, game.players[i]);
  return all;
}

}  // namespace

Decision decide(const Situation& situation, Defects defects) {
  const auto& [kind, world, menu, ai, kill, placement, timeline] = situation;
  Decision decision{situation};
  if (kind == Kind::kMenu) decision.menu = run_menu(world, menu, defects);
  if (kind == Kind::kCountdown) decision.menu = run_countdown(world, menu, defects);
  if (kind == Kind::kAi) decision.ai = respawn_ai(world, ai, defects);
  if (kind == Kind::kKill) decision.kill = score_kill(world.params, kill, defects);
  if (kind == Kind::kPlacement) decision.placement = place_near(placement, defects);
  if (kind == Kind::kTimeline) decision.timeline = run_timeline(world, timeline, defects);
  if (kind != Kind::kPlayer) return decision;
  decision.spawns = player_spawns(world, defects);
  Purse rich = menu.purse;
  rich.funds = INFINITY;
  for (const Index spawn : decision.spawns.spawns) {
    decision.outcomes.push_back(arrive(world, spawn, menu.purse, defects));
    decision.with_no_limit_to_funds.push_back(arrive(world, spawn, rich, defects));
  }
  return decision;
}

Json to_json(const Decision& decision, const PlayerState& state) {
  const World& world = decision.world;
  Json markers = Json::array(), spawns = Json::array();
  for (const std::size_t owner : state.markers)
    markers.push_back(decision.situation.timeline.players[owner].id);
  for (const Index spawn : state.spawns)
    spawns.push_back(spawn < world.objects.size() ? world[spawn].id : "tent");
  return {{"joined_at", or_null(state.joined_at, [&](Index place) { return world[place].id; })},
          {"kill_reports", state.kill_reports},
          {"respawns", state.respawn_times},
          {"spawns", std::move(spawns)},
          {"actions", state.body.actions},
          {"killed_handlers", state.body.killed_handlers},
          {"fired_handlers", state.fired_handlers},
          {"tent", or_null(state.tent, coordinates)},
          {"markers", markers},
          {"ai_cap", state.joined_time ? Json(state.ai_cap) : Json()}};
}

void write_json(const Decision& decision, const TextSink& write) {
  if (!decision.timeline) return write(dump(to_json(decision)));
  write(R"({"players":{)");
  for (std::size_t i = 0; const PlayerState& state : decision.timeline->players) {
    write((i > 0 ? "," : "") + dump(decision.situation.timeline.players[i].id) + ":");
    write(dump(to_json(decision, state)));
    ++i;
  }
  write(fmt::format(R"(}},"units_created":{}}})", decision.timeline->units_created));
}

Json to_json(const Decision& decision) {
  const auto& [kind, world, menu, ai, kill, placement, timeline] = decision.situation;
  if (decision.menu) return menu_json(world, *decision.menu);
  if (decision.ai) return ai_json(world, ai, *decision.ai);
  if (decision.kill) return kill_json(kill, *decision.kill);
  if (decision.placement) return placement_json(*decision.placement);
  if (decision.timeline) return timeline_json(decision, *decision.timeline);
  return player_json(world, decision);
}

}  // namespace respawn::warfare
