#include "harness/warfare/system.h"

#include "harness/engine/search.h"

namespace respawn::warfare {
namespace {

/// An ordered object copies all that it holds each time it grows.
Json object_with_room(std::size_t keys) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(keys);
  return object;
}

class Generator {
 public:
  explicit Generator(Dice& dice) : dice_(dice) {}

  Json draw() {
    const auto kind = static_cast<Kind>(dice_.below(kKinds.names.size()));
    situation_ = object_with_room(16);
    situation_["kind"] = kKinds[kind];
    situation_["params"] = params();
    if (kind != Kind::kKill && kind != Kind::kPlacement) add_world(kind != Kind::kTimeline);
    if (kind == Kind::kKill) add_kill();
    if (kind == Kind::kPlacement) add_placement();
    if (kind == Kind::kAi) add_ai();
    if (kind == Kind::kTimeline) add_timeline();
    if (kind == Kind::kPlayer || kind == Kind::kMenu || kind == Kind::kCountdown) add_player(kind);
    return std::move(situation_);
  }

 private:
  template <class Enum, std::size_t N>
  std::string_view one_of(const Names<Enum, N>& names) {
    return names.names[dice_.below(N)];
  }

  const std::string& one_of(const std::vector<std::string>& ids) {
    return ids[dice_.below(static_cast<std::uint32_t>(ids.size()))];
  }

  Json some(std::uint32_t most, const auto& make) {
    Json list = Json::array();
    for (std::uint32_t count = dice_.below(most + 1); count > 0; --count) list.push_back(make());
    return list;
  }

  Json params() {
    Json chosen = object_with_room(kParameters.size());
    for (const ParameterInfo& info : kParameters) {
      // Drawing this one would change the meaning of stored inputs.
      if (info.member == &Parameters::players_ai_max) continue;
      const auto steps =
          static_cast<std::uint32_t>((info.range.high - info.range.low) / info.range.step + 1);
      if (dice_.one_in(2))
        chosen[std::string(info.key)] =
            info.range.low + static_cast<int>(dice_.below(steps)) * info.range.step;
    }
    return chosen;
  }

  Json position() {
    const int away = dice_.pick({0, 10, 20, 30, 40, 49, 50, 51, 100, 250, 251, 350, 400, 500, 900});
    const std::uint32_t way = dice_.below(4);
    if (way == 0) return {away, 0};
    if (way == 1) return {0, away};
    if (way == 2) return {-away, 0};
    return {0, 0.6 * away, 0.8 * away};
  }

  void add_object(Type type, Json& objects) {
    const std::string id = std::string(kTypes[type]) + std::to_string(objects.size());
    Json object = object_with_room(8);
    object["id"] = id;
    object["type"] = kTypes[type];
    object["pos"] = position();
    if (dice_.one_in(5)) object["alive"] = false;
    if (type >= Type::kTown && type != Type::kLeader) {
      capturable_.push_back(id);
      if (dice_.one_in(type == Type::kUnit ? 1 : 4)) object["side"] = one_of(kSides);
    }
    if (type == Type::kCamp) object["town"] = one_of(towns_);
    if (type == Type::kAmbulance)
      object.update({{"locked", dice_.one_in(4)}, {"free_seats", dice_.pick({1, 0, 6})}});
    if (type == Type::kLeader) object["own_squad"] = dice_.one_in(4);
    if (type == Type::kLeader && dice_.one_in(2)) object["in"] = one_of(vehicles_);
    if (type == Type::kTown) towns_.push_back(id);
    if (is_vehicle(type)) vehicles_.push_back(id);
    ids_.push_back(id);
    objects.push_back(std::move(object));
  }

  void add_world(bool with_tents) {
    using enum Type;
    situation_.update({{"side", kSides.names[dice_.below(3)]},
                       {"threeway", dice_.one_in(3)},
                       {"range_level", dice_.below(3)}});
    Json objects = Json::array();
    add_object(kHq, objects);
    add_object(kTown, objects);
    for (std::uint32_t count = dice_.below(12); count > 0; --count) {
      add_object(dice_.pick({kCamp, kCamp, kCamp, kCamp, kUnit, kUnit, kAmbulance, kAmbulance,
                             kTown, kBarracks, kLight, kHeavy, kAir, kService,
                             with_tents ? kMash : kLight, kLeader}),
                 objects);
    }
    situation_["objects"] = std::move(objects);
  }

  Json change() {
    if (dice_.one_in(3)) return {{"set", one_of(capturable_)}, {"side", one_of(kSides)}};
    if (dice_.one_in(4)) return {{"set", one_of(vehicles_)}, {"locked", true}};
    return {{"set", one_of(ids_)}, {"alive", dice_.one_in(4)}};
  }

  Json menu_event(bool timed) {
    if (dice_.one_in(3)) return change();
    if (dice_.one_in(2)) return {{"click", position()}};
    if (timed) return {{"do", dice_.pick({"close", "close", "toggle_gear", "die"})}};
    return dice_.pick({"reopen", "toggle_gear"});
  }

  void add_player(Kind kind) {
    situation_.update({{"funds", dice_.pick({0, 25, 50, 51, 101, 5000, -10})},
                       {"wants_default", dice_.one_in(8)}});
    if (!dice_.one_in(6)) situation_["gear_cost"] = dice_.pick({101, 100, 0, 3000});
    if (kind == Kind::kPlayer) return;
    double time = 0;
    situation_["events"] = some(6, [&] {
      Json event = menu_event(kind == Kind::kCountdown);
      time = std::min(time + dice_.pick({0.5, 1.5, 4.0}), 9.5);
      if (kind == Kind::kCountdown) event["t"] = time;
      return event;
    });
    if (kind == Kind::kMenu) situation_["late"] = some(2, [&] { return change(); });
  }

  void add_ai() {
    situation_.update({{"path", one_of(kAiPaths)},
                       {"gear_level", dice_.below(6)},
                       {"autonomous", dice_.one_in(3)},
                       {"order", one_of(kOrders)},
                       {"events", some(3, [&] { return change(); })}});
    if (dice_.one_in(3)) situation_["stored"] = dice_.one_in(3) ? "force" : one_of(ids_);
    if (dice_.one_in(3)) situation_["interrupt"] = one_of(kInterrupts);
    if (dice_.one_in(4)) situation_["interrupt_at"] = dice_.pick({5.0, 9.0, 9.5});
    if (dice_.one_in(4)) situation_["tiers"] = some(5, [&] { return dice_.below(3); });
  }

  Json actor() {
    return {{"side", one_of(kSides)},
            {"alive", !dice_.one_in(6)},
            {"player", dice_.one_in(2)},
            {"renegade", dice_.one_in(6)},
            {"team", dice_.pick({"player", "player", "ai", "none"})},
            {"crew", some(3, [&] {
               return Json{{"team", dice_.pick({"alpha", "bravo"})},
                           {"alive", !dice_.one_in(4)},
                           {"player", !dice_.one_in(4)}};
             })}};
  }

  void add_kill() {
    Json victim{{"class", one_of(kVictimClasses)},
                {"side", one_of(kSides)},
                {"player", dice_.one_in(2)},
                {"score", dice_.pick({0, -3, 1, 40})}};
    if (!dice_.one_in(8)) victim["price"] = dice_.below(40000);
    situation_["victim"] = std::move(victim);
    if (!dice_.one_in(4)) situation_["killer"] = dice_.one_in(5) ? Json("self") : actor();
    if (!dice_.one_in(2)) return;
    Json hit = actor();
    hit.update({{"age", dice_.pick({3.0, 24.5, 25.0})}, {"damage", dice_.pick({1.0, 0.05, 0.04})}});
    situation_["last_hit"] = std::move(hit);
  }

  void add_placement() {
    situation_.update({{"ai", dice_.one_in(2)},
                       {"seed", dice_.below(256)},
                       {"water", some(3, [&] {
                          return Json{{"pos", position()},
                                      {"radius", dice_.pick({15, 25, 60, 200})}};
                        })}});
  }

  void add_timeline() {
    const std::vector<std::string> names{"a", "b", "c"};
    Json players = Json::array();
    for (const std::string& name : names) {
      players.push_back({{"id", name},
                         {"role", dice_.one_in(3) ? one_of(kRoles) : "officer"},
                         {"commander", dice_.one_in(4)}});
      if (dice_.one_in(4)) players.back()["side"] = "east";
    }
    double time = 0;
    std::set<std::string> joined;
    situation_["players"] = std::move(players);
    situation_["events"] = some(24, [&] {
      const std::string& who = one_of(names);
      time += dice_.pick({0, 1, 2, 10, 30, 35, 240, 241, 600, 601});
      Json event{{"t", time},
                 {"do", joined.contains(who) ? one_of(kPlayerActions) : "join"},
                 {"who", who}};
      joined.insert(who);
      if (event["do"] == "enter" || (event["do"] == "die" && dice_.one_in(2)))
        event["vehicle"] = one_of(vehicles_);
      if (event["do"] == "die" || event["do"] == "deploy") event["pos"] = position();
      return event;
    });
  }

  Dice& dice_;
  Json situation_;
  std::vector<std::string> ids_;
  std::vector<std::string> towns_;
  std::vector<std::string> vehicles_;
  std::vector<std::string> capturable_;
};

}  // namespace

Json draw_situation(Dice& dice) { return Generator(dice).draw(); }

Json WarfareSystem::draw(Dice& dice, std::size_t /*drawn_so_far*/) {
  Json situation = draw_situation(dice);
  if (dice.one_in(2))
    situation["params"]["players_ai_max"] = dice.pick({0, 1, 2, 3, 16, 999, 1000});
  return situation;
}

std::vector<Verdicts> WarfareSystem::judge(std::span<const Json> situations,
                                           const JudgeOptions& judging) const {
  const InvariantSet predicted = predicted_breaks();
  std::vector<Verdicts> outcomes;
  for (const Json& written : situations) {
    const Situation situation = parse_situation(written);
    Verdicts& verdicts =
        outcomes.emplace_back(warfare::judge(decide(situation, defects), judging.invariants));
    // A known defect's counterexample must be its own doing, which its fix alone mends.
    for (const std::size_t row : rows_in(verdicts.broken() & predicted)) {
      const auto shows = [&](Defects on) {
        return warfare::judge(decide(situation, on), InvariantSet().set(row)).broken().any();
      };
      const Defect defect = kDefects.find(invariant_table()[row].name).value();
      Defects others = defects;
      others.remove(defect);
      if (!shows({defect}) || shows(others)) verdicts.rows[row] = {};
    }
  }
  return outcomes;
}

void WarfareSystem::simplify(Json& situation, const Finding& finding, Edits& edits) {
  for (const int plain : {0, 1, 10, 30, 100}) {
    if (edits.offer(situation.is_number() && std::abs(situation.get<double>()) > plain))
      situation = plain;
  }
  if (!situation.is_structured()) return;
  edits.offer_drops(situation);
  for (Json& part : situation) simplify(part, finding, edits);
}

Verdicts verify(const WarfareSystem& system, std::uint64_t seed,
                const std::function<void(double share_done)>& on_progress) {
  constexpr std::size_t kRound = 10'000;
  constexpr std::size_t kMaxSituations = 20 * kRound;
  std::uint64_t tried = 0;
  Search search(system, ~InvariantSet(), [&](const Verdicts&) {
    ++tried;
    on_progress(static_cast<double>(tried) / kRound);
  });
  Random random(seed);
  do {
    search.try_random(random, kRound);
  } while (tried < kMaxSituations && search.verdicts().complete &&
           (system.predicted_breaks() & ~search.verdicts().broken()).any());
  return search.verdicts();
}

}  // namespace respawn::warfare
