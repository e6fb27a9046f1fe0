// No RapidCheck here, so that ci/arm can cross-compile it.
#include "harness/check/equivalence.h"

#include <gtest/gtest.h>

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

/// Searches from near and far after each of `saves` entries, so the head visits every slot.
void search_while_filling(std::string_view simd, std::uint32_t capacity, std::size_t saves,
                          std::size_t first_checked) {
  fuel::Fleet fleet(2, {.capacity = capacity, .travel_gate = 0, .spacing = 0}, simd);
  fuel::Frame frame(2);
  std::deque<vec3> entries;
  Random random(capacity);
  // Whole metres on a small grid make ties, and distances of exactly 100.
  const auto on_grid = [&] { return vec3{random.below(9), 0, random.below(9)} * 5.0f; };
  for (std::size_t save = 0; save < saves; ++save) {
    entries.push_back(on_grid());
    if (entries.size() > capacity) entries.pop_front();
    frame.set(1, {.position = entries.back()});
    frame.flags()[1] |= fuel::Frame::kNearBlocked | fuel::Frame::kFarBlocked;
    fleet.save(frame);
    if (save < first_checked) continue;
    for (const float away : {0.0f, 55.0f, 60.0f, 70.0f, 100.0f, NAN}) {
      const vec3 death = on_grid() - vec3(away, 0, 0);
      ASSERT_EQ(fleet.find_respawn(1, death), find_respawn(entries, death))
          << simd << ", capacity " << capacity << ", save " << save;
    }
  }
}

TEST(Equivalence, HoldsForSearchesOfEveryLengthAcrossTheSeam) {
  for (const std::string_view simd : fuel::instruction_sets()) {
    for (std::uint32_t capacity = 1; capacity <= 70; ++capacity)
      search_while_filling(simd, capacity, 2 * capacity + 1, 0);
    for (const std::uint32_t capacity : {128U, 200U, 256U, 333U, 1100U})
      search_while_filling(simd, capacity, 2 * capacity + 1, 0);
    search_while_filling(simd, 65536, 65539, 65534);
  }
}

}  // namespace
}  // namespace respawn::props
