// Fleet::spread_ticks. No RapidCheck here, so that every platform can run it.
#include <gtest/gtest.h>

#include "harness/fuel/model/death_model.h"
#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/player.h"
#include "props/drive.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel {
namespace {

class Spread : public testing::TestWithParam<std::tuple<std::string_view, std::size_t>> {
 protected:
  Fleet spread_fleet(const Tuning& tuning) const {
    Fleet made(vehicles, tuning, std::get<0>(GetParam()));
    made.spread_ticks(true);
    return made;
  }

  /// One frame of the first `used` vehicles. Returns those that ticked: each adds one entry.
  std::vector<std::size_t> ticks_at(double time, std::size_t used = SIZE_MAX) {
    x += 1;
    fleet.update(time, std::vector(std::min(used, vehicles), VehicleState{.position = {x, 0, 0}}),
                 RecordedWorld{});
    std::vector<std::size_t> ticked;
    for (std::size_t v = 0; v < vehicles; ++v) {
      while (ticks[v] < fleet.entry_count(v)) {
        ++ticks[v];
        ticked.push_back(v);
      }
    }
    return ticked;
  }

  static constexpr Tuning kEntryATick{
      .travel_gate = 0, .spacing = 0.5f, .near_ahead = 0, .far_ahead = 0};

  std::size_t vehicles = std::get<1>(GetParam());
  Fleet fleet = spread_fleet(kEntryATick);
  std::vector<std::size_t> ticks = std::vector<std::size_t>(vehicles);
  float x = 0;
};

TEST_P(Spread, EachVehicleEqualsTheModelThatTicksAtItsMoments) {
  for (const std::int64_t interval : {Drive::kUnitsASecond, Drive::kUnitsASecond / 8}) {
    const Tuning tuning{.capacity = 20,
                        .save_interval = static_cast<float>(interval) / Drive::kUnitsASecond,
                        .clearance = 0};
    fleet = spread_fleet(tuning);
    std::vector<ListModel> lists;
    std::vector<DeathModel> timers;
    for (std::size_t v = 0; v < vehicles; ++v) {
      fleet.set_params(v, Drive::params(v));
      lists.emplace_back(Rules{.tuning = tuning, .params = Drive::params(v)});
      timers.emplace_back(Rules{.tuning = tuning, .params = Drive::params(v)});
    }
    Drive drive(vehicles, vehicles);
    drive.next_frame();
    const std::int64_t start = drive.units, n = std::ssize(lists);
    std::vector<std::int64_t> moments(vehicles);  // that have come so far
    for (double previous = drive.time(); drive.time() < 100; drive.next_frame()) {
      const auto dt = static_cast<float>(drive.time() - std::exchange(previous, drive.time()));
      std::span<const Fleet::Death> deaths = fleet.update(drive.time(), drive.states, drive.world);
      for (std::size_t v = 0; v < vehicles; ++v) {
        const VehicleState& state = drive.states[v];
        const std::int64_t come =
            ((drive.units - start) * n + (n - static_cast<std::int64_t>(v)) * interval) /
            (n * interval);
        if (std::exchange(moments[v], come) < come) lists[v].tick(state, drive.world);
        if (const Causes causes = timers[v].check(state, dt).causes) {
          const vec3 place = lists[v].respawn(state, drive.world).position;
          ASSERT_TRUE(!deaths.empty() && deaths[0].vehicle == v && deaths[0].causes == causes);
          ASSERT_TRUE(same_bits(deaths[0].respawn.position, place));
          ASSERT_TRUE(same_bits(fleet.heading(v), lists[v].heading()));
          deaths = deaths.subspan(1);
          timers[v].zero_timers();
          drive.place(v, place);
        }
        const std::size_t count = lists[v].entries().size();
        ASSERT_EQ(fleet.entry_count(v), count) << "vehicle " << v << " at " << drive.time();
        ASSERT_TRUE(count == 0 || same_bits(fleet.entry(v, count - 1), lists[v].entries().back()));
      }
      ASSERT_TRUE(deaths.empty());
    }
  }
}

TEST_P(Spread, NoFrameHasMoreThanItsShareEvenAtAStartOrARestart) {
  for (const double start : {86400.1, 0.0}) {
    for (int frame = 0; frame <= 3 * 60; ++frame)
      ASSERT_LE(ticks_at(start + frame / 60.0).size(), (vehicles + 59) / 60) << frame;
  }
  EXPECT_EQ(ticks[0], 8U);
  for (std::size_t v = 1; v < vehicles; ++v) EXPECT_EQ(ticks[v], 6U);
}

TEST_P(Spread, EachVehicleTicksOnceAnIntervalWhileItIsTurnedOnAndOff) {
  std::mt19937 random(1);
  for (std::size_t second = 0; second < 40; ++second) {
    for (int frame = 0; frame < 8; ++frame) {
      // Off in the last frame, so that no tick is left for the next second.
      fleet.spread_ticks(frame < 7 && random() % 4 != 0);
      ticks_at(static_cast<double>(second) + frame / 8.0);
    }
    ASSERT_EQ(ticks, std::vector(vehicles, second + 1));
  }
}

TEST_P(Spread, APartlyUsedFleetSpreadsThoseInUse) {
  const std::size_t used = std::min<std::size_t>(vehicles, 4);
  for (int frame = 0; frame < 8; ++frame) EXPECT_LE(ticks_at(frame / 4.0, used).size(), 1U);
  EXPECT_EQ(ticks[used - 1], 2U);
}

// Such a clock rounds by more than a millionth of this interval.
TEST_P(Spread, LosesNoTickOnAClockThatCountsFrom1970) {
  Tuning tuning = kEntryATick;
  tuning.save_interval = 0.1f;
  for (const int rate : {60, 20, 10}) {
    fleet = spread_fleet(tuning);
    ticks.assign(vehicles, 0);
    for (int frame = 0; frame <= 10 * rate; ++frame)
      ticks_at(1.79e9 + (rate == 10 ? 0.1000001 : 1.0 / rate) * frame);
    EXPECT_GE(std::ranges::min(ticks), 99U) << rate;
    EXPECT_LE(std::ranges::max(ticks), 101U) << rate;
  }
}

TEST_P(Spread, ABadTimeBringsNoTickAndAShortSpanLeavesTheRestAlone) {
  EXPECT_EQ(ticks_at(0), std::vector<std::size_t>{0});
  EXPECT_EQ(ticks_at(0.5).size(), vehicles / 2);
  for (const double time : {double{NAN}, double{INFINITY}, 0.25, 0.25})
    EXPECT_TRUE(ticks_at(time).empty()) << time;
  EXPECT_EQ(ticks_at(10, vehicles / 2).size(), vehicles / 2);
  EXPECT_EQ(ticks_at(20).size(), vehicles);
}

INSTANTIATE_TEST_SUITE_P(Core, Spread,
                         testing::Combine(testing::ValuesIn(instruction_sets()),
                                          testing::Values(1U, 2U, 5U, 16U, 60U, 131U)));

}  // namespace
}  // namespace respawn::fuel
