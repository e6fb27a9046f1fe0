// pileup: the frame in which a whole fleet dies, and every respawn must keep its clearance.
#include "bench/registry.h"
#include "harness/engine/dice.h"
#include "harness/fuel/scenario/player.h"

namespace respawn::bench {

using namespace fuel;

namespace {

/// The vehicles drive side by side along x, each at its own z.
struct Layout {
  const char* name;
  int seconds_driven;
  double (*z_of)(std::size_t vehicle, std::size_t vehicles);
};

constexpr std::array kLayouts{
    Layout{"own-roads", 20, [](std::size_t i, std::size_t) { return 5 * static_cast<double>(i); }},
    Layout{"one-road", 20, [](std::size_t, std::size_t) { return 0.0; }},
    // Each has one entry. All of the first heap must share theirs, right beside the second heap,
    // whose own are ruled out only by the place that vehicle 1 has to share.
    Layout{"two-heaps", 1, [](std::size_t i, std::size_t vehicles) {
             if (i < 2) return i == 0 ? 4.0 : 7.5;
             return i < vehicles / 2 ? 1.0 : 11.0;
           }}};

struct Pileup {
  Pileup(std::size_t vehicles, const Layout& layout)
      : fleet(vehicles, {.near_ahead = 0, .far_ahead = 0}), seconds(layout.seconds_driven) {
    Random random(vehicles);
    for (std::size_t i = 0; i < vehicles; ++i)
      starts.emplace_back(random.between(0, 0.5), 0, layout.z_of(i, vehicles));
  }

  /// At its end the first half are in water, and the others ask for a reset.
  void drive() {
    for (std::size_t i = 0; i < fleet.size(); ++i) fleet.reset(i);
    for (int second = 0; second < seconds; ++second) {
      for (std::size_t i = 0; i < fleet.size(); ++i)
        states[i] = {.position = starts[i] + vec3(20 * second, 0, 0)};
      fleet.update(++time, states, RecordedWorld{});
    }
    for (std::size_t i = 0; i < fleet.size(); ++i) {
      states[i].reset = i >= fleet.size() / 2;
      states[i].underwater = states[i].reset ? 0 : 1;
    }
  }

  std::size_t die() { return fleet.update(time + 0.5, states, RecordedWorld{}).size(); }

  Fleet fleet;
  int seconds;
  std::vector<VehicleState> states{fleet.size()};
  std::vector<vec3> starts;
  double time = 0;
};

Body time_pileup(std::size_t vehicles, const Layout& layout) {
  const auto pileup = std::make_shared<Pileup>(vehicles, layout);
  pileup->drive();
  Answers answers;
  answers.check(pileup->die() == vehicles);
  answers.require();
  return [pileup](benchmark::State& state) {
    for (auto _ : state) {
      state.PauseTiming();
      pileup->drive();
      state.ResumeTiming();
      benchmark::DoNotOptimize(pileup->die());
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(pileup->fleet.size()));
  };
}

}  // namespace

void add_pileup() {
  for (const Layout& layout : kLayouts) {
    for (const std::size_t vehicles : {1024U, 10240U})
      add("pileup", layout.name, std::to_string(vehicles),
          [=] { return time_pileup(vehicles, layout); });
  }
}

}  // namespace respawn::bench
