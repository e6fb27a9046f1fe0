#include "bench/frame_work.h"

#include "harness/fuel/oracle/subject.h"

namespace respawn::bench {

using namespace fuel;

FrameWork::FrameWork(Race recorded, const World& answers, Ticks when, std::size_t repeats)
    : race(std::move(recorded)), world(answers), ticks(when), start(race, repeats) {
  std::vector<ModelSubject> models;
  std::vector<double> next_ticks;
  const double spread = ticks == Ticks::kSpread ? 1 / static_cast<double>(race.vehicles()) : 0;
  for (std::size_t v = 0; v < std::min(race.vehicles(), kCheckedVehicles); ++v) {
    models.emplace_back(Rules{.params = race.params[v]});
    next_ticks.push_back(static_cast<double>(v) * spread);
  }
  double previous = 0;
  for (Playback at = start; expected.size() < race.frames; at.advance()) {
    const auto dt = static_cast<float>(at.time() - std::exchange(previous, at.time()));
    std::vector<Fleet::Death>& deaths = expected.emplace_back();
    for (std::size_t v = 0; v < models.size(); ++v) {
      const VehicleState& state = at.states()[v];
      if (at.time() >= next_ticks[v]) {
        models[v].save(state, world);
        ++next_ticks[v];
      }
      if (const Causes causes = models[v].check_death(state, dt).causes)
        deaths.push_back({v, causes, models[v].respawn(state, world)});
    }
  }
}

}  // namespace respawn::bench
