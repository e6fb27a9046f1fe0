// What a real game loop does to core: bad clocks, reused slots, moves and short spans.
// No RapidCheck here, so that every platform can run it.
#include <gtest/gtest.h>

#include "harness/fuel/model/death_model.h"
#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/respawner.h"

namespace respawn::fuel {
namespace {

constexpr VehicleState kGrazing{.too_close = true};  // dies after more than a second
constexpr std::array kNotFinite{double{NAN}, double{INFINITY}, -double{INFINITY}};

/// Each small size gets its own width of vector, and 19 ends in part of one.
class GameLoop : public testing::TestWithParam<std::tuple<std::string_view, std::size_t>> {
 protected:
  std::span<const Fleet::Death> update(double time, const VehicleState& state) {
    return fleet.update(time, std::vector(fleet.size(), state), world);
  }

  /// The last vehicle's causes.
  Causes causes_at(double time, const VehicleState& state) {
    const std::span<const Fleet::Death> deaths = update(time, state);
    return deaths.empty() || deaths.back().vehicle != last ? Causes{0} : deaths.back().causes;
  }

  /// A frame at each time, 50 further on: 'y' where the last vehicle saves.
  std::string saves_at(std::initializer_list<double> times) {
    std::string saves;
    for (const double time : times) {
      const std::size_t before = fleet.entry_count(last);
      update(time, {.position = {x += 50, 0, 0}});
      saves += fleet.entry_count(last) > before ? 'y' : 'n';
    }
    return saves;
  }

  Fleet fleet{std::get<1>(GetParam()), {}, std::get<0>(GetParam())};
  std::size_t last = fleet.size() - 1;
  RecordedWorld world;
  float x = 0;
};

TEST_P(GameLoop, ATimeThatIsNotFiniteCostsNoSave) {
  EXPECT_EQ(saves_at({NAN, INFINITY, 5, NAN, 5.5, INFINITY, 6, -INFINITY, 6.5, 7}), "nnynnnynny");
}

TEST_P(GameLoop, AClockThatRestartsSavesAtOnceAndThenEachSecond) {
  EXPECT_EQ(saves_at({9000, 9000.5, 0.25, 1, 1.25, 1.5, 0.5, 1.25, 1.5}), "ynynynyny");
}

TEST_P(GameLoop, ASmallStepBackNeitherBringsATickNorDelaysOne) {
  EXPECT_EQ(saves_at({5, 5.5, 5.25, 5.625, 5.75, 5.625, 6.5, 6.625}), "ynnnynny");
}

TEST_P(GameLoop, OneAbsurdTimeIsOverInTheNextFrame) {
  EXPECT_EQ(saves_at({0, 1e300, 0.5, 1, 1.5}), "yyyny");
  EXPECT_EQ(saves_at({-1e300, 2, 2.5, 3, 3.5}), "yynyn");
}

TEST_P(GameLoop, ATimeThatIsNotFiniteNeitherStopsNorHastensATimer) {
  double start = 0;
  for (const double bad : kNotFinite) {
    update(start += 10, {});
    EXPECT_EQ(causes_at(start + 0.5, kGrazing), 0);
    EXPECT_EQ(causes_at(bad, kGrazing), 0);
    EXPECT_EQ(causes_at(start + 1, kGrazing), 0);
    EXPECT_EQ(causes_at(start + 1.125, kGrazing), kProximity);
  }
}

TEST_P(GameLoop, TheFrameAfterAPauseAddsAQuarterOfASecond) {
  for (int frame = 0; frame <= 16; ++frame) update(frame / 16.0, {});
  update(1, {});  // a frame with no time does not count as the last one
  EXPECT_EQ(causes_at(100, kGrazing), 0);
  EXPECT_EQ(causes_at(100.75, kGrazing), 0);
  EXPECT_EQ(causes_at(100.8, kGrazing), kProximity);
}

TEST_P(GameLoop, FramesThatStayLongSoonCountWhole) {
  fleet = Fleet(fleet.size(), {.close_time = 15}, fleet.instruction_set());
  Frame frame(fleet.size());
  frame.set(last, kGrazing);
  for (int step = 0; step < 3; ++step)
    EXPECT_EQ(fleet.check_deaths(frame, 10)[last], 0);  // 1, 4, 10
  EXPECT_EQ(fleet.check_deaths(frame, 0.01f)[last], kProximity);
}

TEST_P(GameLoop, AFrameWithNoTimeStillKills) { EXPECT_EQ(causes_at(NAN, {.damage = 1}), kDamage); }

TEST_P(GameLoop, TimersRunOnAcrossARestart) {
  update(9000, {});
  EXPECT_EQ(causes_at(9000.5, kGrazing), 0);
  EXPECT_EQ(causes_at(0, kGrazing), 0);
  EXPECT_EQ(causes_at(0.5, kGrazing), 0);
  EXPECT_EQ(causes_at(0.625, kGrazing), kProximity);
}

TEST_P(GameLoop, AStepThatIsNotATimeCountsAsZero) {
  Frame frame(fleet.size());
  frame.set(last, kGrazing);
  for (const float dt : {0.5f, NAN, INFINITY, -INFINITY, -9000.0f, 0.5f})
    EXPECT_EQ(fleet.check_deaths(frame, dt)[last], 0) << dt;
  EXPECT_EQ(fleet.check_deaths(frame, 0.125f)[last], kProximity);
}

TEST_P(GameLoop, ResetZeroesEachTimerOfThatVehicleAlone) {
  const VehicleState on_side{.up = {0, 0, 1}, .on_ground = false};
  const VehicleState nose_down{.forward = {0, -1, 0}};
  const VehicleParams fragile{.landing_air_time = 0.5f, .max_landing_pitch = 0.5f};
  double start = 0;
  for (const auto& [before, after] : {std::pair{kGrazing, kGrazing},
                                      {on_side, on_side},
                                      {VehicleState{.on_ground = false}, nose_down}}) {
    update(start += 10, {});
    update(start + 0.75, before);
    fleet.reset(last);
    for (std::size_t vehicle = 0; vehicle <= last; ++vehicle) fleet.set_params(vehicle, fragile);
    const std::span<const Fleet::Death> deaths = update(start + 1.5, after);
    EXPECT_EQ(deaths.size(), last);
    EXPECT_TRUE(deaths.empty() || deaths.back().vehicle != last);
  }
}

TEST_P(GameLoop, ResetForgetsTheListTheGateTheLastGoodPositionAndTheParams) {
  fleet.set_params(last, {.drives_on_water = true});
  update(0, {});
  fleet.reset(last);
  EXPECT_EQ(fleet.entry_count(last), 0U);
  update(1, {});
  EXPECT_EQ(fleet.entry_count(last), 2U);

  fleet.reset(last);
  const std::span<const Fleet::Death> deaths = update(1.5, {.underwater = 1});
  ASSERT_EQ(deaths.size(), fleet.size());
  EXPECT_EQ(deaths.back().respawn.source, Respawn::Source::kDeathPosition);
}

TEST_P(GameLoop, VehiclesPastTheEndOfTheSpanAreLeftAlone) {
  update(0, {});
  update(0.75, kGrazing);
  const std::vector<VehicleState> others(last, {.position = {50, 0, 0}});
  EXPECT_TRUE(fleet.update(0.875, others, world).empty());
  EXPECT_TRUE(fleet.update(1, others, world).empty());
  EXPECT_EQ(fleet.entry_count(last), 2U);
  EXPECT_EQ(causes_at(1.25, kGrazing), 0);
  EXPECT_EQ(causes_at(1.375, kGrazing), kProximity);
}

TEST_P(GameLoop, AWorldThatThrowsLeavesNoHalfWrittenEntry) {
  struct Unloaded final : World {
    bool exists(vec3 /*at*/) const override { return true; }
    bool is_water(vec3 /*at*/) const override { return false; }
    bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return false; }
    float ground_y(vec3 at) const override { return at.z > 0 ? throw std::range_error("") : 0; }
  };
  std::vector<VehicleState> states(fleet.size(), {.position = {7, 0, 0}});
  states[last].position.z = 1;
  EXPECT_THROW(fleet.update(0, states, Unloaded{}), std::range_error);
  update(1, {.position = {7, 0, 0}});
  for (std::size_t vehicle = 0; vehicle <= last; ++vehicle) {
    ASSERT_EQ(fleet.entry_count(vehicle), 2U);
    EXPECT_EQ(fleet.entry(vehicle, 0), vec3(7, 0, 0));
    EXPECT_EQ(fleet.entry(vehicle, 1), vec3(17, 0, 0));
  }
}

TEST_P(GameLoop, ALandingThatAThrowKeptFromTheGameKillsInTheNextUpdate) {
  struct Unloaded final : World {
    bool exists(vec3 /*at*/) const override { throw std::range_error(""); }
    bool is_water(vec3 /*at*/) const override { return false; }
    bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return false; }
    float ground_y(vec3 /*at*/) const override { return 0; }
  };
  fleet.set_params(last, {.landing_air_time = 0.25f, .max_landing_pitch = 0.5f});
  update(0, {});
  update(0.5, {.on_ground = false});
  const VehicleState nose_down{.forward = {0, -1, 0}};
  EXPECT_THROW(fleet.update(0.6, std::vector(fleet.size(), nose_down), Unloaded{}),
               std::range_error);
  EXPECT_EQ(causes_at(0.7, nose_down), kLandingPitch);
  EXPECT_EQ(causes_at(0.8, nose_down), 0);
}

TEST_P(GameLoop, AMoveTakesTheListsAndTheClockAndLeavesAnEmptyFleet) {
  EXPECT_EQ(saves_at({0}), "y");
  Fleet taken = std::move(fleet);
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  EXPECT_EQ(fleet.size(), 0U);
  EXPECT_EQ(fleet.instruction_set(), "");
  EXPECT_TRUE(fleet.update(0, {}, world).empty());
  EXPECT_EQ(fleet.save(Frame(0)), 0U);
  EXPECT_TRUE(fleet.check_deaths(Frame(0), 1).empty());
  fleet = std::move(taken);
  EXPECT_EQ(taken.size(), 0U);
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  EXPECT_EQ(fleet.entry_count(last), 2U);
  EXPECT_EQ(saves_at({0.5, 1}), "ny");
}

INSTANTIATE_TEST_SUITE_P(Core, GameLoop,
                         testing::Combine(testing::ValuesIn(instruction_sets()),
                                          testing::Values(1U, 2U, 3U, 5U, 19U)));

TEST(SaveClock, PassesOverATimeThatIsNotFiniteAndStartsAgainAtAnEarlierOne) {
  SaveClock clock;
  std::string ticks;
  for (const double time : std::initializer_list<double>{NAN, 50, INFINITY, 50.5, 51, 3, 3.5, 4})
    ticks += clock.due(time) ? 'y' : 'n';
  EXPECT_EQ(ticks, "nynnyyny");
}

TEST(FleetSize, WhoseBytesWouldWrapIsRefused) {
  if (sizeof(std::size_t) > 4) GTEST_SKIP() << "none does at 64 bits";
  EXPECT_THROW(Fleet(1024, {.capacity = 1U << 20U}), std::length_error);
  EXPECT_THROW(Frame(1U << 28U), std::length_error);
}

TEST(Tuning, WithANanIsRefusedByName) {
  for (const Setting& setting : kSettings) {
    if (setting.number != 0 || setting.name == "capacity") continue;
    Rules rules;
    setting.set(rules, NAN);
    try {
      const Fleet fleet(1, rules.tuning);
      ADD_FAILURE() << setting.name;
    } catch (const std::invalid_argument& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("Tuning::" + std::string(setting.name)));
    }
  }
}

}  // namespace
}  // namespace respawn::fuel
