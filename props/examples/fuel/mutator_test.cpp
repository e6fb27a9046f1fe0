#include <gtest/gtest.h>

#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/mutator.h"
#include "harness/fuel/search/steering_parameters.h"
#include "harness/isolate/comparisons.h"

namespace respawn::fuel {
namespace {

/// Each from the one before, as if every input were kept.
std::vector<Scenario> lineage(const InputBudget& budget, const std::string& ancestor,
                              std::size_t count) {
  Mutator mutator({}, budget, 1);
  std::vector<Scenario> line{parse_scenario(ancestor)};
  while (line.size() <= count) {
    const Scenario* other = line.size() % 5 == 0 ? &line[line.size() / 2] : nullptr;
    line.push_back(mutator.mutate(line.back(), other));
  }
  return {line.begin() + 1, line.end()};
}

bool has_wild_text(const Scenario& scenario) {
  const std::string steps = to_text(Scenario{.steps = scenario.steps});
  return steps.find("nan") != std::string::npos || steps.find("inf") != std::string::npos ||
         steps.find("e+") != std::string::npos;
}

TEST(Mutator, EveryMutantAndEverySteeredOneIsAScenarioThatReadsBack) {
  std::size_t turn = 0;
  for (const Scenario& mutant : lineage({40, 0, 4}, "hub", 1500)) {
    ScenarioPrefix prefix(mutant, 3, ++turn % 3 == 0);
    const SteeringParameter& parameter = steering_parameters()[turn % steering_parameters().size()];
    parameter.apply(prefix, static_cast<float>(turn % 7 < 3 ? -parameter.reach : parameter.scale));
    for (const std::string& text : {to_text(mutant), to_text(prefix.scenario)})
      ASSERT_EQ(to_text(scenario_written_in(text).value_or(Scenario{})), text);
  }
}

TEST(Mutator, MostInputsAreShortAndOrdinaryWhateverTheyComeFrom) {
  double frames = 0;
  double longest = 0;
  int has_extreme = 0;
  for (const Scenario& mutant : lineage({40, 0, 16}, "park nan 0 0 for 9 h", 1500)) {
    frames += frames_in(mutant.steps, mutant.rate);
    longest = std::max(longest, frames_in(mutant.steps, mutant.rate));
    has_extreme += has_wild_text(mutant) ? 1 : 0;
  }
  EXPECT_LT(frames / 1500, 42);
  EXPECT_GT(longest, 256);
  EXPECT_GT(has_extreme, 20);
  EXPECT_LT(has_extreme, 1500 / 10);
}

TEST(Mutator, AFootholdKeepsItsPlaceButSomeOfItsExtensionsCanSaveThere) {
  const Scenario stuck = parse_scenario("void\npark 700 -5000 900 for 2 s airborne");
  Mutator mutator({}, {40, 0, 0}, 1);
  int freed = 0;
  for (int tries = 0; tries < 100; ++tries) {
    const Scenario extended = mutator.extend(stuck);
    const Step& first = extended.steps.front();
    if (extended.regions.empty() && !first.airborne && first.position == vec3(700, 0, 900)) ++freed;
  }
  EXPECT_GT(freed, 3);
  EXPECT_LT(freed, 50);
}

TEST(Mutator, WhatGrowsTheListBecomesARunThatOverflowsIt) {
  const Scenario lap = parse_scenario("lap radius 40 at 30 for 20 s");
  const auto subject = make_subject(rules_named("size-overflow"));
  Mutator mutator({}, {40, 70'000, 0}, 1);
  mutator.observe(lap, run(*subject, lap));
  bool overflows = false;
  for (int tries = 0; tries < 4 && !overflows; ++tries)
    overflows = run(*subject, mutator.mutate(lap), {{InvariantSet()}}).broken().any();
  EXPECT_TRUE(overflows);
}

TEST(Mutator, ALongRunDoesNotSearchAnEverLongerList) {
  const Scenario resets = parse_scenario("park for 9 s\nreset");
  const auto subject = make_subject(rules_named("original"));
  Mutator mutator({}, {40, 70'000, 0}, 1);
  mutator.observe(resets, run(*subject, resets));
  EXPECT_LT(frames_in(mutator.mutate(resets).steps, {}), 5000);
}

double nearest_found(double (*function)(double)) {
  RootFinder finder(function(0), 300, 2e5);
  double nearest = INFINITY;
  do {
    nearest = std::min(nearest, std::abs(function(finder.next())));
  } while (finder.take(function(finder.next())));
  return nearest;
}

TEST(RootFinder, MeetsALineStairsAndTheFootOfAParabola) {
  EXPECT_LT(nearest_found([](double x) { return 41300 - x; }), 1e-6);
  EXPECT_EQ(nearest_found([](double x) { return std::floor(x / 100) + 278; }), 0);
  EXPECT_NEAR(nearest_found([](double x) { return (x - 5e4) * (x - 5e4) + 900; }), 900, 1);
}

TEST(Tracing, FollowsTheCodesOwnComparisonsOfNumbers) {
  const std::string traced = with_traced_comparisons(
      "  %a = fcmp nnan olt float %x, 1.0, !dbg !7\n"
      "  %b = icmp ult i64 %check, 4, !nosanitize !8\n"
      "  %c = icmp eq ptr %pointer, null\n"
      "  switch i32 %n, label %else [\n    i32 173, label %one\n  ]\n");
  std::string calls;
  for (const std::string_view line : split(traced, '\n')) {
    if (line.starts_with("  call")) calls += line.substr(line.find("cmp"));
  }
  EXPECT_EQ(calls, "cmpf(float %x, float 1.0)cmp4(i32 %n, i32 173)");
}

}  // namespace
}  // namespace respawn::fuel
