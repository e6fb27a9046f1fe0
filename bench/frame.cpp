// frame: a whole frame from an array of structs, with the ticks, the deaths and the respawns.
#include <glm/geometric.hpp>

#include "bench/frame_work.h"
#include "bench/stream.h"
#include "respawn/fuel/respawner.h"

namespace respawn::bench {

using namespace fuel;

namespace {

template <class Step>
Body time_playback(Playback from, const Step& step) {
  // The clock carries over from one repetition to the next.
  return [from, step](benchmark::State& state) mutable {
    Playback at = from;
    for (auto _ : state) {
      std::size_t deaths = step(at.time(), at.states());
      benchmark::DoNotOptimize(deaths);
      at.advance();
    }
    from = at;
  };
}

Body check_then_time(const FrameWork& work, bool exact, const auto& update) {
  return time_playback(check_first_lap(work, exact, update),
                       [update](double time, auto states) { return update(time, states).size(); });
}

Body on_respawner(const FrameWork& work) {
  const auto respawner = std::make_shared<Respawner>(work.race.params[0]);
  const auto kept = std::make_shared<Fleet::Death>();
  return check_then_time(
      work, true, [respawner, kept, &world = work.world](double time, auto states) {
        const std::optional<Respawner::Death> death = respawner->update(time, states[0], world);
        if (!death) return Deaths{};
        *kept = {0, death->causes, death->respawn};
        return Deaths{kept.get(), 1};
      });
}

/// The race's own states, two limits and three timers. It has no ticks and no deaths.
Body on_stream(const FrameWork& work) {
  const auto limits = std::make_shared<std::vector<CacheLine>>(lines_for(work.race.vehicles() * 8));
  const auto timers =
      std::make_shared<std::vector<CacheLine>>(lines_for(work.race.vehicles() * 12));
  return time_playback(work.start, [=](double /*time*/, std::span<const VehicleState> states) {
    stream_update(timers->data(), timers->size());
    return stream_read(std::as_bytes(states)) ^ stream_read(limits->data(), limits->size());
  });
}

/// A bad case for core: no vector can skip any group of death rules, and yet few vehicles die.
/// Every vehicle is told to die but immune, and by turns tumbles in the air and lands.
Race failing_every_cheap_test(Race race) {
  std::ranges::fill(race.params, VehicleParams{.min_uprightness = -0.2f, .landing_air_time = 0});
  for (std::size_t i = 0; i < race.states.size(); ++i) {
    VehicleState& state = race.states[i];
    state.destroy = state.immune = true;
    state.on_ground = (i / race.vehicles() + i) % 2 == 0;
    if (state.on_ground) continue;
    // Just short of flipped: the dot product with the normal is -0.25, and the length is 1.
    state.up = glm::cross(state.normal, state.forward) * 0.968f - state.normal * 0.25f;
  }
  return race;
}

void add_case(const std::string& size, bool each_simd, const std::function<Race()>& record,
              std::size_t repeats = 1) {
  const auto work =
      lazily([=] { return FrameWork(record(), race_world(), Ticks::kTogether, repeats); });
  add_ways("frame", size, each_simd,
           {[=](std::string_view simd) {
              return check_then_time(work(), true, core_update(work(), simd));
            },
            [=](const Baseline& baseline, bool exact) {
              return check_then_time(work(), exact, baseline_update(work(), baseline));
            },
            [=] { return on_stream(work()); }});
  if (size == "1") add("frame", "core-Respawner", size, [=] { return on_respawner(work()); });
}

}  // namespace

void add_frame() {
  for (const std::size_t vehicles : {1U, 4U, 16U, 1024U, 16384U}) {
    add_case(std::to_string(vehicles), vehicles == 16 || vehicles == 1024,
             [=] { return record_race(vehicles); });
  }
  add_case("1024-suspects", true, [] { return failing_every_cheap_test(record_race(1024)); });
  // In a game the physics has just written the states, so they are in the cache.
  add_case("1024-cached", true, [] { return record_race(1024); }, 20);
}

}  // namespace respawn::bench
