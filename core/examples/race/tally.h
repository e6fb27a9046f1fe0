#pragma once
#include <algorithm>
#include <array>

#include "race.h"

namespace race {

/// Counts what a player would complain of.
class Tally {
 public:
  void add(const RaceFrame& frame) {
    if (frame.restarted) cars_ = {};
    for (History& car : cars_) car.seconds_alive += kStep;
    for (const auto& [number, causes, respawn] : frame.deaths) {
      History& car = cars_.at(number);
      ++deaths;
      const auto is_near = [&](glm::vec3 at) { return glm::distance(at, respawn.position) < 10; };
      if (std::ranges::all_of(car.respawns, is_near)) ++loops;
      car.respawns = {car.respawns[1], respawn.position};
      car.quick_deaths = car.seconds_alive < 5 ? car.quick_deaths + 1 : 0;
      most_quick_deaths = std::max(most_quick_deaths, car.quick_deaths);
      car.seconds_alive = 0;
    }
  }

  int deaths = 0;
  int loops = 0;              ///< Respawns within 10 m of both of the car's last two.
  int most_quick_deaths = 0;  ///< Of one car running, each within 5 s of a respawn.

 private:
  struct History {
    std::array<glm::vec3, 2> respawns{glm::vec3(INFINITY), glm::vec3(INFINITY)};
    float seconds_alive = INFINITY;  // since the last of them
    int quick_deaths = 0;
  };

  std::array<History, kCarCount> cars_;
};

}  // namespace race
