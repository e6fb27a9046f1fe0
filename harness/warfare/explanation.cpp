#include "harness/io/text.h"
#include "harness/warfare/decision.h"

namespace respawn::warfare {

namespace {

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
    const Json& value = item.value();
    const std::string label = indent + printable(item.key());
    if (item.key() == "outcomes") {
      for (const Json& outcome : value)
        text += fmt::format("outcome: {}\n", printable(plain(outcome)));
    } else {
      text += fmt::format("{}: {}\n", label, printable(plain(value)));
    }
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

}  // namespace

void explain(const Decision& decision, const TextSink& write) {
  write(reasons(decision));
  if (!decision.timeline) return write(lines_of(to_json(decision), ""));
  for (std::size_t i = 0; const PlayerState& state : decision.timeline->players) {
    write(printable(decision.situation.timeline.players[i++].id) + ":\n");
    write(lines_of(to_json(decision, state), "  "));
  }
  write(fmt::format("units_created: {}\n", decision.timeline->units_created));
}

}  // namespace respawn::warfare
