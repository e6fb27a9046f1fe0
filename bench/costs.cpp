// What the bugs cost.
#include "bench/registry.h"
#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/player.h"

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

}  // namespace

void add_costs() {
  for (const std::string name : {"original", "fixed"}) {
    for (const int hours : {0, 1, 3, 9}) {
      add("parked", name, std::to_string(hours),
          [=] { return search_after_parking(hours, rules_named(name)); });
    }
  }
}

}  // namespace respawn::bench
