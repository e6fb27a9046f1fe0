// frame: a whole frame from an array of structs, with the ticks, the deaths and the respawns.
#include "bench/race.h"
#include "bench/registry.h"
#include "bench/stream.h"
#include "harness/fuel/oracle/subject.h"
#include "respawn/fuel/respawner.h"

namespace respawn::bench {

using namespace fuel;

namespace {

using Deaths = std::span<const Fleet::Death>;

/// The race's frames in turn, round and round, each `repeats` times running.
class Playback {
 public:
  Playback(const Race& race, std::size_t repeats)
      : first_(race.frame(0)), frames_(race.frames), repeats_(repeats), repeats_left_(repeats) {}

  [[nodiscard]] double time() const { return played_ * (1 / kFramesASecond); }
  [[nodiscard]] std::span<const VehicleState> states() const {
    return {first_.data() + frame_ * first_.size(), first_.size()};
  }
  void advance() {
    ++played_;
    if (--repeats_left_ > 0) return;
    repeats_left_ = repeats_;
    frame_ = frame_ + repeats_ < frames_ ? frame_ + repeats_ : 0;
  }

 private:
  std::span<const VehicleState> first_;
  std::size_t frames_, repeats_, repeats_left_;
  std::size_t frame_ = 0;
  double played_ = 0;
};

struct Workload {
  Workload(Race recorded, std::size_t repeats) : race(std::move(recorded)), start(race, repeats) {
    std::vector<ModelSubject> models;
    for (std::size_t v = 0; v < std::min(race.vehicles(), kCheckedVehicles); ++v)
      models.emplace_back(Rules{.params = race.params[v]});
    SaveClock clock;
    double previous = 0;
    for (Playback at = start; expected.size() < race.frames; at.advance()) {
      const bool tick = clock.due(at.time());
      const auto dt = static_cast<float>(at.time() - std::exchange(previous, at.time()));
      std::vector<Fleet::Death>& deaths = expected.emplace_back();
      for (std::size_t v = 0; v < models.size(); ++v) {
        const VehicleState& state = at.states()[v];
        if (tick) models[v].save(state, race_world());
        if (const Causes causes = models[v].check_death(state, dt).causes)
          deaths.push_back({v, causes, models[v].respawn(state, race_world())});
      }
    }
  }

  Race race;
  Playback start;
  std::vector<std::vector<Fleet::Death>> expected;  // by frame, in the first lap
};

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

/// Every way must find the same deaths. Rounding decides some saves, so `native` may respawn
/// elsewhere.
template <class Update>
Body check_then_time(const Workload& work, bool exact, const Update& update) {
  const auto same = [&](const Fleet::Death& a, const Fleet::Death& b) {
    return a.vehicle == b.vehicle && a.causes == b.causes &&
           (!exact || same_bits(a.respawn.position, b.respawn.position));
  };
  Answers answers;
  Playback at = work.start;
  for (const std::vector<Fleet::Death>& expected : work.expected) {
    const Deaths deaths = update(at.time(), at.states());
    const auto end = std::ranges::lower_bound(deaths, kCheckedVehicles, {}, &Fleet::Death::vehicle);
    if (!deaths.empty() || !expected.empty())
      answers.check(std::ranges::equal(Deaths(deaths.begin(), end), expected, same));
    at.advance();
  }
  answers.require();
  return time_playback(at,
                       [update](double time, auto states) { return update(time, states).size(); });
}

Body on_core(const Workload& work, std::string_view simd) {
  const auto fleet = std::make_shared<Fleet>(work.race.vehicles(), Tuning{}, simd);
  for (std::size_t v = 0; v < fleet->size(); ++v) fleet->set_params(v, work.race.params[v]);
  return check_then_time(work, true, [fleet, &world = race_world()](double time, auto states) {
    return fleet->update(time, states, world);
  });
}

Body on_respawner(const Workload& work) {
  const auto respawner = std::make_shared<Respawner>(work.race.params[0]);
  const auto kept = std::make_shared<Fleet::Death>();
  return check_then_time(
      work, true, [respawner, kept, &world = race_world()](double time, auto states) {
        const std::optional<Respawner::Death> death = respawner->update(time, states[0], world);
        if (!death) return Deaths{};
        *kept = {0, death->causes, death->respawn};
        return Deaths{kept.get(), 1};
      });
}

Body on_baseline(const Workload& work, const Baseline& baseline, bool exact) {
  struct Storage {
    RespawnLists lists;
    std::vector<Fleet::Death> deaths{lists.lists.size()};
    std::vector<vec3> headings{lists.lists.size()};
    std::vector<DeathState> death_states;
    Game game;
  };
  const auto storage =
      std::make_shared<Storage>(Storage{{work.race.vehicles(), Tuning{}.capacity}});
  for (const VehicleParams& params : work.race.params) storage->death_states.push_back({params});
  storage->game = {storage->death_states.data(), storage->lists.lists.data(),
                   storage->deaths.data(), storage->headings.data()};
  const auto update = work.race.vehicles() == 1 ? baseline.update_one : baseline.update;
  return check_then_time(work, exact,
                         [storage, update, &world = race_world()](double time, auto states) {
                           return update(storage->game, time, states, world);
                         });
}

/// The race's own states, two limits and three timers. It has no ticks and no deaths.
Body on_stream(const Workload& work) {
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

void add_case(const std::string& size, bool each_simd, const std::function<Workload()>& make) {
  const auto work = lazily(make);
  add_ways(
      "frame", size, each_simd,
      {[=](std::string_view simd) { return on_core(work(), simd); },
       [=](const Baseline& baseline, bool exact) { return on_baseline(work(), baseline, exact); },
       [=] { return on_stream(work()); }});
  if (size == "1") add("frame", "core-Respawner", size, [=] { return on_respawner(work()); });
}

}  // namespace

void add_frame() {
  for (const std::size_t vehicles : {1U, 4U, 16U, 1024U, 16384U}) {
    add_case(std::to_string(vehicles), vehicles == 16 || vehicles == 1024,
             [=] { return Workload(record_race(vehicles), 1); });
  }
  add_case("1024-suspects", true,
           [] { return Workload(failing_every_cheap_test(record_race(1024)), 1); });
  // In a game the physics has just written the states, so they are in the cache.
  add_case("1024-cached", true, [] { return Workload(record_race(1024), 20); });
}

}  // namespace respawn::bench
