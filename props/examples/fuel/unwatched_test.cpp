#include <gtest/gtest.h>

#include "harness/engine/search.h"
#include "harness/fuel/search/loops.h"
#include "harness/fuel/search/system.h"

namespace respawn::fuel {
namespace {

/// Core, with a record of what it is asked.
struct LoggedCore final : CoreSubject {
  using CoreSubject::CoreSubject;

  void save(const VehicleState& vehicle, const World& world) override {
    calls += fmt::format("save {} {}\n", to_text(vehicle.position), world.exists(vehicle.position));
    CoreSubject::save(vehicle, world);
  }
  void clear() override {
    calls += "clear\n";
    CoreSubject::clear();
  }
  Respawn respawn(const VehicleState& vehicle, const World& world) override {
    calls += fmt::format("respawn {}\n", to_text(vehicle.position));
    return CoreSubject::respawn(vehicle, world);
  }
  void read(std::size_t first, std::span<vec3> entries) const override {
    reads += entries.size();
    CoreSubject::read(first, entries);
  }

  std::string calls;
  mutable std::size_t reads = 0;
};

void expect_the_same_calls(const Scenario& watched, const Scenario& unwatched) {
  LoggedCore with{Rules()}, without{Rules()};
  const Outcome expected = run(with, watched), outcome = run(without, unwatched);
  EXPECT_TRUE(with.calls == without.calls) << to_text(unwatched);
  EXPECT_EQ(outcome.frames, expected.frames);
  EXPECT_EQ(outcome.calls, expected.calls);
  EXPECT_TRUE(outcome.broken().none()) << to_text(unwatched);
}

TEST(UnwatchedRepeat, OfAnyLoopMakesTheCallsOfAWatchedOne) {
  Random random(1);
  for (const Loop& loop : make_loops({}, 64, random, 20))
    expect_the_same_calls(loop.played(0, 8), parse_scenario(to_text(loop.played(6, 2))));
}

TEST(UnwatchedRepeat, WhosePassesDifferMakesTheSameCallsToo) {
  for (const char* text :
       {"repeat 9 HOW\ndrive at 20 for 2 s\nend",
        "rate 4\nrepeat 30 HOW\npark 0 0 0 facing 1 0 0 for 0.75 s\nend",
        "void from 7 s\nrepeat 20 HOW\npark 0 0 0 facing 1 0 0 for 1 s\nend",
        "repeat 20 HOW\nroll over 0 0 0 facing 1 0 0 for 1 s\nend",
        "water x 45 to 70\nrepeat 9 HOW\ndrive 0 0 0 facing 1 0 0 at 25 for 7 s\nend",
        "repeat 4 HOW\nrepeat 5 HOW\nhub 0 0 0 facing 1 0 0\nend\nrestart\nend"}) {
    const std::string whole = std::string(text) + "\ndrive at 20 for 5 s\nreset";
    expect_the_same_calls(parse_scenario(replaced(whole, "HOW", "")),
                          parse_scenario(replaced(whole, "HOW", "unwatched")));
  }
}

TEST(UnwatchedRepeat, ReadsTheListOnlyAtItsEnd) {
  LoggedCore subject{Rules()};
  run(subject, parse_scenario("repeat 1000 unwatched\nlap radius 90 at 11 for 9 s\nend"));
  EXPECT_EQ(subject.reads, 2 * subject.size());  // once to follow it again, once in the last audit
}

/// Right, until it stops saving for good.
struct TiringCore final : CoreSubject {
  using CoreSubject::CoreSubject;

  void save(const VehicleState& vehicle, const World& world) override {
    if (++ticks < 100) CoreSubject::save(vehicle, world);
  }

  int ticks = 0;
};

TEST(UnwatchedRepeat, ExcusesSkippedSavesAfterItInOnePlaceOnly) {
  const std::string start = "repeat 200 unwatched\npark for 1 s\nend\nteleport 50 0 0\n";
  TiringCore stays{Rules()}, leaves{Rules()};
  EXPECT_TRUE(run(stays, parse_scenario(start + "drive at 1 for 9 s")).broken().none());
  EXPECT_TRUE(
      run(leaves, parse_scenario(start + "drive at 1 for 30 s")).broken()[row_of("save-rules")]);
}

/// Breaks in a wall, but only after 1,860 ticks.
struct OldCoreSystem : FuelSystem {
  static std::vector<Outcome> judge(std::span<const Scenario> cases, const JudgeOptions& judging) {
    struct OldCore final : CoreSubject {
      using CoreSubject::CoreSubject;
      void save(const VehicleState& vehicle, const World& world) override {
        if (++ticks > 1860 && world.is_colliding(vehicle.position, vehicle.position))
          throw SubjectFault{"it crashes"};
        CoreSubject::save(vehicle, world);
      }
      int ticks = 0;
    } subject{Rules()};
    return {run(subject, cases[0], {judging})};
  }
};

TEST(Shrinking, CutsAHoldToWhatIsNeededBeforeThousandsOfStepsAndALateRegion) {
  std::string text = "wall from 134072 s\npark for 132072 s\n";
  for (int i = 0; i < 1000; ++i) text += "hub\ndrive at 3 for 1 s\n";
  const Scenario scenario = parse_scenario(text + "park for 5 s");
  const OldCoreSystem system;
  const Finding found = shrink(system, scenario, system.judge({&scenario, 1}, {})[0], kInBounds);
  const Scenario shrunk = parse_scenario(found.counterexample);
  EXPECT_EQ(frames_in(shrunk.steps, shrunk.rate), 1861) << found.counterexample;
  EXPECT_LE(shrunk.steps.size(), 2U);
}

}  // namespace
}  // namespace respawn::fuel
