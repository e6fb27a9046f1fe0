// What the bugs cost, and what a user's fix costs beside the original.
#include <cstdlib>

#include "bench/registry.h"
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/soak/journey.h"

namespace respawn::bench {

using namespace fuel;

namespace {

ListModel parked_for(int seconds, const Rules& rules) {
  ListModel model(rules);
  for (int tick = 0; tick < seconds; ++tick) model.tick({}, RecordedWorld{});
  return model;
}

/// The same scalar search on the list that parking leaves, with the bug and without.
Body search_after_parking(int hours, const Rules& rules) {
  const ListModel model = parked_for(3600 * hours + 1, rules);
  std::vector<vec3> entries(model.entries().begin(), model.entries().end());
  const auto count = static_cast<unsigned>(entries.size());
  Answers answers;
  answers.check(scalar::kBaseline.search({entries.data(), UINT32_MAX, count, count}, {}) ==
                static_cast<std::ptrdiff_t>(
                    find_respawn(model.entries(), {}, rules.tuning).value_or(SIZE_MAX)));
  answers.require();
  return [entries, count](benchmark::State& state) {
    std::vector<vec3> copy = entries;
    const RespawnList list{copy.data(), UINT32_MAX, count, count};
    for (auto _ : state) {
      std::ptrdiff_t found = scalar::kBaseline.search(list, {});
      benchmark::DoNotOptimize(found);
    }
    state.counters["bytes"] = static_cast<double>(count * sizeof(vec3));
  };
}

/// Kept, since the loader would take a later one with the same path for the same library.
std::vector<std::shared_ptr<const Executable>> built_libraries;

/// Ten minutes of ticks from an empty list, then one respawn.
Body ten_minutes(const Arguments& files, bool driving) {
  const char* flags = std::getenv("CANDIDATE_FLAGS");
  Compiler compiler(candidate_code(files, flags != nullptr ? flags : ""));
  const auto library = compiler.library(Compilation::kOptimised);
  load_candidate(library->path(), compiler.name());  // a bad one is refused before the timing
  built_libraries.push_back(library);
  const RoadMap map(built_in_roads());
  Journey journey(map, 1);
  std::vector<VehicleState> states(600);
  for (VehicleState& state : states) {
    for (int frame = 0; frame < Journey::kFramesASecond; ++frame) journey.advance();
    if (driving) state = journey.moment().vehicle;
  }
  return [states, path = library->path()](benchmark::State& state) {
    const auto candidate = make_candidate({}, path, path);
    Subject& subject = *candidate;
    RecordedWorld world;
    world.ground = 1e4;
    subject.open();
    for (auto _ : state) {
      subject.clear();
      for (const VehicleState& vehicle : states) subject.save(vehicle, world);
      Respawn respawn = subject.respawn(states.back(), world);
      benchmark::DoNotOptimize(respawn);
    }
    state.counters["entries"] = static_cast<double>(subject.size());
    subject.close();
  };
}

}  // namespace

void add_costs() {
  for (const std::string name : {"original", "fixed"}) {
    for (const int hours : {0, 1, 3, 9}) {
      add("parked", name, std::to_string(hours),
          [=] { return search_after_parking(hours, rules_named(name)); });
    }
  }
  // Each names a candidate's files, one a line.
  for (const auto& [way, variable] : {std::pair{"original", "RESPAWNLAB_BENCH_ORIGINAL"},
                                      std::pair{"candidate", "RESPAWNLAB_BENCH_CANDIDATE"}}) {
    const char* files = std::getenv(variable);
    if (files == nullptr) continue;
    add("ten-minutes", way, "driving", [=] { return ten_minutes(words_in(files, '\n'), true); });
    add("ten-minutes", way, "parked", [=] { return ten_minutes(words_in(files, '\n'), false); });
  }
}

}  // namespace respawn::bench
