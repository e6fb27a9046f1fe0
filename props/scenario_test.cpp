#include "props/property.h"

#include "harness/scenario/generator.h"
#include "harness/scenario/player.h"
#include "harness/scenario/scenario_text.h"
#include "props/refusal.h"

namespace respawn::props {
namespace {

using namespace harness;

std::vector<VehicleState> frames_in(const Scenario& scenario) {
  struct Recorder final : Audience {
    std::vector<VehicleState> frames;
    std::optional<vec3> play(const Moment& moment, const World& /*world*/) override {
      frames.push_back(moment.vehicle);
      return std::nullopt;
    }
  } recorder;
  play(scenario, recorder);
  return recorder.frames;
}

RC_GTEST_PROP(ScenarioText, ReadsBackToTheSameFrames, ()) {
  const std::vector<std::uint8_t> drawn = *bytes();
  Dice dice(drawn);
  const Scenario scenario = draw_scenario(dice, {500, 64, 0});
  RC_LOG(to_text(scenario));
  RC_ASSERT(work_of(scenario.steps, scenario.rate) <= 500);
  const bool same = frames_in(parse_scenario(to_text(scenario))) == frames_in(scenario);
  RC_ASSERT(same);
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
           {"hub\nrepeat 99999\nrepeat 99999\nend\nend",
            "line 2: here the scenario passes the limit"},
           {"# nothing", "no steps"}}) {
    EXPECT_TRUE(refuses([text] { parse_scenario(text); }, words));
  }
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
}  // namespace respawn::props
