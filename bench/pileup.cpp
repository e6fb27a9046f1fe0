// pileup: the frame in which a whole fleet drowns, and every respawn must keep its clearance.
#include "bench/registry.h"
#include "harness/engine/dice.h"
#include "harness/fuel/scenario/player.h"

namespace respawn::bench {

using namespace fuel;

namespace {

constexpr int kSecondsDriven = 20;

/// Vehicles that drive east at 20 m/s, on roads `metres_apart`. Each starts at a place of its own.
struct Pileup {
  Pileup(std::size_t vehicles, float metres_apart) : fleet(vehicles), states(vehicles) {
    Random random(vehicles);
    for (std::size_t i = 0; i < vehicles; ++i)
      starts.emplace_back(random.between(0, 10), 0, metres_apart * static_cast<float>(i));
  }

  void drive() {
    for (std::size_t i = 0; i < fleet.size(); ++i) fleet.reset(i);
    for (int second = 0; second < kSecondsDriven; ++second) {
      for (std::size_t i = 0; i < fleet.size(); ++i)
        states[i] = {.position = starts[i] + vec3(20 * second, 0, 0)};
      fleet.update(++time, states, world);
    }
    for (VehicleState& state : states) state.underwater = 1;
  }

  std::span<const Fleet::Death> drown() { return fleet.update(time + 0.5, states, world); }

  Fleet fleet;
  std::vector<VehicleState> states;
  std::vector<vec3> starts;
  RecordedWorld world;
  double time = 0;
};

Body time_pileup(std::size_t vehicles, float metres_apart) {
  const auto pileup = std::make_shared<Pileup>(vehicles, metres_apart);
  pileup->drive();
  const std::span<const Fleet::Death> deaths = pileup->drown();
  Answers answers;
  answers.check(deaths.size() == vehicles);
  answers.require();
  answers.check(sed(deaths[0].respawn.position, deaths[1].respawn.position) >=
                square(Tuning{}.clearance));
  answers.require();
  return [pileup](benchmark::State& state) {
    for (auto _ : state) {
      state.PauseTiming();
      pileup->drive();
      state.ResumeTiming();
      benchmark::DoNotOptimize(pileup->drown().size());
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(pileup->fleet.size()));
  };
}

}  // namespace

void add_pileup() {
  for (const std::size_t vehicles : {1024U, 10240U}) {
    add("pileup", "own-roads", std::to_string(vehicles), [=] { return time_pileup(vehicles, 5); });
    add("pileup", "one-road", std::to_string(vehicles), [=] { return time_pileup(vehicles, 0); });
  }
}

}  // namespace respawn::bench
