// What is claimed of FUEL's subjects for every scenario, and for every tuning.
#include "harness/equivalence/equivalence.h"
#include "harness/fuel/scenario/player.h"
#include "harness/fuel/search/directed.h"
#include "props/properties/fuel/generators.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

InvariantSet the_games_own_rules() { return named("save-rules,clear-rules,search-rules"); }

RC_GTEST_PROP(ScenarioText, ReadsBackToTheSameFrames, ()) {
  const Scenario scenario = *scenarios(*tunings());
  const auto state_of = [](const PlayedFrame& frame) { return frame.input.vehicle; };
  RC_ASSERT(std::ranges::equal(all_frames(parse_scenario(to_text(scenario))), all_frames(scenario),
                               {}, state_of, state_of));
}

RC_GTEST_PROP(AnyTuning, EveryInstructionSetGivesTheModelsBits, ()) {
  for (int trial = 0; trial < 3; ++trial) {
    const Rules rules = *tunings();
    const FleetTrial fleet{*scenarios(rules, Values::kExtreme),
                           rules.tuning,
                           *rc::gen::element<std::size_t>(1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33),
                           {rules.params, kRoadBike},
                           *roundings()};
    RC_ASSERT(first_difference(fleet).value_or("") == "");
  }
}

RC_GTEST_PROP(AnyTuning, CoreStaysInBoundsAndSavesClearsAndSearchesAsTheGameWould, ()) {
  const Rules rules = *tunings();
  const Rounding rounding = *roundings();
  const Outcome outcome =
      run(*make_subject(rules), *scenarios(rules), {{the_games_own_rules()}, rounding});
  RC_ASSERT(breaks(outcome) == "");
}

RC_GTEST_PROP(AnyTuning, NoMixOfDefectsBreaksTheGamesOwnRules, ()) {
  Rules rules = *tunings();
  for (const Defect defect : kDefects.values()) {
    if (*rc::gen::arbitrary<bool>().as(std::string(kDefects[defect]))) rules.defects.add(defect);
  }
  ModelSubject model(rules);
  RC_ASSERT(breaks(run(model, *scenarios(rules), {{the_games_own_rules()}})) == "");
}

RC_GTEST_PROP(AnyTuning, CorePassesAnyDirectedCaseForThatTuning, ()) {
  const Rules rules = *tunings();
  // By number, since RapidCheck cannot print a function.
  const auto others =
      std::array{&extreme_cases, &world_cases, &tremble_cases}.at(*rc::gen::element(0U, 1U, 2U));
  const std::string script =
      *rc::gen::elementOf(*rc::gen::arbitrary<bool>() ? others(rules.tuning) : rule_cases(rules));
  RC_ASSERT(breaks(run(*make_subject(rules), parse_scenario(script), {{the_games_own_rules()}})) ==
            "");
}

class EachInvariant : public testing::TestWithParam<std::size_t> {};

TEST_P(EachInvariant, HoldsOnCoreWithFuelsNumbers) {
  const InvariantRow& row = kInvariantTable.at(GetParam());
  std::uint64_t checks = 0;
  EXPECT_TRUE(rc::check(std::string(row.claim), [&] {
    const Rounding rounding = *roundings();
    const Scenario scenario =
        *scenarios({}, row.scope == Scope::kOrdinaryInput ? Values::kOrdinary : Values::kExtreme);
    const Outcome outcome = run(*make_subject({}), scenario, {{named(row.name)}, rounding});
    checks += outcome.rows[GetParam()].checks;
    RC_ASSERT(breaks(outcome) == "");
  }));
  EXPECT_GT(checks, 20U) << "the scenarios hardly exercise it; extend generators.cpp";
}

INSTANTIATE_TEST_SUITE_P(Fuel, EachInvariant,
                         testing::Range<std::size_t>(0, kInvariantTable.size()));

RC_GTEST_PROP(TheEpsilon, KeepsEveryInvariantButIdleFlat, ()) {
  const Rules rules{.tuning = {.capacity = *rc::gen::inRange(64U, 300U),
                               .travel_gate = 0,
                               .epsilon = kSafeEpsilon}};
  RC_ASSERT(breaks(run(*make_subject(rules), *scenarios(rules, Values::kExtreme),
                       {{~named("idle-flat")}})) == "");
}

TEST(Generators, ShrinkAScenarioToItsOneStep) {
  EXPECT_EQ(counterexample_to([] {
              RC_ASSERT(breaks(run(*make_subject(rules_named("original")), *scenarios({})),
                               named("parked-flat")) == "");
            }),
            "scenario 1\npark for 4 s\n");
}

TEST(Generators, ShrinkAStepAndATuningToWhatMatters) {
  EXPECT_EQ(
      counterexample_to([] { RC_ASSERT(!(*steps({}, vec3(0), Values::kOrdinary)).too_close); }),
      "scenario 1\npark for 1 s too-close\n");
  EXPECT_EQ(counterexample_to([] { RC_ASSERT((*tunings()).tuning.spacing < 80); }),
            "FUEL's numbers but: spacing=80");
}

}  // namespace
}  // namespace respawn::fuel
