// Core in the example's race on Bullet. RACE_MINUTES and RACE_SEED choose another race.
#include <gtest/gtest.h>

#include "core/examples/race/tally.h"
#include "core/examples/race/trace.h"
#include "harness/fuel/oracle/subject.h"
#include "harness/io/json.h"
#include "harness/io/output.h"
#include "harness/isolate/tools.h"
#include "harness/play/replay/totals.h"

namespace respawn::fuel {
namespace {

std::uint32_t setting(const char* name, std::uint32_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : usual;
}

/// Two models follow one car. They differ only in what they know of the world, so if the first
/// gives the race's places and the second gives replay's, the world accounts for every difference.
struct Followers {
  ListModel in_the_race{{}};
  ListModel in_the_trace{{}};
  bool gave_way = false;  ///< To another car, after which its list is not the first model's.
  Json expected = Json::array();
};

class Watcher {
 public:
  void add(const race::RaceFrame& frame) {
    tally.add(frame);
    const bool ticks = clock_.due(frame.time);
    for (std::size_t number = 0; number < cars.size(); ++number) {
      Followers& car = cars[number];
      if (frame.restarted) {
        car.in_the_race.clear();
        car.in_the_trace.clear();
        car.gave_way = false;
      }
      if (!ticks) continue;
      const VehicleState& state = frame.states[number];
      car.in_the_race.tick(state, frame.world);
      car.in_the_trace.tick(state, as_recorded(state, frame.world));
    }
    for (std::size_t i = 0; i < frame.deaths.size(); ++i) follow_death(frame, i);
  }

  race::Tally tally;
  std::array<Followers, race::kCarCount> cars;
  int same_as_replay = 0, compared_with_the_model = 0, gave_way = 0;

 private:
  static RecordedWorld as_recorded(const VehicleState& state, const World& world) {
    RecordedWorld row;
    row.ground = world.ground_y(state.position);
    row.present = world.exists(state.position);
    row.colliding = world.is_colliding(state.position, state.position);
    return row;
  }

  void follow_death(const race::RaceFrame& frame, std::size_t index) {
    const auto [number, causes, respawn] = frame.deaths[index];
    Followers& car = cars[number];
    const vec3 replayed = car.in_the_trace.respawn(frame.states[number], RecordedWorld()).position;
    car.expected.push_back({frame.time, cause_names(causes), json_of(replayed)});
    same_as_replay += replayed == respawn.position ? 1 : 0;

    if (car.gave_way) return;
    ++compared_with_the_model;
    const vec3 alone = car.in_the_race.respawn(frame.states[number], frame.world).position;
    if (alone == respawn.position) return;
    const auto took_it = [&](const Fleet::Death& earlier) {
      return sed(earlier.respawn.position, alone) < square(Tuning{}.clearance);
    };
    EXPECT_TRUE(std::ranges::any_of(frame.deaths.first(index), took_it)) << frame.time;
    car.gave_way = true;
    ++gave_way;
  }

  SaveClock clock_;
};

void expect_replay_to_give(const Json& expected, const std::string& trace, std::size_t car) {
  const ToolResult replayed =
      run_tool(shell_word(RESPAWNLAB) + " 2>/dev/null",
               {"replay", trace, "--json", "--select", fmt::format("vehicle={}", car)});
  const Json report = parse_report(replayed.output);
  ASSERT_FALSE(report.is_discarded()) << "replay refuses the trace";
  Json found = Json::array();
  for (const Json& each : report["respawns"])
    found.push_back({each["t"], each["causes"], each["position"]});
  EXPECT_EQ(found, expected) << "car " << car;
  EXPECT_EQ(report["loops"], Json::array());
  EXPECT_EQ(report["violations"], Json::array());
}

TEST(Race, HasNoLoopAndReplayFindsItsDeaths) {
  const std::uint32_t minutes = setting("RACE_MINUTES", 10), seed = setting("RACE_SEED", 1);
  const ScratchFolder scratch;
  const std::string trace = scratch / "race.csv";
  std::FILE* file = std::fopen(trace.c_str(), "w");
  ASSERT_NE(file, nullptr);
  race::write_trace_header(file);
  race::Race race(seed);
  Watcher watcher;
  for (std::uint32_t step = 0; step < minutes * race::kStepsAMinute; ++step) {
    race.step([&](const race::RaceFrame& frame) {
      watcher.add(frame);
      race::write_trace_rows(file, frame);
    });
  }
  ASSERT_EQ(std::fclose(file), 0);

  const race::Tally& tally = watcher.tally;
  EXPECT_GT(tally.deaths, 20);
  EXPECT_GT(race.pauses, 0);
  EXPECT_GT(race.restarts, 0);
  EXPECT_EQ(tally.loops, 0);
  EXPECT_EQ(race.bad_placements, 0);
  EXPECT_LE(tally.most_quick_deaths, 6);
  EXPECT_GT(watcher.compared_with_the_model, tally.deaths * 9 / 10);
  EXPECT_GT(watcher.same_as_replay, tally.deaths / 2);
  for (std::size_t car = 0; car < race::kCarCount; ++car)
    expect_replay_to_give(watcher.cars[car].expected, trace, car);
  fmt::print(
      "seed {}: {} deaths, at most {} quick ones running; replay has the same place for {}; {} "
      "compared with the model, of which {} gave way to another car\n",
      seed, tally.deaths, tally.most_quick_deaths, watcher.same_as_replay,
      watcher.compared_with_the_model, watcher.gave_way);
}

}  // namespace
}  // namespace respawn::fuel
