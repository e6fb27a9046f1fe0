#include "harness/engine/search.h"
#include "harness/warfare/system.h"
#include "props/refusal.h"

namespace respawn::warfare {
namespace {

Situation only_case(LineReader lines) {
  Situation found;
  read_cases(lines, {}, [&](const Case& read) { found = read.situation; });
  return found;
}

Situation situation(const std::string& text) {
  return only_case(LineReader::from_text(text, "case.json"));
}

/// `fields` and `objects` go into a situation that has an HQ at 900, 0.
std::string decided(const std::string& fields, const std::string& objects, const char* pointer,
                    Defects defects = kOriginal) {
  const Json decision = to_json(decide(
      situation("{" + fields + R"(, "objects": [{"id": "hq", "type": "hq", "pos": [900, 0]})" +
                objects + "]}"),
      defects));
  return dump(decision.at(Json::json_pointer(pointer)));
}

TEST(WarfareCorpus, EachDefectAloneBreaksItsInvariantAndItsFixAloneMendsIt) {
  for (const Defect defect : kDefects.values()) {
    const std::size_t row = rows_in(WarfareSystem{{defect}}.predicted_breaks()).at(0);
    SCOPED_TRACE(kDefects[defect]);
    const Situation shown =
        only_case(LineReader::open(CORPUS "/warfare/" + std::string(kDefects[defect]) + ".json"));
    Defects others = kOriginal;
    others.remove(defect);
    EXPECT_EQ(judge(decide(shown, {defect})).broken(), InvariantSet().set(row));
    EXPECT_FALSE(judge(decide(shown, others)).broken().test(row));
    EXPECT_TRUE(judge(decide(shown, kFixed)).broken().none());
  }
}

/// Whether the fixed rules keep the invariant in its defect's situation, until `doctor` edits their
/// decision.
bool catches(const std::string& name, const std::function<void(Decision&)>& doctor) {
  const Situation shown = only_case(LineReader::open(CORPUS "/warfare/" + name + ".json"));
  const InvariantSet row = parse_invariants(name, WarfareSystem::invariants(), "test");
  Decision decision = decide(shown, kFixed);
  if (judge(decision, row).broken().any()) return false;
  doctor(decision);
  return judge(decision, row).broken().any();
}

TEST(WarfareInvariants, BreakWhenWhatIsDueIsMissing) {
  EXPECT_TRUE(catches("double-cleanup", [](Decision& d) { d.kill->cleanups = 0; }));
  EXPECT_TRUE(catches("double-cleanup", [](Decision& d) { d.kill = KillDecision(); }));
  EXPECT_TRUE(catches("stacked-fired-handlers",
                      [](Decision& d) { d.timeline->players[0].fired_handlers.clear(); }));
  EXPECT_TRUE(catches("stacked-fired-handlers", [](Decision& d) {
    d.timeline->players[0].fired_handlers = {{"body 1", 1}};
  }));
  EXPECT_TRUE(catches("dead-hq-spawn", [](Decision& d) { d.spawns = {}; }));
  EXPECT_TRUE(catches("stale-selection", [](Decision& d) { d.menu->outcome.reset(); }));
  EXPECT_TRUE(
      catches("assist-never-paid", [](Decision& d) { d.kill->assists.begin()->second = 0; }));
  EXPECT_TRUE(catches("join-skips-factories",
                      [](Decision& d) { d.timeline->players[0].joined_at.reset(); }));
  EXPECT_TRUE(catches("ai-loadout-tier", [](Decision& d) { d.ai->loadout = 0; }));
}

TEST(WarfareInvariants, DoNotTrustTheRulesOwnAccount) {
  EXPECT_TRUE(catches("classic-hot-camp",
                      [](Decision& d) { d.spawns.spawns = d.world.all_of(Type::kCamp); }));
  EXPECT_TRUE(catches("water-retry-drift", [](Decision& d) { d.placement->position.x += 100; }));
  EXPECT_TRUE(catches("mode5-gear-loss", [](Decision& d) { d.outcomes[0].custom_gear = false; }));

  const Situation shot_just_before =
      parse_situation({{"kind", "kill"}, {"last_hit", {{"age", 3}}}});
  Decision uncredited = decide(shot_just_before, kFixed);
  EXPECT_TRUE(judge(uncredited).broken().none());
  uncredited.kill->credited.reset();
  uncredited.kill->cleanups = 0;
  EXPECT_EQ(judge(uncredited).broken(),
            parse_invariants("double-cleanup", WarfareSystem::invariants(), "test"));
}

TEST(WarfareSearch, VariesTheCapOnAi) {
  Random random(1);
  std::set<int> caps;
  for (const Json& drawn : draw_cases(WarfareSystem(), random, 0, 200))
    caps.insert(parse_situation(drawn).world.params.players_ai_max);
  EXPECT_GE(caps.size(), 6U);
}

TEST(WarfareRules, AHostileAt50MetresMakesACampHot) {
  const auto spawns = [](const std::string& hostile) {
    return decided(R"("params": {"camps_mode": 2})",
                   R"(, {"id": "t", "type": "town"}, {"id": "c", "type": "camp", "town": "t"},
        {"id": "u", "type": "unit", "side": "east", "pos": )" +
                       hostile + "}",
                   "/spawns");
  };
  EXPECT_EQ(spawns("[0, 30, 40]"), R"(["hq"])");
  EXPECT_EQ(spawns("[0, 30, 40.000000000001]"), R"(["hq","c"])");
}

TEST(WarfareRules, RangesIncludeOrExcludeTheirEdge) {
  const std::string town =
      R"(, {"id": "t", "type": "town", "pos": [400, 0]}, {"id": "c", "type": "camp", "town": "t", "pos": [0, 400]})";
  EXPECT_EQ(decided(R"("params": {"camps_mode": 1})", town, "/spawns"), R"(["hq"])");
  EXPECT_EQ(decided(R"("params": {"camps_mode": 2})", town, "/spawns"), R"(["hq","c"])");
  EXPECT_EQ(
      decided(R"("range_level": 0)", R"(, {"id": "a", "type": "ambulance", "pos": [0, 150, 200]},
                                             {"id": "b", "type": "ambulance", "pos": [251, 0]})",
              "/spawns"),
      R"(["hq","a"])");
}

TEST(WarfareRules, ALeaderInAVehicleIsAnchoredToIt) {
  EXPECT_EQ(
      decided(
          R"("params": {"leader": 1, "penalty": 5}, "gear_cost": 80, "funds": 80, "death": [880, 0])",
          R"(, {"id": "l", "type": "leader", "in": "hq"})", "/outcomes/1"),
      R"({"at":"hq","placement":"near","gear":"custom","charged":0})");
}

TEST(WarfareRules, KillsArePaidInSinglePrecision) {
  const auto paid = [](const std::string& victim) {
    const Json decision = to_json(decide(
        situation(
            R"({"kind": "kill", "killer": {"player": true, "crew": [{"team": "a"}, {"team": "a"}]}, "victim": )" +
            victim + "}"),
        kFixed));
    return dump({decision["score"], decision["money"], decision["assists"]["a"]});
  };
  EXPECT_EQ(paid(R"({"price": 345})"), "[3,242,121]");
  EXPECT_EQ(paid(R"({"price": 110, "player": true, "score": 10})"), "[1,269,38.5]");
  EXPECT_EQ(paid(R"({"price": 1000, "class": "base_structure"})"), "[17,2000,275]");
}

TEST(WarfareRules, TheCountdownRunsOnWhileTheMenuIsClosed) {
  const std::string ambulance = R"(, {"id": "a", "type": "ambulance"})";
  const auto ends_at = [&](const std::string& event, Defects defects = kOriginal) {
    return decided(R"("kind": "countdown", "events": [{"t": 1, "click": [900, 0]}, )" + event + "]",
                   ambulance, "/outcome/at", defects);
  };
  EXPECT_EQ(ends_at(R"({"t": 28, "do": "close"})"), R"("a")");
  EXPECT_EQ(ends_at(R"({"t": 28, "do": "close"})", kFixed), R"("hq")");
  EXPECT_EQ(ends_at(R"({"t": 29.5, "do": "close"})"), R"("hq")") << "it ends in the gap";
  EXPECT_EQ(decided(R"("kind": "countdown", "events": [{"t": 5, "do": "die"}])", "", "/outcome"),
            "null");
  EXPECT_EQ(decided(R"("kind": "countdown", "events": [{"t": 20, "set": "a", "alive": false}])",
                    ambulance, "/outcome/at"),
            R"("hq")");
}

TEST(WarfareRules, TheListIsRebuiltAtTheFirstHundredthPastASecond) {
  const auto after_loss_at = [](const std::string& time) {
    return decided(
        R"("kind": "countdown", "params": {"delay": 10}, "events": [{"set": "a", "alive": false, "t": )" +
            time + "}]",
        R"(, {"id": "a", "type": "ambulance"})", "/outcome/at");
  };
  EXPECT_EQ(after_loss_at("9.08"), R"("hq")") << "the last rebuild is at 9 times 1.01 s";
  EXPECT_EQ(after_loss_at("9.09"), R"("a")");
}

TEST(WarfareRules, ASoldiersAiCapIsRaisedTwice) {
  const auto cap = [](const std::string& params, const std::string& role, Defects defects) {
    return decided(
        R"("kind": "timeline", "params": {)" + params + R"(}, "players": [{"id": "p", "role": ")" +
            role +
            R"("}], "events": [{"t": 0, "do": "join", "who": "p"}, {"t": 5, "do": "die", "who": "p"}])",
        "", "/players/p/ai_cap", defects);
  };
  EXPECT_EQ(cap("", "soldier", kOriginal), "35");
  EXPECT_EQ(cap("", "soldier", kFixed), "23");
  EXPECT_EQ(cap("", "medic", kOriginal), "15");
  EXPECT_EQ(cap(R"("players_ai_max": 16)", "soldier", kOriginal), "36");
}

TEST(WarfareRules, AnAbortedDeploymentKeepsItsCooldown) {
  const auto tent_after = [](const std::string& again) {
    return decided(R"("kind": "timeline", "players": [{"id": "o", "role": "officer"}], "events": [
        {"t": 0, "do": "join", "who": "o"}, {"t": 0, "do": "deploy", "who": "o"}, {"t": 34, "do": "die", "who": "o"},
        {"do": "deploy", "who": "o", "t": )" +
                       again + "}]",
                   "", "/players/o/tent");
  };
  EXPECT_EQ(tent_after("600"), "null");
  EXPECT_EQ(tent_after("601"), "[0.0,10.0,0.0]");
}

TEST(WarfareSituation, IsRefusedWithTheLineAndTheCause) {
  const std::string hq = "{\"objects\": [\n{\"id\": \"hq\", \"type\": \"hq\"}";
  for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {hq + "],\n\"fund\": 5}",
            "line 3: unknown key 'fund' in the situation; did you mean 'funds'?"},
           {hq + ",\n{\"id\": \"hq\", \"type\": \"town\"}]}", "line 3: duplicate id 'hq'"},
           {hq + ",\n\n{\"id\": \"c\", \"type\": \"camp\", \"town\": \"t\"}]}",
            "line 4: 'town' names 't', but no object"},
           {"{\n\"objects\": [{\"id\": \"t\", \"type\": \"town\"}]}", "line 2: no HQ"},
           {hq + "],\n\"params\": {\"delay\":\n12\n}}",
            "line 4: delay is 12, out of its range of 10 to 90 by 5"},
           {hq + "], \"funds\": 1,\n\"funds\": 2}", "line 3: the key 'funds' is repeated"},
           {hq + "], \"threeway\": \"yes\"}", "must be true or false"},
           {"{\"kind\": \"kill\"}\n\n{\"kind\": \"kil\"}", "line 3: unknown kind 'kil'"}}) {
    EXPECT_TRUE(refuses([text] { situation(text); }, words));
  }
}

}  // namespace
}  // namespace respawn::warfare
