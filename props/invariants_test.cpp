#include "props/property.h"

#include "harness/check/parked_poses.h"
#include "harness/check/verifier.h"
#include "harness/scenario/generator.h"
#include "harness/scenario/scenario_text.h"
#include "props/replayed.h"

namespace respawn::props {
namespace {

using namespace harness;

Scenario any_scenario(const Appetite& appetite) {
  const std::vector<std::uint8_t> drawn = *bytes();
  Dice dice(drawn);
  Scenario scenario = draw_scenario(dice, appetite);
  RC_LOG(to_text(scenario));
  return scenario;
}

class EachInvariant : public testing::TestWithParam<Invariant> {};

TEST_P(EachInvariant, HoldsOnCore) {
  const Invariant invariant = GetParam();
  std::uint64_t checks = 0;
  EXPECT_TRUE(rc::check(std::string(kClaims[invariant]), [&] {
    const Scenario scenario = any_scenario({3000, 64, invariant == Invariant::kFinite ? 8U : 0U});
    const Rounding rounding = *rc::gen::element(Rounding::kNearest, Rounding::kDown);
    const Outcome outcome =
        run(*make_subject({}), scenario, {.judged = {invariant}, .rounding = rounding});
    checks += outcome.checks[invariant];
    RC_ASSERT(outcome.broken().empty());
  }));
  EXPECT_GT(checks, 20U) << "the scenarios hardly exercise it";
}

INSTANTIATE_TEST_SUITE_P(Fuel, EachInvariant, testing::ValuesIn(kInvariants.values()));

RC_GTEST_PROP(Invariants, CoreWithTheEpsilonKeepsAllButIdleFlat, ()) {
  Invariants judged = kAllInvariants;
  judged.remove(Invariant::kIdleFlat);
  const Rules tuned{.epsilon = kSafeEpsilon, .capacity = *rc::gen::inRange(64U, 300U)};
  RC_ASSERT(
      run(*make_subject(tuned), any_scenario({3000, 64, 64}), {.judged = judged}).broken().empty());
}

RC_GTEST_PROP(Invariants, NoMixOfDefectsBreaksTheGamesOwnRules, ()) {
  Rules mix;
  for (const Defect defect : kDefects.values()) {
    if (*rc::gen::arbitrary<bool>()) mix.defects.add(defect);
  }
  const Invariants own{Invariant::kSaveRules, Invariant::kClearRules, Invariant::kSearchRules};
  RC_ASSERT(run(*make_subject(mix), any_scenario({3000, 64, 0}), {.judged = own}).broken().empty());
}

TEST(Invariants, RandomScenariosAloneFindEachDefect) {
  for (const Defect defect : kDefects.values()) {
    Random random(1);
    bool found = false;
    for (int tries = 0; tries < 5000 && !found; ++tries) {
      const std::vector<std::uint8_t> drawn = random.bytes(300);
      Dice dice(drawn);
      const Appetite appetite =
          defect == Defect::kSizeOverflow ? kLongRuns : Appetite{500, 256, 32};
      found = run(*make_subject({.defects = {defect}}), draw_scenario(dice, appetite))
                  .broken()
                  .has(broken_by(defect));
    }
    EXPECT_TRUE(found) << kDefects[defect];
  }
}

TEST(Invariants, OneThatWasNeverExercisedDoesNotHold) {
  Verdict verdict;
  verdict.checks[Invariant::kInBounds] = 1;
  EXPECT_EQ(verdict.holds(Invariant::kInBounds), true);
  EXPECT_EQ(verdict.holds(Invariant::kSearchRules), std::nullopt);
}

TEST(Shrinker, FindsTheLeastDurationInANoisyScenario) {
  const Scenario noisy = parse_scenario(
      "wall z 900 to 950\ndrive 17.3 2 -4 at 23.7 for 9 s\nhub\nrepeat 3\npark for 7 s steepness "
      "0.9\nend\nreset");
  const Evaluate original = evaluate_rules(rules("original"));
  const Outcome outcome = original({&noisy, 1}, {}).front();
  EXPECT_EQ(minimise(original, noisy, outcome, Invariant::kParkedFlat, Rounding::kNearest).text,
            "scenario 1\npark 0 0 0 facing 1 0 0 for 4 s\n");
}

TEST(ParkedPoses, TheBoundIsSafeAndNearlyTight) {
  EXPECT_NEAR(safe_epsilon_bound(kAreaExtent, Rounding::kNearest), 0.0055, 0.0001);
  for (const Rounding rounding : kRoundings.values()) {
    Random random(1);
    const float worst =
        std::ranges::max(stretches(random_poses(random, 50'000, 65529, 65530), rounding));
    const auto bound = static_cast<float>(safe_epsilon_bound(kAreaExtent, rounding));
    EXPECT_FALSE(keeps_growing(worst, bound, rounding));
    EXPECT_TRUE(keeps_growing(worst, 0.9f * bound, rounding));
  }
}

}  // namespace
}  // namespace respawn::props
