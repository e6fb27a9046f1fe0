// What a user's fix costs beside the original. `respawnlab bench` builds both as libraries.
#include <cstdlib>

#include "bench/registry.h"
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/soak/journey.h"

namespace respawn::bench {

using namespace fuel;

namespace {

std::vector<VehicleState> ticks_of_a_drive(std::size_t ticks) {
  const RoadMap map(built_in_roads());
  Journey journey(map, 1);
  std::vector<VehicleState> states(ticks);
  for (VehicleState& state : states) {
    for (int frame = 0; frame < Journey::kFramesASecond; ++frame) journey.advance();
    state = journey.moment().vehicle;
  }
  return states;
}

/// Times `step(subject, world)` on a new list.
template <class Step>
Body on_a_list(const std::string& library, Step step) {
  load_candidate(library, "its library");  // a bad one is refused before the timing
  return [library, step = std::move(step)](benchmark::State& state) {
    const auto subject = make_candidate({}, library, library);
    RecordedWorld world;
    world.ground = 1e4;
    subject->open();
    Step timed = step;  // NOLINT(performance-unnecessary-copy-initialization): some steps count
    for (auto _ : state) timed(*subject, world);
    state.counters["entries"] = static_cast<double>(subject->size());
    subject->close();
  };
}

/// One tick of a long drive, which starts again before three entries a tick could overflow.
Body one_tick(const std::string& library) {
  return on_a_list(library, [states = ticks_of_a_drive(20'000), next = std::size_t{0}](
                                Subject& subject, const World& world) mutable {
    subject.save(states[next], world);
    if (++next < states.size()) return;
    next = 0;
    subject.clear();
  });
}

/// From an empty list, then one respawn.
Body ten_minutes(const std::string& library, bool driving) {
  const auto states = driving ? ticks_of_a_drive(600) : std::vector<VehicleState>(600);
  return on_a_list(library, [states](Subject& subject, const World& world) {
    subject.clear();
    for (const VehicleState& vehicle : states) subject.save(vehicle, world);
    Respawn respawn = subject.respawn(states.back(), world);
    benchmark::DoNotOptimize(respawn);
  });
}

}  // namespace

bool add_candidate() {
  for (const auto& [way, variable] : {std::pair{"original", "RESPAWNLAB_BENCH_ORIGINAL"},
                                      std::pair{"candidate", "RESPAWNLAB_BENCH_CANDIDATE"}}) {
    const char* library = std::getenv(variable);
    if (library == nullptr) return false;
    add("save", way, "1", [=] { return one_tick(library); });
    add("ten-minutes", way, "driving", [=] { return ten_minutes(library, true); });
    add("ten-minutes", way, "parked", [=] { return ten_minutes(library, false); });
  }
  return true;
}

}  // namespace respawn::bench
