// No RapidCheck here, so that ci/arm can cross-compile it.
#include "harness/check/equivalence.h"

#include <gtest/gtest.h>

#include "harness/check/search_equivalence.h"
#include "harness/scenario/scenario_text.h"

namespace respawn::props {
namespace {

using namespace harness;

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
  FleetTrial trial{parse_scenario(kEventful), {}, 1, {{}, {32, 0.25f, 1.5f, 0.7f, 0.7f}}};
  for (; trial.vehicles <= 130; ++trial.vehicles)
    ASSERT_EQ(first_difference(trial).value_or(""), "");
}

TEST(Equivalence, NoticesCoreWithOtherRules) {
  const FleetTrial trial{parse_scenario(kEventful)};
  EXPECT_TRUE(first_difference(trial, {.epsilon = kSafeEpsilon}));
  EXPECT_TRUE(first_difference(trial, {.capacity = 3}));
}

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
}  // namespace respawn::props
