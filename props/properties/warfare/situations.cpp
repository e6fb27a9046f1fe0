// Situations, crowded round the rules' thresholds. Each has an HQ "o0", a town "o1" and an
// ambulance "o2" for its other parts to name.
#include "props/properties/warfare/situations.h"

namespace respawn::warfare {
namespace {

using Part = std::pair<std::string, Gen<Json>>;

Gen<Json> any_of(const std::vector<Json>& options) { return one_of(options); }
Gen<Json> any_flag() { return any_of({nullptr, true, false}); }

/// Null stands for a key that is left out.
Gen<Json> rarely(int odds, const Gen<Json>& value) {
  return mostly(any_of({nullptr}), odds, value);
}

template <class Enum, std::size_t N>
Gen<Json> any_name(const Names<Enum, N>& names) {
  return any_of({names.names.begin(), names.names.end()});
}

Gen<Json> list_of(int most, const Gen<Json>& item) {
  return gen::map(gen::resize(most, gen::container<std::vector<Json>>(item)),
                  [](const std::vector<Json>& items) { return Json(items); });
}

Gen<Json> record(const std::vector<Part>& parts) {
  Gen<Json> all = gen::just(Json::object());
  for (const Part& part : parts) {
    all = gen::apply(
        [key = part.first](Json so_far, const Json& value) {
          if (!value.is_null()) so_far[key] = value;
          return so_far;
        },
        all, part.second);
  }
  return all;
}

Gen<Json> positions() {
  const auto place = [](int away, int way) {
    return std::array{Json{away, 0}, Json{0, away}, Json{0, 0.6 * away, 0.8 * away}}.at(
        static_cast<std::size_t>(way));
  };
  return gen::apply(place, one_of<int>({0, 20, -30, 49, 50, 51, 250, 251, 350, 400, 500, 900}),
                    below(3));
}

Gen<Json> lobbies() {
  std::vector<Part> parts;
  for (const ParameterInfo& info : kParameters) {
    std::vector<Json> values;
    for (int value = info.range.low; value <= std::min(info.range.high, 40 * info.range.step);
         value += info.range.step)
      values.emplace_back(value);
    parts.emplace_back(info.key, rarely(2, any_of(values)));
  }
  return record(parts);
}

Gen<Json> objects(Kind kind) {
  const auto object = [](const Gen<Json>& type, std::vector<Part> more) {
    more.insert(more.begin(),
                {{"type", type}, {"pos", positions()}, {"alive", rarely(5, any_flag())}});
    return record(more);
  };
  const Part side{"side", rarely(3, any_name(kSides))};
  const auto ambulance = object(any_of({"ambulance"}),
                                {side, {"locked", any_flag()}, {"free_seats", any_of({1, 6, 0})}});
  const auto other = gen::oneOf(object(any_of({"barracks", "light", "heavy", "air", "service",
                                               "town", kind == Kind::kTimeline ? "light" : "mash"}),
                                       {}),
                                object(any_of({"camp"}), {side, {"town", any_of({"o1"})}}),
                                object(any_of({"unit"}), {{"side", any_name(kSides)}}),
                                object(any_of({"leader"}), {{"own_squad", any_flag()},
                                                            {"in", any_of({nullptr, "o0", "o2"})}}),
                                ambulance);
  const auto numbered = [](const Json& hq, const Json& town, const Json& vehicle, Json all) {
    all.insert(all.begin(), {hq, town, vehicle});
    for (std::size_t i = 0; i < all.size(); ++i) all[i]["id"] = "o" + std::to_string(i);
    return all;
  };
  return gen::apply(numbered, object(any_of({"hq"}), {}), object(any_of({"town"}), {side}),
                    ambulance, list_of(12, other));
}

Gen<Json> changes() {
  return gen::oneOf(
      record({{"set", any_of({"o0", "o1", "o2"})}, {"alive", any_of({false, true})}}),
      record({{"set", any_of({"o1", "o2"})}, {"side", any_name(kSides)}, {"locked", any_flag()}}));
}

/// Each event comes one of `gaps` after the one before.
Gen<Json> timed(int most, const Gen<Json>& event, const std::vector<double>& gaps) {
  const auto events = gen::resize(
      most, gen::container<std::vector<std::pair<double, Json>>>(gen::pair(one_of(gaps), event)));
  return gen::map(events, [](const std::vector<std::pair<double, Json>>& all) {
    Json list = Json::array();
    double time = 0;
    for (const auto& [gap, each] : all) list.emplace_back(each)["t"] = time += gap;
    return list;
  });
}

std::vector<Part> actor() {
  const auto mate =
      record({{"team", any_of({"alpha", "bravo"})}, {"alive", any_flag()}, {"player", any_flag()}});
  return {{"side", any_name(kSides)},
          {"alive", rarely(2, any_flag())},
          {"player", any_flag()},
          {"renegade", any_flag()},
          {"team", rarely(2, any_name(kTeams))},
          {"crew", list_of(3, mate)}};
}

std::vector<Part> question(Kind kind) {
  const auto click = record({{"click", positions()}});
  std::vector<Part> player{{"funds", any_of({0, 25, 50, 51, 101, 5000, -10})},
                           {"gear_cost", any_of({nullptr, 101, 100, 0, 3000})},
                           {"wants_default", rarely(3, any_flag())}};
  std::vector<Part> hit = actor();
  switch (kind) {
    case Kind::kPlayer:
      return player;
    case Kind::kMenu:
      player.insert(
          player.end(),
          {{"events", list_of(6, gen::oneOf(changes(), click, any_of({"reopen", "toggle_gear"})))},
           {"late", list_of(2, changes())}});
      return player;
    case Kind::kCountdown:
      player.emplace_back(
          "events", timed(6,
                          gen::oneOf(changes(), click,
                                     record({{"do", any_of({"close", "toggle_gear", "die"})}})),
                          {0, 0.5, 1.5}));
      return player;
    case Kind::kAi:
      return {{"path", any_name(kAiPaths)},
              {"gear_level", gen::cast<Json>(below(6))},
              {"autonomous", any_flag()},
              {"order", any_name(kOrders)},
              {"events", list_of(3, changes())},
              {"stored", any_of({nullptr, "force", "o0", "o2"})},
              {"interrupt", rarely(3, any_name(kInterrupts))},
              {"interrupt_at", any_of({nullptr, 9, 9.5})},
              {"tiers", rarely(4, list_of(5, any_of({1, 0})))}};
    case Kind::kKill:
      hit.insert(hit.end(), {{"age", any_of({3, 24.5, 25})}, {"damage", any_of({1, 0.05, 0.04})}});
      return {{"victim",
               record({{"class", any_name(kVictimClasses)},
                       {"side", any_name(kSides)},
                       {"player", any_flag()},
                       {"score", any_of({0, -3, 40})},
                       {"price", mostly(gen::cast<Json>(below(40'000)), 8, any_of({nullptr}))}})},
              {"killer", mostly(record(actor()), 3, any_of({nullptr, "self"}))},
              {"last_hit", rarely(2, record(hit))}};
    case Kind::kPlacement:
      return {{"ai", any_flag()},
              {"seed", gen::cast<Json>(below(256))},
              {"water",
               list_of(3, record({{"pos", positions()}, {"radius", any_of({15, 25, 60, 200})}}))}};
    case Kind::kTimeline:
      break;
  }
  const auto someone = [](const char* id) {
    return record({{"id", any_of({id})},
                   {"role", mostly(any_of({"officer"}), 3, any_name(kRoles))},
                   {"commander", any_flag()},
                   {"side", rarely(4, any_name(kSides))}});
  };
  const auto action = record({{"do", mostly(any_of({"join"}), 2, any_name(kPlayerActions))},
                              {"who", any_of({"a", "b"})},
                              {"vehicle", any_of({"o0", "o2"})},
                              {"pos", positions()}});
  return {{"players", gen::apply([](const Json& a, const Json& b) { return Json::array({a, b}); },
                                 someone("a"), someone("b"))},
          {"events", timed(40, action, {0, 2, 30, 35, 240, 241, 600, 601})}};
}

}  // namespace

Gen<WrittenSituation> situations(Kind kind) {
  std::vector<Part> parts{{"kind", any_of({kKinds[kind]})},
                          {"params", lobbies()},
                          {"side", any_of({"west", "east", "resistance"})},
                          {"threeway", any_flag()},
                          {"range_level", any_of({0, 1, 2})},
                          {"objects", objects(kind)}};
  std::ranges::copy(question(kind), std::back_inserter(parts));
  // Then the engine's edits, which can also drop what every situation here starts with.
  const auto shrinking = gen::shrink(record(parts), [=](const Json& situation) {
    return rc::seq::filter(simpler<WarfareSystem>(situation), [=](const Json& edited) {
      try {
        return parse_situation(edited).kind == kind;
      } catch (const InputError&) {
        return false;
      }
    });
  });
  return gen::map(shrinking, [](const Json& json) {
    return WrittenSituation{parse_situation(json), dump(json)};
  });
}

}  // namespace respawn::warfare
