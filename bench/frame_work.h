// What the frame and physics benchmarks share: a race, and the ways to take one frame of it.
// An `update` is called with the time and the states, and returns the deaths.
#pragma once
#include <algorithm>

#include "bench/race.h"
#include "bench/registry.h"
#include "harness/fuel/model/geometry.h"

namespace respawn::bench {

using Deaths = std::span<const fuel::Fleet::Death>;

/// The race's frames in turn, round and round, each `repeats` times running.
class Playback {
 public:
  Playback(const Race& race, std::size_t repeats)
      : first_(race.frame(0)), frames_(race.frames), repeats_(repeats), repeats_left_(repeats) {}

  [[nodiscard]] double time() const { return played_ * (1 / kFramesASecond); }
  [[nodiscard]] std::span<const fuel::VehicleState> states() const {
    return {first_.data() + frame_ * first_.size(), first_.size()};
  }
  void advance() {
    ++played_;
    if (--repeats_left_ > 0) return;
    repeats_left_ = repeats_;
    frame_ = frame_ + repeats_ < frames_ ? frame_ + repeats_ : 0;
  }

 private:
  std::span<const fuel::VehicleState> first_;
  std::size_t frames_, repeats_, repeats_left_;
  std::size_t frame_ = 0;
  double played_ = 0;
};

enum class Ticks : std::uint8_t { kTogether, kSpread };

struct FrameWork {
  FrameWork(Race recorded, const fuel::World& answers, Ticks when, std::size_t repeats = 1);

  Race race;
  const fuel::World& world;
  Ticks ticks;
  Playback start;
  std::vector<std::vector<fuel::Fleet::Death>> expected;  // the model's, by frame, in the first lap
};

/// Plays the first lap, in which every way must find the same deaths, and returns where it ended.
/// Rounding decides some saves, so a way that is not `exact` may respawn elsewhere.
Playback check_first_lap(const FrameWork& work, bool exact, const auto& update) {
  const auto same = [&](const fuel::Fleet::Death& a, const fuel::Fleet::Death& b) {
    return a.vehicle == b.vehicle && a.causes == b.causes &&
           (!exact || fuel::same_bits(a.respawn.position, b.respawn.position));
  };
  Answers answers;
  Playback at = work.start;
  for (const std::vector<fuel::Fleet::Death>& expected : work.expected) {
    const Deaths deaths = update(at.time(), at.states());
    const auto end =
        std::ranges::lower_bound(deaths, kCheckedVehicles, {}, &fuel::Fleet::Death::vehicle);
    if (!deaths.empty() || !expected.empty())
      answers.check(std::ranges::equal(Deaths(deaths.begin(), end), expected, same));
    at.advance();
  }
  answers.require();
  return at;
}

inline auto core_update(const FrameWork& work, std::string_view simd) {
  const auto fleet = std::make_shared<fuel::Fleet>(work.race.vehicles(), fuel::Tuning{}, simd);
  for (std::size_t v = 0; v < fleet->size(); ++v) fleet->set_params(v, work.race.params[v]);
  fleet->spread_ticks(work.ticks == Ticks::kSpread);
  return [fleet, &world = work.world](double time, auto states) {
    return fleet->update(time, states, world);
  };
}

inline auto baseline_update(const FrameWork& work, const Baseline& baseline) {
  struct Storage {
    RespawnLists lists;
    std::vector<fuel::Fleet::Death> deaths{lists.lists.size()};
    std::vector<glm::vec3> headings{lists.lists.size()};
    std::vector<DeathState> death_states;
    Game game;
  };
  const auto storage =
      std::make_shared<Storage>(Storage{{work.race.vehicles(), fuel::Tuning{}.capacity}});
  for (const fuel::VehicleParams& params : work.race.params)
    storage->death_states.push_back({params});
  storage->game = {storage->death_states.data(), storage->lists.lists.data(),
                   storage->deaths.data(), storage->headings.data()};
  auto update = work.race.vehicles() == 1 ? baseline.update_one : baseline.update;
  if (work.ticks == Ticks::kSpread) update = baseline.update_spread;
  return [storage, update, &world = work.world](double time, auto states) {
    return update(storage->game, time, states, world);
  };
}

}  // namespace respawn::bench
