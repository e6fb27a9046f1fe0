// On, just under and just over every threshold of the rules, for the model and each instruction
// set.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "harness/fuel/scenario/scenario.h"
#include "props/replayed.h"

namespace respawn::fuel {
namespace {

constexpr Rules kBike{.params = kRoadBike};

using Question = std::function<bool(const Replayed&)>;

struct Conditions {
  Rules rules;
  float step = 0;  ///< To the neighbours of a threshold; by default one float.
};

/// `answers` has y or n for just under, on, and just over. In `script`, {0} is the value and {1}
/// the x that makes a unit vector with it.
void expect(std::string_view answers, float threshold, const std::string& script,
            const Question& question, const Conditions& conditions = {}) {
  const std::array values{
      conditions.step > 0 ? threshold - conditions.step : std::nextafter(threshold, -kInfinity),
      threshold,
      conditions.step > 0 ? threshold + conditions.step : std::nextafter(threshold, kInfinity)};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string text = fmt::format(fmt::runtime(script), values[i], pitched(values[i]).x);
    ModelSubject model(conditions.rules);
    EXPECT_EQ(question(Replayed(model, parse_scenario(text))), answers[i] == 'y') << "the model\n"
                                                                                  << text;
    for (const std::string_view simd : fuel::instruction_sets()) {
      const Replayed core(*make_subject(conditions.rules, simd), parse_scenario(text));
      EXPECT_EQ(question(core), answers[i] == 'y') << simd << "\n" << text;
    }
  }
}

Question saves(std::uint64_t count) {
  return [=](const Replayed& run) { return run.outcome.saves == count; };
}

Question dies_of(fuel::Cause cause) {
  return [=](const Replayed& run) {
    return !run.deaths.empty() && (run.deaths.front().causes & cause) != 0;
  };
}

// Over a pit, a tick saves at most the vehicle's own position.
std::string after_one_save(const char* steps) {
  return std::string("pit depth 60\npark for 1 s\n") + steps;
}

TEST(Thresholds, Spacing) {
  expect("nyy", 10, after_one_save("park {0} 0 0 for 1 s"), saves(2));
  expect("nny", 10 + kSafeEpsilon, after_one_save("park {0} 0 0 for 1 s"), saves(2),
         {.rules = {.tuning = {.travel_gate = 0, .epsilon = kSafeEpsilon}}});
}

TEST(Thresholds, TravelGate) { expect("ynn", 5, "park for 1 s\npark 0 0 {0} for 1 s", saves(2)); }

TEST(Thresholds, DistanceClear) {
  expect("nny", 1000, after_one_save("park 0 {0} 0 for 1 s"),
         [](const Replayed& run) { return run.entries.size() == 1; });
}

TEST(Thresholds, BadStates) {
  expect("ynn", 0, "park for 1 s up 1 {0} 0", saves(0));
  expect("ynn", -30, "park for 1 s velocity 0 {0} 0", saves(0));
  expect("ynn", 0.81900001f, "park for 1 s steepness {0}", saves(0));
  expect("nny", 0.5f, "park facing {1} {0} 0 for 1 s", saves(0));
  expect("ynn", -0.70700002f, "park facing {1} {0} 0 for 1 s", saves(0));
  expect("nny", 0, "water depth {0}\npark for 1 s", saves(0));
  expect("nny", 65530, "park {0} 0 0 for 1 s", saves(0));
  expect("ynn", -65530, "park 0 0 {0} for 1 s", saves(0));
}

TEST(Thresholds, PointsAhead) {
  expect("yyn", 50, "pit depth {0}\npark for 1 s", saves(2));
  expect("yyn", 65520, "park {0} 0 0 for 1 s", saves(2));
}

TEST(Thresholds, SearchRadius) {
  expect("ynn", 100, after_one_save("reset {0} 0 0 airborne"),
         [](const Replayed& run) { return run.entries.empty(); });
}

TEST(Thresholds, Deaths) {
  expect("nyy", 1, "park for 1 s damage {0}", dies_of(kDamage));
  expect("nny", 0, "water depth {0}\npark for 1 s", dies_of(kDamage));
  expect("nnn", 0, "water depth {0}\npark for 1 s", dies_of(kDamage),
         {{.params = {.drives_on_water = true}}});
  expect("ynn", -0.30000001f, "park for 1 s up {1} {0} 0", dies_of(kFlipped));
  expect("nny", 65530, "park 0 0 {0} for 1 s", dies_of(kOutOfArea));
  expect("nny", 32, "park for 1 s velocity 0 0 {0}", dies_of(kSideways), {kBike});
  expect("ynn", -32, "park for 1 s velocity 0 0 {0}", dies_of(kSideways), {kBike});
  expect("nnn", 32, "park for 1 s velocity 0 0 {0} airborne", dies_of(kSideways), {kBike});
  expect("ynn", 0.25f, "park for 1 s up {1} {0} 0", dies_of(kTilted), {kBike});
}

TEST(Thresholds, Floor) {
  const Conditions floor{{.tuning = {.min_y = -40}}};
  expect("ynn", -40, "park 0 {0} 0 for 1 s", dies_of(kOutOfArea), floor);
  expect("ynn", -40, "park 0 {0} 0 for 1 s", saves(0), floor);
  expect("nyy", -34, "park 0 {0} 0 facing 0.8 -0.6 0 for 1 s", saves(2), {floor.rules, 0.25f});
}

TEST(Thresholds, SaveInterval) {
  expect("nny", 3, "pit depth 60\nrate 4\ndrive at 20 for {0} s", saves(2),
         {{.tuning = {.save_interval = 3}}, 0.25f});
}

TEST(Thresholds, Landings) {
  const std::string jump = "rate 4\npark for 1 s\npark for 2 s airborne\n";
  expect("nny", 0.7f, jump + "park facing {1} {0} 0 for 1 s", dies_of(kLandingPitch), {kBike});
  expect("nny", 0.7f, jump + "park for 1 s up 0 {1} {0}", dies_of(kLandingRoll), {kBike});
  expect("nny", 1.5f,
         "rate 4\npark for 1 s\npark for {0} s airborne\npark facing 0.6 -0.8 0 for 1 s",
         dies_of(kLandingPitch), {kBike, 0.25f});
}

TEST(Thresholds, Timers) {
  const Conditions by_frames{.step = 0.25f};
  expect("nny", 1, "rate 4\npark for 1 s\nroll over for {0} s", dies_of(kOnSide), by_frames);
  expect("nny", 2, "rate 4\npark for 1 s\nroll over at 2 for {0} s", dies_of(kOnSide), by_frames);
  expect("nny", 1, "rate 4\npark for 1 s\npark for {0} s too-close", dies_of(kProximity),
         by_frames);
  expect("ynn", 2, "rate 4\npark for 1 s\nroll over for 1.5 s velocity {0} 0 0", dies_of(kOnSide));
  // The squared distance between these two is exactly 0.25 when the value is.
  expect("nyy", 0.25f, "park for 4 s up {0} 0.9682458 0 normal -{0} 0.9682458 0", dies_of(kOnSide));
}

}  // namespace
}  // namespace respawn::fuel
