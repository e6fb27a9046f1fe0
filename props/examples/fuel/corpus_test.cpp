#include <gtest/gtest.h>

#include <algorithm>

#include "harness/fuel/scenario/scenario.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

using Source = Respawn::Source;

Scenario load(const std::string& name) {
  LineReader lines = LineReader::open(CORPUS "/" + name + ".scenario");
  return read_scenario(lines);
}

Replayed report(const std::string& name, std::string_view rule_set) {
  return {*make_subject(rules_named(rule_set)), load("reports/" + name)};
}

TEST(Corpus, EachDefectAloneBreaksItsInvariantAndFixedBreaksNone) {
  for (const Defect defect : kDefects.values()) {
    const Scenario scenario = load("defects/" + std::string(kDefects[defect]));
    const Rules alone{.defects = {defect}};
    const InvariantSet broken = run(*make_subject(alone), scenario).broken();
    EXPECT_TRUE(broken[rows_in(predicted_breaks(alone)).at(0)]) << kDefects[defect];
    EXPECT_EQ(broken & ~predicted_breaks(alone), 0) << kDefects[defect];
    EXPECT_TRUE(run(*make_subject({}), scenario).broken().none()) << kDefects[defect];
  }
}

TEST(Corpus, AnEmptyListInWaterLoopsUntilFixed) {
  const Replayed original = report("empty-list-in-water", "original");
  ASSERT_EQ(original.respawns.size(), 10U);
  for (const Respawn& respawn : original.respawns) EXPECT_EQ(respawn.position, vec3(2000, 0, 0));
  const Replayed fixed = report("empty-list-in-water", "fixed");
  ASSERT_EQ(fixed.respawns.size(), 1U);
  EXPECT_EQ(fixed.respawns[0].position, vec3(0));
  EXPECT_EQ(fixed.respawns[0].source, Source::kLastGood);

  const Replayed never_dry(*make_subject({}), parse_scenario("water\npark for 10 s"));
  EXPECT_EQ(never_dry.respawns.at(9).source, Source::kDeathPosition);
}

TEST(WayOut, NeverLeadsToAnEntryOutOfArea) {
  const Rules careless{.defects = {Defect::kBadFirstSave, Defect::kStaleEntry},
                       .tuning = {.search_radius = 0}};
  const Replayed run(*make_subject(careless), parse_scenario("park 66000 0 0 for 1 s"));
  EXPECT_EQ(run.respawns.at(0).source, Source::kDeathPosition);
}

TEST(Corpus, APointAheadInWaterIsNoPlaceToRespawn) {
  EXPECT_EQ(report("respawn-in-water-ahead", "original").respawns.at(0).position, vec3(10, 0, 0));
  EXPECT_EQ(report("respawn-in-water-ahead", "fixed").respawns.at(0).position, vec3(0));
}

TEST(Corpus, TheSideTimerInWaterPlaysTwoCutscenesUntilFixed) {
  for (const auto& [name, cutscenes] : {std::pair{"original", 2}, std::pair{"fixed", 1}}) {
    const Replayed run = report("side-timer-meets-water", name);
    ASSERT_EQ(run.deaths.size(), 1U);
    EXPECT_EQ(run.deaths[0].causes, fuel::kOnSide | fuel::kDamage);
    EXPECT_EQ(run.deaths[0].cutscenes, cutscenes);
  }
}

TEST(Corpus, TenLapsAreSearchedToTheOldestEntry) {
  Scenario laps = load("reports/ten-laps");
  laps.steps.back().airborne = true;  // so that the reset's own tick adds nothing
  const Replayed whole(*make_subject({}), laps);
  laps.steps.back().action = Action::kPark;
  laps.steps.back().seconds = 1;
  const std::vector<vec3> list = Replayed(*make_subject({}), laps).entries;
  const double turned = 168 * 15 / 40.0;
  const vec3 death(40 * std::sin(turned), 0, 40 - 40 * std::cos(turned));
  ASSERT_GT(list.size(), 160U);
  const vec3 farthest = std::ranges::max(list, {}, [&](vec3 entry) { return sed(entry, death); });
  EXPECT_LT(sed(farthest, death), square(100));
  EXPECT_EQ(whole.respawns.at(0).position, farthest);
}

TEST(Corpus, ResetsWalkBackUntilTheListIsEmpty) {
  for (const std::string_view name : kRuleSets) {
    const Replayed run = report("reset-until-empty", name);
    ASSERT_EQ(run.respawns.size(), 20U);
    EXPECT_TRUE(run.entries.empty());
    EXPECT_EQ(breaks(run.outcome, required_invariants()), "");
    EXPECT_TRUE(std::ranges::is_sorted(run.respawns, std::greater(),
                                       [](const Respawn& each) { return each.position.x; }));
    EXPECT_EQ(run.respawns.back().position, vec3(0));
    EXPECT_EQ(run.respawns.back().source, Source::kDeathPosition);
  }
}

TEST(Corpus, RoundingDecidesWhichParkedPosesGrow) {
  EXPECT_EQ(report("rounding-diagonal-origin", "original").entries.size(), 120U);
  EXPECT_EQ(report("rounding-diagonal-corner", "original").entries.size(), 1U);
  EXPECT_EQ(report("rounding-steep-origin", "original").entries.size(), 1U);
  EXPECT_EQ(report("rounding-steep-corner", "original").entries.size(), 120U);
}

TEST(Angles, ReadAsSquaredDistancesTheyKillAnUprightBike) {
  const Scenario upright = parse_scenario("drive at 20 for 1 s");
  EXPECT_TRUE(Replayed(*make_subject({.params = kRoadBike}), upright).deaths.empty());
  EXPECT_EQ(Replayed(*make_subject({.params = kRoadBike, .angles = Angles::kSed}), upright)
                .deaths.at(0)
                .causes,
            fuel::kTilted);
}

}  // namespace
}  // namespace respawn::fuel
