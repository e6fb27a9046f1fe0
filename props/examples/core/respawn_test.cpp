// What core asks of the world at a respawn, and which way it faces the vehicle.
#include <gtest/gtest.h>

#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/respawner.h"

namespace respawn::fuel {
namespace {

/// Water up to x = `shore`. It notes each place that it is asked about.
struct Flood final : World {
  float shore = -1;
  mutable std::vector<float> asked;

  bool exists(vec3 at) const override {
    asked.push_back(at.x);
    return true;
  }
  bool is_water(vec3 at) const override { return at.x <= shore; }
  bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return false; }
  float ground_y(vec3 at) const override { return at.y; }
};

/// Entries at x = 0, 10 and so on to 90, and a vehicle at 95 that has turned away.
class AfterADrive : public testing::Test {
 protected:
  AfterADrive() {
    for (int second = 0; second < 5; ++second)
      fleet.update(second, std::array{VehicleState{.position = {20 * second, 0, 0}}}, world);
    world.asked.clear();
  }

  Fleet fleet{1};
  Flood world;
  VehicleState wreck{.position = {95, 0, 0}, .forward = {0, 0, 1}, .damage = 1};
};

TEST_F(AfterADrive, ASafeEntryIsTheOnlyOneAskedAbout) {
  EXPECT_EQ(fleet.update(4.5, {&wreck, 1}, world)[0].respawn.position, vec3(0));
  EXPECT_EQ(world.asked, std::vector<float>{0});
  EXPECT_EQ(fleet.heading(0), vec3(1, 0, 0));
}

TEST_F(AfterADrive, TheQuestionsEndAtTheFarthestSafeEntry) {
  world.shore = 25;
  EXPECT_EQ(fleet.respawn(0, wreck, world).position, vec3(30, 0, 0));
  EXPECT_EQ(world.asked, (std::vector<float>{0, 10, 20, 30}));
  EXPECT_EQ(fleet.entry_count(0), 3U);
}

TEST_F(AfterADrive, WithoutAWorldNothingIsPassedOver) {
  world.shore = 25;
  EXPECT_EQ(fleet.respawn(0, wreck).position, vec3(0));
}

TEST_F(AfterADrive, AnEntryHasItsSavedHeadingAndTheDeathPositionTheVehiclesOwnLevelled) {
  world.shore = 92;
  wreck.forward = {0, -0.8f, 0.6f};
  EXPECT_EQ(fleet.respawn(0, wreck, world).source, Respawn::Source::kDeathPosition);
  EXPECT_EQ(fleet.entry_count(0), 10U);
  EXPECT_EQ(fleet.heading(0), vec3(0, 0, 1));
  fleet.reset(0);
  EXPECT_EQ(fleet.heading(0), vec3(1, 0, 0));
}

TEST_F(AfterADrive, AVehicleThatDrivesOnWaterTakesAFloodedEntry) {
  world.shore = 1000;
  fleet.set_params(0, {.drives_on_water = true});
  EXPECT_EQ(fleet.respawn(0, wreck, world).position, vec3(0));
}

TEST_F(AfterADrive, AVehicleThatDrivesOnWaterStaysOnItButNotOutOfArea) {
  world.shore = INFINITY;
  fleet.set_params(0, {.drives_on_water = true});
  for (int death = 0; death < 3; ++death)
    EXPECT_EQ(fleet.respawn(0, {.position = {500, 0, 0}, .underwater = 1}, world).position.x, 500);
  EXPECT_EQ(fleet.respawn(0, {.position = {7e4f, 0, 0}, .underwater = 1}, world).position.x, 80);
}

TEST_F(AfterADrive, ARepeatNeedsABadStateNearTheLastRespawnAndNoGoodTickSince) {
  const auto respawn_at = [&](float x, float steepness) {
    return fleet.respawn(0, {.position = {x, 0, 0}, .steepness = steepness}).position.x;
  };
  EXPECT_EQ(respawn_at(300, 0), 300);
  EXPECT_EQ(respawn_at(300, 1), 300);
  EXPECT_EQ(respawn_at(310, 0), 310);
  fleet.update(5, std::array{VehicleState{.position = {80, 0, 0}}}, world);
  EXPECT_EQ(respawn_at(310, 0), 310);
  EXPECT_EQ(respawn_at(319.9f, 0), 80);
}

TEST_F(AfterADrive, ARepeatBesideTheLastGoodPositionGoesToAnEntry) {
  fleet.update(5, std::array{VehicleState{.position = {300, 0, 0}}}, world);
  const VehicleState stuck{.position = {305, 0, 0}, .all_wheels_down = false};
  for (const float x : {310.0f, 300.0f, 90.0f})
    EXPECT_EQ(fleet.respawn(0, stuck, world).position, vec3(x, 0, 0));
  EXPECT_EQ(fleet.entry_count(0), 9U);
}

TEST(Heading, KeepsItsSlopeAndIsNeverNan) {
  Respawner respawner({}, {.spacing = 4});
  const RecordedWorld world;
  EXPECT_FALSE(respawner.update(0, {.forward = {0, 0.28f, -0.96f}}, world));
  EXPECT_TRUE(respawner.update(1, {.position = {0, 0, -50}, .reset = true}, world));
  EXPECT_LT(glm::distance(respawner.heading(), vec3(0, 0.28f, -0.96f)), 0.005f);
  EXPECT_TRUE(
      respawner.update(2, {.position = {500, 0, 0}, .forward = {NAN, 0, 0}, .reset = true}, world));
  EXPECT_EQ(respawner.heading(), vec3(1, 0, 0));
  respawner.clear();
  EXPECT_TRUE(respawner.update(3, {.forward = {0, -1, 0}, .reset = true}, world));
  EXPECT_EQ(respawner.heading(), vec3(1, 0, 0));
}

TEST(Floor, AFallWithNoEntryInReachEndsAtTheLastGoodPositionOnce) {
  Respawner respawner({}, {.min_y = -500});
  VehicleState car{.position = {7, 3, 9}};
  std::vector<Respawner::Death> deaths;
  for (int frame = 0; frame < 60 * 60; ++frame) {
    if (const auto death = respawner.update(frame / 60.0, car, RecordedWorld{})) {
      deaths.push_back(*death);
      car = {.position = death->respawn.position};
    } else if (deaths.empty()) {
      car = {
          .position = car.position - vec3(0, 1, 0), .on_ground = false, .all_wheels_down = false};
    }
  }
  ASSERT_EQ(deaths.size(), 1U);
  EXPECT_EQ(deaths[0].causes, kOutOfArea);
  EXPECT_EQ(deaths[0].respawn.position, vec3(7, 3, 9));
  EXPECT_EQ(deaths[0].respawn.source, Respawn::Source::kLastGood);
}

}  // namespace
}  // namespace respawn::fuel
