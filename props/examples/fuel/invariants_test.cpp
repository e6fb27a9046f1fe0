// That the invariants and the search can fail, and for the right reason.
#include <gtest/gtest.h>

#include "harness/engine/search.h"
#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/directed.h"
#include "harness/fuel/search/loops.h"
#include "harness/fuel/search/mutator.h"
#include "harness/fuel/search/system.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

TEST(Invariants, RandomScenariosAloneFindEachDefect) {
  for (const Defect defect : kDefects.values()) {
    const Rules alone{.defects = {defect}};
    const ScenarioMix mix =
        defect == Defect::kSizeOverflow ? ScenarioMix{140'000, 2, 0} : ScenarioMix{500, 256, 32};
    Random random(1);
    Mutator mutator(alone, {.frames = 500}, 1);
    bool found = false;
    for (int tries = 0; tries < 5000 && !found; ++tries) {
      const std::vector<std::uint8_t> drawn = random.bytes(300);
      Dice dice(drawn);
      Scenario scenario = draw_scenario(dice, mix, alone);
      // Stalls and a game's frame rate come from the fuzzers' mutations.
      if (defect == Defect::kLongFrame) scenario = mutator.mutate(scenario);
      found =
          run(*make_subject(alone), scenario).broken().test(rows_in(predicted_breaks(alone)).at(0));
    }
    EXPECT_TRUE(found) << kDefects[defect];
  }
}

/// Core, whose fleet has other numbers than it is judged by, or whose causes are tampered with.
struct WrongCore final : CoreSubject {
  WrongCore(const Rules& claimed, const Rules& real_rules, Causes also = 0)
      : CoreSubject(claimed), real(real_rules), extra(also) {}

  void open() override { own_ = CoreFleet(1, real, ""); }
  Death check_death(const VehicleState& vehicle, float dt) override {
    Death death = CoreSubject::check_death(vehicle, dt);
    if (death.causes != 0) death.causes |= extra;
    return death;
  }

  Rules real;
  Causes extra;
};

/// Core, as if its update() returned each death twice.
struct DoublingCore final : CoreSubject {
  using CoreSubject::CoreSubject;

  std::span<const Fleet::Death> deaths_from_update(const VehicleState& vehicle, float dt) override {
    doubled.clear();
    for (const Fleet::Death& death : CoreSubject::deaths_from_update(vehicle, dt))
      doubled.insert(doubled.end(), 2, death);
    return doubled;
  }

  std::vector<Fleet::Death> doubled;
};

TEST(Invariants, OneDeathCountsTheCutscenesThatCoresUpdateGivesAGame) {
  const Scenario scenario = parse_scenario("park for 1 s\nreset\nrestart\npark for 1 s\nreset");
  CoreSubject right(Rules{});
  DoublingCore wrong(Rules{});
  EXPECT_EQ(run(right, scenario).holds(row_of("one-death")), true);
  EXPECT_EQ(run(wrong, scenario).finding(row_of("one-death")).happened,
            "2 cutscenes play for reset");
}

TEST(Invariants, OneDeathBreaksOnACoreThatReportsADeathAsASwitchToo) {
  const Scenario drowning = parse_scenario("water\nswitch");
  WrongCore right({}, {});
  EXPECT_EQ(run(right, drowning).holds(row_of("one-death")), true);
  WrongCore wrong({}, {}, kSwitch);
  EXPECT_EQ(run(wrong, drowning).broken(), named("one-death"));
}

TEST(Invariants, FairTimersJudgesEachTimerAfterASecondOfShortFramesOnly) {
  const auto holds = [](const std::string& before, const std::string& after, Rules rules) {
    rules.params = kRoadBike;
    const Scenario scenario = parse_scenario("rate 16\n" + before + "\nhitch for 9 s\n" + after);
    return !run(*make_subject(rules), scenario).broken()[row_of("fair-timers")];
  };
  const Rules faulty{.defects = {Defect::kLongFrame}};
  for (const std::string state : {"too-close", "up 0 0.8 0.6", "airborne"}) {
    const std::string after = "park for 0.01 s " + state + "\npark for 1 s facing 0.6 -0.8 0";
    EXPECT_FALSE(holds("park for 1.1 s", after, faulty)) << state;
    EXPECT_TRUE(holds("park for 1.1 s", after, {})) << state;
    EXPECT_TRUE(holds("park for 0.9 s", after, faulty)) << state;
    EXPECT_TRUE(holds("park for 2 s\npark for 0.01 s " + state, after, faulty)) << state;
  }
}

TEST(DirectedCases, FollowTheTuningToEachThresholdOfTheList) {
  Rules claimed;
  claimed.tuning.min_y = -500;
  for (const Setting& each : kSettings) each.set(claimed, each.get(claimed) * 0.6);
  std::vector<Scenario> scenarios;
  for (const std::string& script : rule_cases(claimed)) scenarios.push_back(parse_scenario(script));
  const auto caught = [&](const Rules& real) {
    return std::ranges::any_of(scenarios, [&](const Scenario& scenario) {
      WrongCore core(claimed, real);
      return run(core, scenario, {{required_invariants(), true}}).broken().any();
    });
  };
  EXPECT_FALSE(caught(claimed));
  for (const std::string_view name :
       {"spacing", "near_ahead", "far_ahead", "max_height", "clear_distance", "search_radius",
        "area_extent", "min_y", "min_velocity_y", "min_steepness", "max_forward_y",
        "min_forward_y"}) {
    const Setting& setting = setting_of(name);
    for (const double error : {0.97, 1.03}) {
      Rules real = claimed;
      setting.set(real, setting.get(claimed) * error);
      EXPECT_TRUE(caught(real)) << name << " times " << error;
    }
  }
}

TEST(DirectedCases, KeepTheirWorldsWhenTheyFollowEachOther) {
  const std::vector<Scenario> cases{parse_scenario("water from 1 s\npark for 2 s"),
                                    parse_scenario("restart\nwater until 2 s\npark for 2 s")};
  const Scenario whole = followed_by(parse_scenario("park for 2 s"), cases);
  std::string seen;
  for (const PlayedFrame& frame : all_frames(whole))
    seen += frame.input.clears ? 'h' : frame.input.vehicle.underwater > 0 ? 'w' : '.';
  EXPECT_EQ(seen, "..h.whhw.");
}

TEST(DirectedCases, OnAnOldListStillFitAScenarioFile) {
  std::vector<Scenario> cases;
  for (const Scripts& scripts :
       {rule_cases({}), world_cases({}), tremble_cases({}), extreme_cases({})})
    std::ranges::transform(scripts, std::back_inserter(cases), parse_scenario);
  Random random(1);
  const Loop every_move = make_loops({}, 256, random, 0).at(Loop::kEveryMove);
  const Scenario whole = followed_by(every_move.played(1U << 24U, 1), cases);
  EXPECT_EQ(parse_scenario(to_text(whole)).regions.size(), whole.regions.size());
}

TEST(DirectedCases, CanBePlayedWithAnyNumbersThatCoreAccepts) {
  for (const Setting& setting : kSettings) {
    const bool is_a_distance =
        (&setting <= &setting_of("area_extent") && setting.name != "max_height") ||
        setting.name == "clearance";
    for (const float value : {0.0f, is_a_distance ? 1e20f : INFINITY, -INFINITY}) {
      Rules rules;
      if (setting.name == "capacity" || setting.name == "save_interval" ||
          (is_a_distance && value < 0))
        continue;
      setting.set(rules, value);
      const Tuning& tuning = rules.tuning;
      for (const Scripts& scripts : {Scripts{rule_cases(rules).back()}, speed_cases(tuning),
                                     Scripts{tour_of_the_map(tuning)}}) {
        for (const std::string& script : scripts)
          EXPECT_NO_THROW(parse_scenario(script)) << changed_settings(rules);
      }
      Random random(1);
      EXPECT_NO_THROW(make_loops(rules, 256, random, 0)) << changed_settings(rules);
    }
  }
}

TEST(ScenarioRescaler, GivesEachFrameItsTickAndKeepsItsPlaceAboveTheFloor) {
  const Scenario plain = parse_scenario("water from 70 s\ndrive at 20 for 100 s");
  for (const float interval : {0.1f, 0.3f, 1 / 3.0f, 0.5f, 1.5f, 7.0f}) {
    const Rules rules{.tuning = {.save_interval = interval, .min_y = 100}};
    const Scenario fitted = parse_scenario(to_text(ScenarioRescaler(rules)(plain)));
    const std::vector<PlayedFrame> frames = all_frames(fitted);
    ASSERT_EQ(frames.size(), 100U);
    SaveClock clock(rules.tuning);
    for (int i = 0; const PlayedFrame& frame : frames) {
      const VehicleState& vehicle = frame.input.vehicle;
      EXPECT_TRUE(clock.due(frame.input.time)) << interval << " at " << i;
      EXPECT_NEAR(vehicle.position.x, 20 * i, 0.01);
      EXPECT_GT(vehicle.position.y, 110);
      EXPECT_EQ(vehicle.underwater > 0, i++ >= 70);
    }
  }
}

TEST(Invariants, ParkedFlatBreaksEvenIfEachTickReplacesTheWholeList) {
  const Rules rules{.tuning = {.capacity = 2, .travel_gate = 0, .spacing = 4}};
  const Outcome outcome = run(*make_subject(rules), parse_scenario("tremble by 1 mm for 9 s"));
  EXPECT_TRUE(outcome.broken()[row_of("parked-flat")]);
  const Rules clearing{.tuning = {.clear_distance = 8}};
  EXPECT_TRUE(
      run(*make_subject(clearing), parse_scenario("park for 4 s")).broken()[row_of("parked-flat")]);
}

TEST(Settings, ListEveryParameterOfAVehicle) {
  // A new flag would hide in the struct's padding, but not from this line.
  const auto [sideways, upright, air_time, pitch, roll, swims] = kRoadBike;
  std::vector<double> listed;
  for (const Setting& setting : kSettings) {
    if (setting.number != 0) listed.push_back(setting.get({.params = kRoadBike}));
  }
  EXPECT_EQ(listed,
            (std::vector<double>{sideways, upright, air_time, pitch, roll, swims ? 1.0 : 0.0}));
}

TEST(Shrinker, FindsTheLeastDurationInANoisyScenario) {
  const Scenario noisy = parse_scenario(
      "wall z 900 to 950\ndrive 17.3 2 -4 at 23.7 for 9 s\nhub\nrepeat 3\npark for 7 s steepness "
      "0.9\nend\nreset");
  const FuelSystem original{.rules = rules_named("original")};
  const Outcome outcome = original.judge({&noisy, 1}, {}).front();
  EXPECT_EQ(shrink(original, noisy, outcome, row_of("parked-flat")).counterexample,
            "scenario 1\npark 0 0 0 facing 1 0 0 for 4 s\n");
}

}  // namespace
}  // namespace respawn::fuel
