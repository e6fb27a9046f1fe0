#include "harness/fuel/scenario/scenario.h"
#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/player.h"
#include "props/refusal.h"

namespace respawn::fuel {
namespace {

std::vector<VehicleState> frames_in(const Scenario& scenario) {
  std::vector<VehicleState> states;
  for (const PlayedFrame& frame : all_frames(scenario)) states.push_back(frame.input.vehicle);
  return states;
}

TEST(Generator, KeepsToItsBudget) {
  Random random(1);
  for (int draws = 0; draws < 200; ++draws) {
    const std::vector<std::uint8_t> bytes = random.bytes(400);
    Dice dice(bytes);
    const Scenario scenario = draw_scenario(dice, {500, 64, 0}, {});
    ASSERT_LE(work_of(scenario.steps, scenario.rate), 500);
  }
}

TEST(ScenarioText, TakesWhatPeopleType) {
  const std::string plain = to_text(parse_scenario("drive 1 2 3 at 20 m/s for 120 s"));
  for (const char* text :
       {"\xEF\xBB\xBFScenario 1\r\nDRIVE 1, 2, 3\tat 72 km/h for 2min # fast\r\n",
        "// a comment\r\r  drive +1 2.0 3e0 for 2.4 km at 20"}) {
    EXPECT_EQ(to_text(parse_scenario(text)), plain) << text;
  }
}

TEST(ScenarioText, RefusesWithTheLineAndTheCause) {
  for (const auto& [text, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"hub\nprak for 1 s", "line 2: unknown step 'prak'; did you mean 'park'?"},
           {"scenario 2\nhub", "reads scenario format 1, not 2"},
           {"park", "'park' needs 'for'"},
           {"park for 1,5 s", "write a decimal point"},
           {"park for -1 s", "above 0"},
           {"park for 5 m", "minutes are 'min'"},
           {"park 1 2 for 1 s", "the z of the position needs a number, not 'for'"},
           {"park facing 0 0 0 for 1 s", "cannot be 0 0 0"},
           {"hub\nrepeat 2\nhub", "line 2: this 'repeat' has no 'end'"},
           {"water x 9 to 1\nhub", "lower end"},
           {"water from 9 s until 3 s\nhub", "'until' must be later than 'from'"},
           {"water from 3 to 9\nhub", "times go 'from 3 s until 9 s'"},
           {"wall until nan\nhub", "needs a time of 0 s or later"},
           {"park for 1 s slope 90", "'slope' needs degrees above -90 and below 90"},
           {"rate 1 per 0.5 s\nhub", "'per' needs a whole number"},
           {"tremble for 9 s", "as in 'by 1 mm'"},
           {"hub\nrepeat 999999\nrepeat 99999\nend\nend",
            "line 2: here the scenario passes the limit"},
           {"# nothing", "no steps"}}) {
    EXPECT_TRUE(refuses([text] { parse_scenario(text); }, words));
  }
}

TEST(Scenario, ARegionIsThereFromItsStartUntilJustBeforeItsEnd) {
  const Scenario typed = parse_scenario(
      "rate 2\nWater until 0.025 min x -1 to 1 FROM 0.5s\nwall from 2 s\npark for 2.5 s");
  const Scenario scenario = parse_scenario(to_text(typed));
  std::string seen;
  for (const auto& [input, world] : all_frames(scenario)) {
    EXPECT_EQ(input.vehicle.underwater > 0, world.is_water(vec3(0)));
    seen += world.is_water(vec3(0)) ? 'w' : world.is_colliding(vec3(0), vec3(1)) ? 'c' : '.';
  }
  EXPECT_EQ(seen, ".ww.c");
}

TEST(Scenario, ATrembleStaysWithinItsReachOnEveryAxis) {
  vec3 most(0);
  for (const VehicleState& state : frames_in(parse_scenario("tremble by 1 mm for 300 s"))) {
    ASSERT_LE(glm::length(state.position), 0.001f);
    most = glm::max(most, state.position);
  }
  EXPECT_GT(std::min({most.x, most.y, most.z}), 0.0005f);
}

TEST(Scenario, AHitchMakesTheNextFrameLate) {
  const Scenario scenario = parse_scenario("rate 4\nhub\nhitch for 1.5 s\npark for 0.5 s");
  std::vector<std::pair<double, float>> times;
  for (const PlayedFrame& frame : all_frames(scenario))
    times.emplace_back(frame.input.time, frame.input.dt);
  EXPECT_EQ(times, (decltype(times){{0, 0.0f}, {1.75, 1.75f}, {2, 0.25f}}));
}

void expect_near(vec3 a, vec3 b) { EXPECT_LT(glm::distance(a, b), 1e-4f) << describe(a); }

TEST(Scenario, ASlopeSetsTheGroundAndTheVehicleTogether) {
  const Scenario scenario =
      parse_scenario("drive facing 0 0 1 at 10 for 2 s slope -30 deg\npark for 1 s");
  const auto frames = all_frames(scenario);
  const VehicleState& down = frames[1].input.vehicle;
  expect_near(down.forward, {0, -0.5f, 0.8660254f});
  expect_near(down.normal, {0, 0.8660254f, 0.5f});
  expect_near(down.up, down.normal);
  expect_near(down.position, down.forward * 10.0f);
  expect_near(down.velocity, down.position);
  EXPECT_EQ(down.steepness, down.normal.y);
  EXPECT_NEAR(frames[1].world.ground_y(down.position * 2.0f), -10, 1e-4);
  EXPECT_EQ(frames[2].input.vehicle.forward, vec3(0, 0, 1));
}

TEST(Scenario, ASlideGoesDownABankAndAPitchLiftsTheNoseFromTheGround) {
  const auto frames =
      frames_in(parse_scenario("park for 2 s bank 30 slide 36 km/h\npark for 1 s slope -40 pitch "
                               "40\nroll by 30 for 1 s bank -30"));
  expect_near(frames[1].position, {0, -5, 8.660254f});
  expect_near(frames[1].velocity, frames[1].position);
  expect_near(frames[1].up, {0, 0.8660254f, 0.5f});
  expect_near(frames[2].forward, {1, 0, 0});
  expect_near(frames[2].up, {0, 1, 0});
  expect_near(frames[2].normal, {0.6427876f, 0.7660444f, 0});
  expect_near(frames[3].up, {0, 1, 0});
}

TEST(Scenario, MovesAsItsStepsSay) {
  const auto frames =
      frames_in(parse_scenario("drive at 10 for 2 s\nrock by 3 for 2 s\nspin by 90 for 1 s\njump "
                               "at 5 for 2 s\nteleport 7 8 9\nroll over by 180 for 1 s"));
  ASSERT_EQ(frames.size(), 8U);
  EXPECT_EQ(frames[1].position, vec3(10, 0, 0));
  EXPECT_EQ(frames[3].position, vec3(17, 0, 0));
  EXPECT_NEAR(frames[5].forward.z, 1, 1e-6);
  EXPECT_FALSE(frames[6].on_ground);
  EXPECT_NEAR(frames[6].position.y, 4.905, 1e-3);
  EXPECT_EQ(frames[7].position, vec3(7, 8, 9));
  EXPECT_EQ(frames[7].up.y, -1);
}

}  // namespace
}  // namespace respawn::fuel
