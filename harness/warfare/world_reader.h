#pragma once
#include <map>

#include "harness/warfare/fields.h"

namespace respawn::warfare {

inline constexpr std::size_t kMaxObjects = 20'000;
inline constexpr std::size_t kMaxEvents = 1000;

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

}  // namespace respawn::warfare
