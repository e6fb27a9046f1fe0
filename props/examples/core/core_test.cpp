#include <gtest/gtest.h>

#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/respawner.h"

namespace respawn::fuel {
namespace {

TEST(Fleet, RefusesWhatItCannotRun) {
  EXPECT_THROW(Fleet(1, {.capacity = 0}), std::invalid_argument);
  EXPECT_THROW(Fleet(1, {.capacity = (1U << 20U) + 1}), std::invalid_argument);
  EXPECT_THROW(Fleet(1, {.epsilon = -1}), std::invalid_argument);
  EXPECT_THROW(Fleet(1, {.search_radius = NAN}), std::invalid_argument);
  EXPECT_THROW(Fleet(1, {}, "MMX"), std::invalid_argument);
  EXPECT_THROW(Fleet{SIZE_MAX}, std::length_error);
}

TEST(Fleet, UsesTheBestInstructionSetUnlessPinned) {
  EXPECT_EQ(instruction_sets().back(), "scalar");
  EXPECT_EQ(Fleet(1).instruction_set(), instruction_sets().front());
  EXPECT_EQ(Fleet(1, {}, "SCALAR").instruction_set(), "scalar");
}

TEST(Fleet, MayBeEmpty) {
  Fleet fleet(0);
  EXPECT_EQ(fleet.save(Frame(0)), 0U);
  EXPECT_TRUE(fleet.check_deaths(Frame(0), 1).empty());
}

TEST(Fleet, ReadsColumnsWrittenInPlace) {
  Fleet fleet(20);
  Frame frame(20);
  frame.column(Frame::kDamage)[17] = 1;
  frame.flags()[3] |= Frame::kReset;
  std::vector<Causes> expected(20);
  expected[17] = kDamage;
  expected[3] = kReset;
  const std::span<const Causes> causes = fleet.check_deaths(frame, 0);
  EXPECT_EQ(std::vector(causes.begin(), causes.end()), expected);
}

TEST(Fleet, FollowsItsTuning) {
  const Tuning tuning{.spacing = 2,
                      .near_ahead = 2,
                      .far_ahead = 4,
                      .own_spot = 2,
                      .max_height = -1,
                      .search_radius = 7};
  Fleet fleet(1, tuning);
  EXPECT_EQ(fleet.save(Frame(1)), 2U) << "the far point is too high, and the near one exempt";
  EXPECT_EQ(fleet.entry(0, 1), glm::vec3(2, 0, 0));
  EXPECT_EQ(fleet.find_respawn(0, {7, 0, 0}), 1U);
}

TEST(SaveClock, TicksOnceASecondAndMakesNoneUp) {
  SaveClock clock;
  std::string ticks;
  for (const double time : {0.1, 0.6, 1.1, 1.1, 2.0, 4.1, 4.2, 5.05, 5.1})
    ticks += clock.due(time) ? 'y' : 'n';
  EXPECT_EQ(ticks, "ynynnynny");
}

TEST(SaveClock, MeetsTheFramesOfADecimalInterval) {
  for (const int frames : {3, 6, 18, 30, 42, 150}) {
    SaveClock clock({.save_interval = static_cast<float>(frames) / 60});
    for (int frame = 0; frame < 100'000; ++frame)
      ASSERT_EQ(clock.due(frame / 60.0), frame % frames == 0) << frame << " of " << frames;
  }
  EXPECT_THROW(SaveClock({.save_interval = 0}), std::invalid_argument);
}

TEST(Respawner, TakesADrownedVehicleBackAlongItsPath) {
  Respawner respawner;
  const RecordedWorld world;
  for (int second = 0; second < 10; ++second) {
    EXPECT_FALSE(respawner.update(second, {.position = {20 * second, 0, 0}}, world));
  }
  const Respawner::Death death =
      respawner.update(10, {.position = {200, 0, 0}, .underwater = 1}, world)
          .value_or(Respawner::Death{});
  EXPECT_EQ(death.causes, kDamage);
  EXPECT_EQ(death.respawn.position, glm::vec3(110, 0, 0));
}

}  // namespace
}  // namespace respawn::fuel
