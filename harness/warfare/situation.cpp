#include "harness/warfare/situation.h"

#include <map>

#include "harness/io/text.h"
#include "harness/warfare/fields.h"

namespace respawn::warfare {
namespace {

constexpr std::size_t kMaxObjects = 20'000;
constexpr std::size_t kMaxEvents = 1000;
constexpr std::size_t kMaxPlayers = 200;
constexpr std::size_t kMaxSpawnViews = 2'000'000;  // a menu's events times its objects

/// Reads a situation's world, and then whatever refers to its objects by id.
class WorldReader {
 public:
  WorldReader(const Fields& situation, const Parameters& base, bool needs_hq) {
    world_.params = base;
    if (const Json* params = situation.find("params"))
      read_parameters(situation.child(*params, "params"));
    require_known_rules(situation);
    world_.side = situation.choice("side", kSides).value_or(Side::kWest);
    if (world_.side == Side::kCivilian)
      throw situation.error_at("side", "civilians do not respawn");
    world_.threeway = situation.flag("threeway");
    world_.range_level = situation.whole("range_level", 0, 2, 0);
    world_.death = situation.point("death").value_or(Point{});
    read_objects(situation, needs_hq);
  }

  const World& world() const { return world_; }

  /// The object that `key` names. Throws for a dangling id.
  Index reference(const Fields& fields, std::string_view key) const {
    const std::string id = fields.text(key);
    if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
    Fields::Keys ids;
    for (const auto& known : by_id_) ids.emplace_back(known.first);
    throw fields.error_at(key, fmt::format("'{}' names {}, but no object has that id; {}", key,
                                           in_quotes(id), suggestion(id, ids)));
  }

  std::optional<Index> vehicle(const Fields& fields, std::string_view key) const {
    if (fields.find(key) == nullptr) return std::nullopt;
    const Index index = reference(fields, key);
    if (is_vehicle(world_[index].type)) return index;
    throw fields.error_at(key,
                          in_quotes(world_[index].id) + " is not a unit, an ambulance or the HQ");
  }

  /// Changes build on each other, so read them in the order in which they happen.
  ListChange change(const Fields& fields, const Fields::Keys& more_keys = {}) {
    Fields::Keys keys = state_keys_and(more_keys);
    keys.emplace_back("set");
    fields.allow(keys);
    const Index index = reference(fields, "set");
    Object& object = changed_.try_emplace(index, world_[index]).first->second;
    if (fields.is_null("in")) object.vehicle.reset();
    read_state(fields, object);
    return {index, object};
  }

  std::vector<ListChange> changes(const Fields& situation, std::string_view key) {
    std::vector<ListChange> all;
    for (const Json& value : situation.list(key, kMaxEvents))
      all.push_back(change(situation.child(value, "a change")));
    return all;
  }

 private:
  static Fields::Keys state_keys_and(Fields::Keys keys) {
    keys.insert(keys.end(),
                {"pos", "alive", "side", "town", "free_seats", "locked", "own_squad", "in"});
    return keys;
  }

  void read_parameters(const Fields& params) {
    Fields::Keys keys;
    for (const ParameterInfo& info : kParameters) keys.push_back(info.key);
    params.allow(keys);
    for (const ParameterInfo& info : kParameters) {
      const std::optional<double> value = params.number(info.key);
      if (!value) continue;
      if (const auto refusal = info.refusal(*value)) throw params.error_at(info.key, *refusal);
      world_.params.*info.member = static_cast<int>(*value);
    }
  }

  /// A fork's lobby may add a mode, whose meaning only the fork's scripts have.
  void require_known_rules(const Fields& situation) const {
    for (const ParameterInfo& info : kParameters) {
      const int value = world_.params.*info.member;
      if (value >= 0 && value <= info.max_modelled) continue;
      throw situation.error(
          fmt::format("the lobby's {0} is {1}, but its rules are known only from 0 to {2}; give "
                      "the situation a '{0}' in its 'params'",
                      info.key, value, info.max_modelled));
    }
  }

  void add(const std::string& id, Type type) {
    by_id_[id] = world_.objects.size();
    latest_[type] = world_.objects.size();
    world_.objects.push_back({.id = id, .type = type, .side = world_.side});
  }

  void read_objects(const Fields& situation, bool needs_hq) {
    const Json& list = situation.list("objects", kMaxObjects);
    const Fields::Keys keys = state_keys_and({"id", "type"});
    for (const Json& value : list) {
      const Fields fields = situation.child(value, "an object").allow(keys);
      const std::string id = fields.text("id");
      const auto type =
          static_cast<Type>(fields.index_among(fields.require("type"), "type", kTypes.names));
      if (by_id_.contains(id)) throw fields.error_at("id", "duplicate id " + in_quotes(id));
      if ((type == Type::kHq || type == Type::kStart) && latest_.contains(type))
        throw fields.error(
            fmt::format("a second object of type {}; there is only one", kTypes[type]));
      if (type == Type::kCamp && fields.find("town") == nullptr)
        throw fields.error("a camp needs 'town'");
      add(id, type);
    }
    if (needs_hq && !latest_.contains(Type::kHq)) {
      const std::string cause = "no HQ: 'objects' needs exactly one of type hq";
      throw list.empty() ? situation.error(cause) : situation.error(list, cause);
    }
    if (!latest_.contains(Type::kStart)) {
      if (by_id_.contains("start"))
        throw situation.error(list[by_id_["start"]],
                              "the id 'start' belongs to the start location");
      add("start", Type::kStart);
    }
    world_.hq = latest_[Type::kHq];
    world_.start = latest_[Type::kStart];
    for (Index i = 0; i < list.size(); ++i)
      read_state(situation.child(list[i], "an object"), world_.objects[i]);
  }

  void read_state(const Fields& fields, Object& object) const {
    object.position = fields.point("pos").value_or(object.position);
    object.alive = fields.flag("alive", object.alive);
    object.side = fields.choice("side", kSides).value_or(object.side);
    object.free_seats = fields.whole("free_seats", 0, 1000, object.free_seats);
    object.locked = fields.flag("locked", object.locked);
    object.own_squad = fields.flag("own_squad", object.own_squad);
    if ((object.type == Type::kHq || object.type == Type::kStart) && object.side != world_.side) {
      throw fields.error(
          fmt::format("the {} is always the respawning side's", kTypes[object.type]));
    }
    if (object.type == Type::kStart && !object.alive)
      throw fields.error("the start location cannot be destroyed");
    if (fields.find("town") != nullptr) {
      object.town = reference(fields, "town");
      if (world_[object.town].type != Type::kTown)
        throw fields.error_at("town", in_quotes(world_[object.town].id) + " is not a town");
    }
    if (const std::optional<Index> inside = vehicle(fields, "in")) {
      if (object.type != Type::kLeader)
        throw fields.error_at("in", "only a leader can be in a vehicle");
      object.vehicle = inside;
    }
  }

  World world_;
  std::map<std::string, Index> by_id_;
  std::map<Type, Index> latest_;
  std::map<Index, Object> changed_;
};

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
