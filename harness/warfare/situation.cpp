#include "harness/warfare/situation.h"

#include "harness/warfare/world_reader.h"

namespace respawn::warfare {
namespace {

constexpr std::size_t kMaxPlayers = 200;
constexpr std::size_t kMaxSpawnViews = 2'000'000;  // a menu's events times its objects
constexpr EnumSet<Kind> kWithAMenu{Kind::kPlayer, Kind::kMenu, Kind::kCountdown};

Fields::Keys keys_of(Kind kind) {
  Fields::Keys keys{"kind", "params", "side", "threeway", "range_level", "death", "objects"};
  const auto add_for = [&](EnumSet<Kind> kinds, const Fields::Keys& more) {
    if (kinds.has(kind)) keys.insert(keys.end(), more.begin(), more.end());
  };
  add_for(kWithAMenu, {"funds", "gear_cost", "wants_default"});
  add_for({Kind::kMenu, Kind::kCountdown, Kind::kAi, Kind::kTimeline}, {"events"});
  add_for({Kind::kMenu}, {"late"});
  add_for({Kind::kAi}, {"path", "gear_level", "tiers", "stored", "autonomous", "order", "interrupt",
                        "interrupt_at"});
  add_for({Kind::kKill}, {"victim", "killer", "last_hit"});
  add_for({Kind::kPlacement}, {"anchor", "water", "ai", "seed"});
  add_for({Kind::kTimeline}, {"players", "cycle"});
  return keys;
}

/// The 't' of an event, which may not lie before `previous`.
double time_of(const Fields& event, double previous) {
  event.require("t");
  const double time = event.number("t", 0).value_or(0);
  if (time >= previous) return time;
  throw event.error_at("t", fmt::format("time runs backwards, from {} to {}", previous, time));
}

MenuEvent read_menu_event(const Fields& situation, const Json& value, bool timed,
                          WorldReader& reader) {
  // Only a menu reopens, and only a countdown closes or dies.
  static constexpr auto kWords = names_of<EventKind>("reopen", "toggle_gear", "close", "die");
  const auto words = timed ? std::span(kWords.names).last(3) : std::span(kWords.names).first(2);
  const auto kind_named = [&](const Json& word) {
    return kWords.find(words[situation.index_among(word, "event", words)]).value();
  };
  if (!timed && !value.is_object()) return {kind_named(value)};
  const Fields event = situation.child(value, "an event");
  if (timed && event.find("do") != nullptr)
    return {kind_named(event.allow({"t", "do"}).require("do"))};
  Fields::Keys keys = timed ? Fields::Keys{"t"} : Fields::Keys{};
  keys.emplace_back("click");
  if (const std::optional<Point> click = event.point("click")) {
    event.allow(keys);
    return {.kind = EventKind::kClick, .click = {click->x, click->y, 0}};
  }
  return {.kind = EventKind::kChange, .change = reader.change(event, keys)};
}

MenuQuery read_menu(const Fields& situation, bool timed, WorldReader& reader) {
  MenuQuery query{{situation.number("funds").value_or(0), situation.number("gear_cost", 0),
                   situation.flag("wants_default")}};
  const std::size_t most = std::min(kMaxEvents, kMaxSpawnViews / reader.world().objects.size());
  double previous = 0;
  for (const Json& value : situation.list("events", most)) {
    MenuEvent& event = query.events.emplace_back(read_menu_event(situation, value, timed, reader));
    if (!timed) continue;
    event.time = time_of(situation.child(value, "an event"), previous);
    previous = event.time;
    if (event.time >= reader.world().params.delay) {
      throw situation.error(value, fmt::format("the countdown ends at {} s, before this event",
                                               reader.world().params.delay));
    }
  }
  query.late = reader.changes(situation, "late");
  return query;
}

AiQuery read_ai(const Fields& situation, WorldReader& reader) {
  AiQuery query;
  query.path = situation.choice("path", kAiPaths).value_or(query.path);
  query.gear_level = situation.whole("gear_level", 0, 5, 0);
  if (situation.find("tiers") != nullptr) query.tiers.clear();
  for (const Json& count : situation.list("tiers", 6))
    query.tiers.push_back(situation.whole_value(count, "tiers", 0, 1000));
  if (const Json* stored = situation.find("stored")) {
    query.stored.force = *stored == "force";
    if (!query.stored.force) query.stored.object = reader.reference(situation, "stored");
  }
  query.autonomous = situation.flag("autonomous");
  query.order = situation.choice("order", kOrders).value_or(query.order);
  query.events = reader.changes(situation, "events");
  query.interrupt = situation.choice("interrupt", kInterrupts);
  query.interrupt_at = situation.number("interrupt_at", 0, reader.world().params.delay).value_or(0);
  return query;
}

Actor read_actor(const Fields& fields, Fields::Keys keys) {
  keys.insert(keys.end(), {"side", "alive", "player", "renegade", "team", "crew"});
  fields.allow(keys);
  Actor actor{fields.choice("side", kSides).value_or(Side::kEast), fields.flag("alive", true),
              fields.flag("player"), fields.flag("renegade"),
              fields.choice("team", kTeams).value_or(Team::kPlayer)};
  for (const Json& value : fields.list("crew", kMaxPlayers)) {
    const Fields mate = fields.child(value, "a crewmate").allow({"team", "alive", "player"});
    actor.crew.push_back({mate.text("team"), mate.flag("alive", true), mate.flag("player", true)});
  }
  return actor;
}

KillQuery read_kill(const Fields& situation) {
  KillQuery query;
  if (const Json* value = situation.find("victim")) {
    const Fields victim =
        situation.child(*value, "the victim").allow({"class", "side", "price", "player", "score"});
    query.victim.kind = victim.choice("class", kVictimClasses).value_or(VictimClass::kMan);
    query.victim.side = victim.choice("side", kSides).value_or(Side::kWest);
    if (const std::optional<double> price = victim.number("price", 0))
      query.victim.price = static_cast<float>(*price);
    query.victim.player = victim.flag("player");
    query.victim.score = static_cast<float>(victim.number("score").value_or(0));
  }
  if (const Json* killer = situation.find("killer"); killer != nullptr && *killer != "self") {
    query.killer = read_actor(situation.child(*killer, "a killer other than \"self\""), {});
  }
  if (const Json* value = situation.find("last_hit")) {
    const Fields hit = situation.child(*value, "last_hit");
    query.last_hit = read_actor(hit, {"age", "damage"});
    query.hit_age = hit.number("age", 0).value_or(0);
    query.hit_damage = hit.number("damage", 0).value_or(1);
  }
  return query;
}

PlacementQuery read_placement(const Fields& situation) {
  PlacementQuery query{.anchor = situation.point("anchor").value_or(Point{}),
                       .ai = situation.flag("ai")};
  query.seed = static_cast<std::uint64_t>(situation.whole("seed", 0, INT32_MAX, 1));
  for (const Json& value : situation.list("water", kMaxEvents)) {
    const Fields area = situation.child(value, "water").allow({"pos", "radius"});
    query.water.push_back(
        {area.point("pos").value_or(Point{}), area.number("radius", 0).value_or(0)});
  }
  return query;
}

Timeline read_timeline(const Fields& situation, const WorldReader& reader) {
  if (!reader.world().all_of(Type::kMash).empty()) {
    throw situation.error_at("objects",
                             "in a timeline a MASH has an owner, so a player must deploy it");
  }
  Timeline timeline;
  timeline.cycle = situation.number("cycle", 0.1, 60).value_or(timeline.cycle);
  Fields::Keys ids;
  for (const Json& value : situation.list("players", kMaxPlayers)) {
    const Fields player =
        situation.child(value, "a player").allow({"id", "side", "role", "commander", "own_squad"});
    const std::string id = player.text("id");
    if (std::ranges::find(ids, id) != ids.end())
      throw player.error("duplicate id " + in_quotes(id));
    ids.emplace_back(player.require("id").get_ref<const std::string&>());
    timeline.players.push_back({id, player.choice("side", kSides).value_or(reader.world().side),
                                player.choice("role", kRoles).value_or(Role::kSoldier),
                                player.flag("commander"), player.flag("own_squad", true)});
  }
  double previous = 0;
  for (const Json& value : situation.list("events", kMaxEvents)) {
    const Fields event =
        situation.child(value, "an event").allow({"t", "do", "who", "vehicle", "pos", "bearing"});
    previous = time_of(event, previous);
    const auto action = static_cast<PlayerAction>(
        event.index_among(event.require("do"), "event", kPlayerActions.names));
    if (action == PlayerAction::kEnter && event.find("vehicle") == nullptr)
      throw event.error("'enter' needs 'vehicle'");
    timeline.events.push_back(
        {previous, action, event.index_among(event.require("who"), "player", ids),
         reader.vehicle(event, "vehicle"), event.point("pos").value_or(Point{}),
         event.number("bearing").value_or(0)});
  }
  return timeline;
}

/// `value` lies in `document`, and its params override `base`.
Situation read_situation(const JsonDocument& document, const Json& value, const Parameters& base) {
  const Fields fields(document, value, "the situation");
  Situation situation{fields.choice("kind", kKinds).value_or(Kind::kPlayer)};
  const Kind kind = situation.kind;
  fields.allow(keys_of(kind));
  WorldReader reader(fields, base, kind != Kind::kKill && kind != Kind::kPlacement);
  situation.world = reader.world();
  if (kind == Kind::kAi) situation.ai = read_ai(fields, reader);
  if (kind == Kind::kKill) situation.kill = read_kill(fields);
  if (kind == Kind::kPlacement) situation.placement = read_placement(fields);
  if (kind == Kind::kTimeline) situation.timeline = read_timeline(fields, reader);
  if (kWithAMenu.has(kind)) situation.menu = read_menu(fields, kind == Kind::kCountdown, reader);
  return situation;
}

bool is_blank(std::string_view line) {
  line = trim(line);
  return line.empty() || line.starts_with("//") || line == "\x1A";
}

}  // namespace

Situation parse_situation(Json value) {
  const JsonDocument document(std::move(value));
  return read_situation(document, document.root(), {});
}

void read_cases(LineReader& lines, const Parameters& base,
                const std::function<void(const Case&)>& visit) {
  std::size_t count = 0;
  const auto read_case = [&](const JsonDocument& document, const Json& value) {
    const Fields fields(document, value, "a case");
    ++count;
    const std::string number = fmt::format("situation {}", count);
    if (!value.contains("situation") && !value.contains("name"))
      return visit({number, read_situation(document, value, base), document});
    fields.allow({"name", "situation", "expect"});
    visit({fields.find("name") != nullptr ? fields.text("name") : number,
           read_situation(document, fields.require("situation"), base), document,
           fields.find("expect")});
  };
  const auto read_document = [&](const JsonDocument& document) {
    if (!document.root().is_array()) return read_case(document, document.root());
    for (const Json& value : document.root()) read_case(document, value);
  };
  std::string text = lines.rest(kMaxJsonMiB);
  std::string_view rest = text;
  bool is_json_lines = false;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    if (is_blank(line)) continue;
    // The file is JSON Lines if its first line is a whole document.
    if (!is_json_lines && !Json::accept(line, true)) break;
    is_json_lines = true;
    read_document(JsonDocument(std::string(line), lines.name(), number));
  }
  if (!is_json_lines) read_document(JsonDocument(std::move(text), lines.name()));
}

}  // namespace respawn::warfare
