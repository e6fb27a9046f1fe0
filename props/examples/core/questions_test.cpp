// Core asks the World nothing that cannot change the result.
#include <gtest/gtest.h>

#include <set>

#include "respawn/fuel/fleet.h"

namespace respawn::fuel {
namespace {

/// Rules out no place, but for a flood and for its answer to one question.
struct QuestionedWorld final : World {
  bool exists(glm::vec3 at) const override { return !objects("exists", at); }
  bool is_water(glm::vec3 at) const override { return objects("is_water", at) || is_flooded; }
  bool is_colliding(glm::vec3 /*from*/, glm::vec3 to) const override {
    return objects("is_colliding", to);
  }
  float ground_y(glm::vec3 at) const override { return objects("ground_y", at) ? -500 : 0; }

  bool objects(const std::string& question, glm::vec3 at) const {
    asked.push_back(question + " " + std::to_string(at.x));
    return asked.size() == objects_to;
  }

  bool is_flooded = false;
  std::size_t objects_to = 0;  // counted from 1
  mutable std::vector<std::string> asked;
};

class Questions : public testing::TestWithParam<std::tuple<std::string_view, std::size_t>> {
 protected:
  /// Plays a tick with each state, in the last slot; the others are in the air. Returns all that a
  /// game can see of the list and the last good position.
  std::vector<glm::vec3> outcome(std::span<const VehicleState> drive, const Tuning& tuning,
                                 const World& world) {
    fleet = Fleet(std::get<1>(GetParam()), tuning, std::get<0>(GetParam()));
    for (std::size_t i = 0; i < drive.size(); ++i) update(static_cast<double>(i), drive[i], world);
    const std::size_t last = fleet.size() - 1;
    std::vector<glm::vec3> seen(fleet.entry_count(last));
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i] = fleet.entry(last, i);
    seen.push_back(fleet.respawn(last, {.position = {0, 0, 900}, .underwater = 1}).position);
    seen.push_back(fleet.heading(last));
    return seen;
  }

  void update(double time, const VehicleState& state, const World& world) {
    std::vector states(fleet.size(), VehicleState{.on_ground = false, .all_wheels_down = false});
    states.back() = state;
    fleet.update(time, states, world);
  }

  static VehicleState at(float x) { return {.position = {x, 0, 0}}; }

  Fleet fleet{0};
};

TEST_P(Questions, OfATickEachChangeTheOutcomeIfAnsweredOtherwise) {
  const std::vector<VehicleState> drive{
      at(0),    at(30), at(32),
      at(32),   at(32), {.position = {32, 0, 0}, .forward = {0, 0, 1}},
      at(38),   at(47), {.position = {70, 0, 0}, .steepness = 0},
      at(65525)};
  for (const Tuning& tuning :
       {Tuning{}, Tuning{.travel_gate = 0, .epsilon = 0.02f}, Tuning{.own_spot = 20},
        Tuning{.max_height = INFINITY}, Tuning{.spacing = 4}}) {
    QuestionedWorld sound;
    for (std::size_t ticks = 1; ticks <= drive.size(); ++ticks) {
      const std::size_t earlier = std::exchange(sound, {}).asked.size();
      const std::vector<glm::vec3> expected = outcome({drive.data(), ticks}, tuning, sound);
      for (std::size_t question = earlier; question < sound.asked.size(); ++question) {
        QuestionedWorld other;
        other.objects_to = question + 1;
        EXPECT_NE(outcome({drive.data(), ticks}, tuning, other), expected)
            << sound.asked[question] << " in tick " << ticks;
      }
    }
    EXPECT_GT(sound.asked.size(), 15U);
  }
}

TEST_P(Questions, OfARespawnAreThreeIfItsFirstChoiceIsSafeAndNoneIfItHasNoChoice) {
  QuestionedWorld world;
  outcome(std::array{at(0), at(30)}, {}, world);
  world = {};
  update(1.25, {.position = {60, 0, 0}, .reset = true}, world);
  EXPECT_EQ(world.asked.size(), 3U);
  fleet.clear(fleet.size() - 1);
  update(1.5, {.reset = true}, world);
  EXPECT_EQ(world.asked.size(), 3U);
}

TEST_P(Questions, OfARespawnInAFloodAreEachAskedOnce) {
  QuestionedWorld world;
  outcome(std::array{at(0), at(40), at(80), at(120), at(160), at(162)}, {}, world);
  world = {};
  world.is_flooded = true;
  update(5.5, {.position = {170.5f, 0, 0}, .reset = true}, world);
  // Whether it exists and is water: for ten entries, the last good position and the death's.
  EXPECT_EQ(world.asked.size(), 2 * 12U);
  EXPECT_EQ(std::set(world.asked.begin(), world.asked.end()).size(), world.asked.size());
}

TEST(Survey, AsksNothingAboutAVehicleInTheAir) {
  const QuestionedWorld world;
  Frame frame(1);
  frame.set(0, {.all_wheels_down = false});
  frame.survey(0, world);
  EXPECT_TRUE(world.asked.empty());
}

INSTANTIATE_TEST_SUITE_P(Core, Questions,
                         testing::Combine(testing::ValuesIn(instruction_sets()),
                                          testing::Values(1U, 19U)));

}  // namespace
}  // namespace respawn::fuel
