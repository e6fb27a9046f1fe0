// save: one tick for a fleet of driving vehicles, appends included.
#include <numbers>

#include "bench/fleet_work.h"
#include "harness/engine/dice.h"
#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/fleet.h"

namespace respawn::bench {

using namespace fuel;

namespace {

struct Workload {
  std::uint32_t capacity;
  std::vector<std::vector<TickInput>> ticks;

  [[nodiscard]] std::size_t vehicles() const { return ticks.front().size(); }
};

RecordedWorld world_of(const TickInput& input) {
  RecordedWorld world;
  world.ground = input.survey.near_ground_y;
  world.colliding = input.survey.here_blocked;
  return world;
}

/// One lap of a ring road at 5 to 60 m/s, standing 5% of the time and in the air 10%.
void add_lap(Workload& work, std::size_t vehicle, Random& random) {
  std::vector<double> along{0};
  while (along.size() <= work.ticks.size()) {
    along.push_back(along.back() + (random.below(20) == 0 ? 0.01 : random.between(5, 60)));
  }
  const double radius = along.back() / (2 * std::numbers::pi);
  const glm::dvec3 centre{random.between(-6e4, 6e4), random.between(0, 900),
                          random.between(-6e4, 6e4)};
  for (std::size_t tick = 0; tick < work.ticks.size(); ++tick) {
    const double angle = along[tick] / radius;
    auto& [state, survey] = work.ticks[tick][vehicle];
    state.position = centre + radius * glm::dvec3(std::cos(angle), 0, std::sin(angle));
    state.forward = glm::dvec3(-std::sin(angle), 0, std::cos(angle));
    state.velocity = state.forward * static_cast<float>(along[tick + 1] - along[tick]);
    state.on_ground = state.all_wheels_down = random.below(10) != 0;
    const bool blocked = random.below(50) == 0;
    const float ground = state.position.y - (random.below(100) == 0 ? 60.0f : 0.0f);
    survey = {blocked, blocked, blocked, ground, ground};
  }
}

Workload make_workload(std::size_t vehicles) {
  Random random(vehicles);
  // A million lists of the default capacity would take 3 GB for each way.
  Workload work{vehicles > 100'000 ? 32U : 256U,
                {frames_for(vehicles), std::vector<TickInput>(vehicles)}};
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) add_lap(work, vehicle, random);
  return work;
}

template <class Step, class Entries>
Body check_then_time(const Workload& work, bool exact, const Step& step, Entries entries_of) {
  for (std::size_t tick = 0; tick < work.ticks.size(); ++tick) step(tick);
  Answers answers;
  double saved = 0;
  double expected = 0;
  for (std::size_t v = 0; v < std::min(work.vehicles(), kCheckedVehicles); ++v) {
    ListModel model({.tuning = {.capacity = work.capacity}});
    for (const std::vector<TickInput>& tick : work.ticks)
      model.tick(tick[v].state, world_of(tick[v]));
    const std::vector<vec3> entries = entries_of(v);
    if (exact) answers.check(std::ranges::equal(entries, model.entries(), same_bits));
    saved += static_cast<double>(entries.size());
    expected += static_cast<double>(model.entries().size());
  }
  // Rounding decides whether a point 10 ahead is saved, so `native` is held only to the total.
  answers.check(std::abs(saved / expected - 1) < 0.02);
  answers.require();
  return time_cycling(work.vehicles(), step);
}

Body on_core(const Workload& work, std::string_view simd) {
  const Tuning tuning{.capacity = work.capacity};
  const auto fleet = std::make_shared<Fleet>(work.vehicles(), tuning, simd);
  const auto frames = std::make_shared<std::vector<fuel::Frame>>();
  for (const std::vector<TickInput>& inputs : work.ticks) {
    fuel::Frame& frame = frames->emplace_back(inputs.size());
    for (std::size_t v = 0; v < inputs.size(); ++v) {
      frame.set(v, inputs[v].state);
      frame.survey(v, world_of(inputs[v]), tuning);
    }
  }
  return check_then_time(
      work, true, [=](std::size_t tick) { fleet->save((*frames)[tick]); },
      [&](std::size_t v) {
        std::vector<vec3> entries(fleet->entry_count(v));
        for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = fleet->entry(v, i);
        return entries;
      });
}

Body on_baseline(const Workload& work, const Baseline& baseline, bool exact) {
  const auto storage = std::make_shared<RespawnLists>(work.vehicles(), work.capacity);
  return check_then_time(
      work, exact,
      [&work, &baseline, storage](std::size_t tick) {
        baseline.save(work.ticks[tick], storage->lists);
      },
      [&](std::size_t v) {
        const RespawnList& list = storage->lists[v];
        std::vector<vec3> entries;
        for (unsigned i = list.end - list.count; i != list.end; ++i)
          entries.push_back(list.entries[i & list.mask].position);
        return entries;
      });
}

}  // namespace

void add_save() {
  // 16 floats and the flags; three places, a heading, a NaN, two cursors, and the 1.2 entries that
  // a tick adds.
  constexpr BytesPerVehicle kBytes{.input = 66, .read = 0, .updated = 71};
  for (const std::size_t vehicles : kFleetSizes) {
    const auto work = lazily([=] { return make_workload(vehicles); });
    add_ways(
        "save", std::to_string(vehicles), vehicles == 1024,
        {[=](std::string_view simd) { return on_core(work(), simd); },
         [=](const Baseline& baseline, bool exact) { return on_baseline(work(), baseline, exact); },
         [=] { return on_stream(vehicles, kBytes); }});
  }
}

}  // namespace respawn::bench
