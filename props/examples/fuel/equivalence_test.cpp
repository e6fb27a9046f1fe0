// No RapidCheck here, so that every platform can run it.
#include "harness/equivalence/equivalence.h"

#include <gtest/gtest.h>

#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/scenario.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel {
namespace {

constexpr const char* kEventful =
    "water x 300 to 330\ndrive at 23 for 16 s\njump at 30 for 3 s\npark for 2 s normal 0.8 0.6 0\n"
    "roll over for 3 s\nreset\nswitch airborne\npark nan 0 0 for 1 s\npark 70000 0 0 for 1 s\nhub "
    "0 0 0";

TEST(Equivalence, HoldsForRandomFleets) {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const std::vector<std::uint8_t> bytes = random.bytes(400);
    Dice dice(bytes);
    ASSERT_EQ(first_difference(draw_trial(dice)).value_or(""), "");
  }
}

TEST(Equivalence, HoldsAtEveryTailLengthOfAFleet) {
  FleetTrial trial{parse_scenario(kEventful), {}, 1, {{}, kRoadBike}};
  for (; trial.vehicles <= 130; ++trial.vehicles)
    ASSERT_EQ(first_difference(trial).value_or(""), "");
}

TEST(Equivalence, HoldsWhereEntriesAreNoLongerSafe) {
  for (const std::string kind : {"water", "wall", "void"}) {
    for (const char* where : {"x -inf to -20", "x 20 to inf", "z 15 to inf", "x -30 to 30", ""}) {
      const FleetTrial trial{
          parse_scenario(
              kind + " " + where +
              " from 90 s\nlap radius 40 at 12 for 90 s\nrepeat 20\nreset\nlap radius 40 "
              "at 12 for 2 s\nend"),
          {.capacity = 50},
          17};
      EXPECT_EQ(first_difference(trial).value_or(""), "");
    }
  }
}

TEST(Equivalence, HoldsWithAWayOutAndAfterLongFrames) {
  for (const std::string kind : {"water", "wall", "void"}) {
    const FleetTrial trial{
        parse_scenario(
            "rate 16\n" + kind +
            " x 50 to 400 from 12 s\nlap radius 900 at 20 for 10 s\nrepeat 9\nhitch for "
            "3 s\npark for 0.5 s too-close slope 50\nreset 500 0 0 slope 50\nreset slope "
            "50\nreset 200 0 0\nend"),
        {.close_time = 0.7f},
        17,
        {{}, {.drives_on_water = true}}};
    EXPECT_EQ(first_difference(trial).value_or(""), "");
    for (const Defect defect : {Defect::kNoWayOut, Defect::kLongFrame})
      EXPECT_TRUE(first_difference(trial, [&](Rules& model) { model.defects.add(defect); }));
  }
}

class EachSetting : public testing::TestWithParam<Setting> {};

/// The scenarios aim at other thresholds than FUEL's, so this also shows that the generator
/// follows.
TEST_P(EachSetting, ChangedInTheModelAloneShowsAsADifference) {
  const Setting setting = GetParam();
  Rules rules{.params = kRoadBike};
  rules.tuning.epsilon = kSafeEpsilon;
  rules.tuning.min_y = -40;
  for (const Setting& each : kSettings) each.set(rules, each.get(rules) * 0.75);
  rules.tuning.capacity = 20;
  rules.tuning.own_spot = rules.tuning.near_ahead;
  const double value = setting.get(rules);
  const auto alter_model = [&](Rules& model) { setting.set(model, value == 0 ? 1 : value * 0.7); };

  Random random(1);
  for (int tries = 0; tries < 5000; ++tries) {
    const std::vector<std::uint8_t> bytes = random.bytes(400);
    Dice dice(bytes);
    const FleetTrial trial{
        draw_scenario(dice, {300, 64, 0}, rules), rules.tuning, 1, {rules.params}};
    if (!first_difference(trial, alter_model)) continue;
    ASSERT_EQ(first_difference(trial).value_or(""), "");
    return;
  }
  FAIL() << "no scenario shows it";
}

/// A cheap test that clears a vector must not assume that a threshold is sensible.
TEST_P(EachSetting, GivesTheModelsBitsAtEveryOddValueThatCoreAccepts) {
  std::vector<float> values{1};
  if (GetParam().name != "capacity") values = {0, -1, 1e30f, INFINITY, -INFINITY, NAN};
  for (const float value : values) {
    Rules rules{.params = kRoadBike};
    GetParam().set(rules, value);
    try {
      const Fleet accepted(1, rules.tuning);
    } catch (const std::invalid_argument&) {
      ASSERT_TRUE(value != 0 || GetParam().name == "save_interval");
      continue;
    }
    const FleetTrial trial{parse_scenario(kEventful), rules.tuning, 17, {rules.params, {}}};
    EXPECT_EQ(first_difference(trial).value_or(""), "") << value;
  }
}

/// The model has one vehicle, so `clearance` has a property of its own.
std::vector<Setting> settings_of_the_model() {
  std::vector<Setting> settings(kSettings.begin(), kSettings.end());
  std::erase_if(settings, [](const Setting& each) { return each.name == "clearance"; });
  return settings;
}

INSTANTIATE_TEST_SUITE_P(Equivalence, EachSetting, testing::ValuesIn(settings_of_the_model()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(Equivalence, HoldsForSearchesOfEveryLengthAcrossTheSeam) {
  std::vector<std::uint32_t> capacities{128, 200, 256, 333, 1100};
  for (std::uint32_t capacity = 1; capacity <= 70; ++capacity) capacities.push_back(capacity);
  for (const std::uint32_t capacity : capacities) {
    EXPECT_EQ(first_difference(SearchTrial{capacity, 2 * capacity + 1, 0, capacity}).value_or(""),
              "");
  }
  EXPECT_EQ(first_difference(SearchTrial{65536, 65539, 65534}).value_or(""), "");
}

}  // namespace
}  // namespace respawn::fuel
