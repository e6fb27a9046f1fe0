#include "harness/warfare/decision.h"

#include <algorithm>

#include "harness/io/text.h"

namespace respawn::warfare {
namespace {

Json amount(double value) {
  return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json or_null(const auto& value, const auto& convert) {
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

Json timeline_player_json(const Decision& decision, const PlayerState& state) {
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

std::string objects_table(const World& world, const SpawnList& list) {
  Table table{{{"object", "type", "distance", "listed", "why"}}};
  const auto add = [&](Index i, const char* listed) {
    table.rows.push_back({world[i].id, std::string(kTypes[world[i].type]),
                          fmt::format("{:.0f} m", world.distance_to(i, world.death)), listed,
                          list.why[i]});
  };
  for (const Index spawn : list.spawns) add(spawn, "yes");
  for (Index i = 0; i < list.why.size(); ++i) {
    if (!list.has(i)) add(i, "no");
  }
  return table.to_text();
}

std::string plain(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.empty()) return "none";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float())
    return fmt::format("{:.10g}", std::round(value.get<double>() * 100) / 100);
  if (!value.is_structured()) return dump(value);
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    parts.push_back(value.is_object() ? fmt::format("{}: {}", item.key(), plain(item.value()))
                                      : plain(item.value()));
  }
  return joined(parts);
}

/// A key a line; each outcome has its own.
std::string lines_of(const Json& decision, const std::string& indent) {
  std::string text;
  for (const auto& item : decision.items()) {
    if (item.key() != "outcomes") {
      text += indent + printable(item.key() + ": " + plain(item.value())) + "\n";
      continue;
    }
    for (const Json& outcome : item.value()) text += "outcome: " + printable(plain(outcome)) + "\n";
  }
  return text;
}

std::string ai_reasons(const World& world, const AiQuery& query, AiDecision ai) {
  for (Index i = 0; i < ai.candidates.why.size(); ++i) {
    if (world[i].type != Type::kCamp && world[i].type != Type::kAmbulance)
      ai.candidates.why[i] = "only a fallback";
  }
  std::string text = query.stored.force
                         ? "The stored respawn is 'force', so there are no candidates.\n"
                         : objects_table(world, ai.candidates);
  text += ai.returns_after ? fmt::format("The leader returns after {} s.\n", *ai.returns_after)
                           : "The respawn is called off during the wait.\n";
  if (ai.units_created > 0) text += "The count of units created rises by 1.\n";
  if (!ai.keeps_watching) text += "A player leads now, so the squad loop ends for good.\n";
  return text;
}

std::string reasons(const Decision& decision) {
  if (decision.ai) return ai_reasons(decision.world, decision.situation.ai, *decision.ai);
  if (decision.kill) return fmt::format("why: {}\n", decision.kill->why);
  if (decision.placement) return "";
  if (!decision.timeline)
    return objects_table(decision.world,
                         decision.menu ? decision.menu->first_list : decision.spawns);
  std::string text;
  for (const std::string& line : decision.timeline->log) text += printable(line) + "\n";
  return text;
}

std::string in_short(const Json& value) {
  constexpr std::size_t kLongest = 200;
  const std::string text = dump(value);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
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
  for (const Index spawn : decision.spawns.spawns)
    decision.outcomes.push_back(arrive(world, spawn, menu.gear, defects));
  return decision;
}

void write_json(const Decision& decision, const TextSink& write) {
  if (!decision.timeline) return write(dump(to_json(decision)));
  write(R"({"players":{)");
  for (std::size_t i = 0; i < decision.timeline->players.size(); ++i) {
    write((i > 0 ? "," : "") + dump(decision.situation.timeline.players[i].id) + ":");
    write(dump(timeline_player_json(decision, decision.timeline->players[i])));
  }
  write(fmt::format(R"(}},"units_created":{}}})", decision.timeline->units_created));
}

Json to_json(const Decision& decision) {
  const auto& [kind, world, menu, ai, kill, placement, timeline] = decision.situation;
  if (decision.menu) return menu_json(world, *decision.menu);
  if (decision.ai) return ai_json(world, ai, *decision.ai);
  if (decision.kill) return kill_json(kill, *decision.kill);
  if (decision.placement) return placement_json(*decision.placement);
  if (!decision.timeline) return player_json(world, decision);
  std::string text;
  write_json(decision, [&](std::string_view part) { text += part; });
  return Json::parse(text);
}

void explain(const Decision& decision, const TextSink& write) {
  write(reasons(decision));
  if (!decision.timeline) return write(lines_of(to_json(decision), ""));
  for (std::size_t i = 0; i < decision.timeline->players.size(); ++i) {
    write(printable(decision.situation.timeline.players[i].id) + ":\n");
    write(lines_of(timeline_player_json(decision, decision.timeline->players[i]), "  "));
  }
  write(fmt::format("units_created: {}\n", decision.timeline->units_created));
}

std::vector<std::string> differences(const Json& expected, const Json& decided,
                                     const std::string& path) {
  const auto difference = [](const std::string& where, const std::string& wanted,
                             const std::string& is) {
    return fmt::format("{}: expected {}, but {}", where, wanted, is);
  };
  std::vector<std::string> found;
  if (expected.is_object() && decided.is_object() && !expected.empty()) {
    for (const auto& [key, value] : expected.items()) {
      const std::string inner = path.empty() ? key : path + "/" + key;
      if (decided.contains(key)) {
        std::ranges::move(differences(value, decided[key], inner), std::back_inserter(found));
      } else {
        found.push_back(difference(inner, in_short(value), "the decision has no such key"));
      }
    }
  } else if (expected.is_array() && decided.is_array()) {
    // After the first, a missing item would make every other differ too.
    for (std::size_t i = 0; i < std::min(expected.size(), decided.size()) && found.empty(); ++i)
      found = differences(expected[i], decided[i], fmt::format("{}/{}", path, i));
    if (expected.size() != decided.size())
      found.insert(found.begin(), difference(path, count_of(expected.size(), "item", "items"),
                                             fmt::format("it has {}", decided.size())));
  } else if (expected != decided) {
    found.push_back(difference(path, in_short(expected), "it is " + in_short(decided)));
  }
  return found;
}

}  // namespace respawn::warfare
