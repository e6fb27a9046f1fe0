// physics: the work of `frame` on the terrain of the example race, with a World that casts rays.
#include <algorithm>
#include <chrono>
#include <glm/gtc/constants.hpp>
#include <glm/matrix.hpp>

#include "bench/frame_work.h"
#include "core/examples/race/level.h"
#include "core/examples/race/ray_world.h"
#include "harness/engine/dice.h"

namespace respawn::bench {

using namespace fuel;

namespace {

struct Terrain final : World {
  bool exists(vec3 at) const override { return counted().exists(at); }
  bool is_water(vec3 at) const override { return counted().is_water(at); }
  bool is_colliding(vec3 from, vec3 to) const override { return counted().is_colliding(from, to); }
  float ground_y(vec3 at) const override { return counted().ground_y(at); }

  const race::RayWorld& counted() const {
    ++questions;
    return rays;
  }

  race::Physics physics;
  race::Level level{physics.world};
  race::RayWorld rays{physics.world, {}};  // with no cars, or each question would look at them all
  mutable std::size_t questions = 0;
};

Terrain& terrain() {
  static Terrain only;
  return only;
}

glm::mat3 axes_of(vec3 ahead, vec3 normal) {
  const vec3 side = glm::normalize(glm::cross(normal, ahead));
  return {glm::cross(side, normal), normal, side};
}

/// Bends each vehicle's path into a circle on the terrain, with the same speeds and incidents.
Race on_the_terrain(Race race) {
  constexpr float kRideHeight = 0.6f;
  Random random(race.vehicles());
  for (std::size_t vehicle = 0; vehicle < race.vehicles(); ++vehicle) {
    const double radius = random.between(100, 305);
    double angle = random.between(0, glm::two_pi<double>());
    for (std::size_t frame = 0; frame < race.frames; ++frame) {
      VehicleState& state = race.states[frame * race.vehicles() + vehicle];
      angle += glm::length(state.velocity) / kFramesASecond / radius;
      const vec3 above(radius * std::cos(angle), 300, radius * std::sin(angle));
      const auto [point, normal] = terrain().rays.ground_below(above).value();
      const glm::mat3 turn = axes_of({-above.z, 0, above.x}, normal) *
                             glm::transpose(axes_of(state.forward, state.normal));
      for (vec3* each : {&state.forward, &state.up, &state.velocity, &state.normal})
        *each = turn * *each;
      state.position = point + vec3(0, kRideHeight, 0);
      state.steepness = normal.y;
    }
  }
  return race;
}

/// The usual time is the mean of all frames. The slowest frame is that of the median second, since
/// an interrupt makes some frame of a long run slow whatever is being timed.
Body check_then_time(const FrameWork& work, bool exact, const auto& update) {
  return [update, at = check_first_lap(work, exact, update)](benchmark::State& state) mutable {
    constexpr auto kFrames = static_cast<int>(kFramesASecond);
    std::vector<double> slowest;  // of each second, in nanoseconds
    std::size_t questions = 0, most_questions = 0;
    while (state.KeepRunningBatch(kFrames)) {
      slowest.push_back(0);
      for (int frame = 0; frame < kFrames; ++frame, at.advance()) {
        terrain().questions = 0;
        const auto start = std::chrono::steady_clock::now();
        update(at.time(), at.states());
        const std::chrono::duration<double, std::nano> took =
            std::chrono::steady_clock::now() - start;
        slowest.back() = std::max(slowest.back(), took.count());
        questions += terrain().questions;
        most_questions = std::max(most_questions, terrain().questions);
      }
    }
    std::ranges::sort(slowest);
    state.counters["slowest_frame"] = slowest[slowest.size() / 2];
    state.counters["questions_a_second"] =
        static_cast<double>(questions) / static_cast<double>(slowest.size());
    state.counters["most_questions_a_frame"] = static_cast<double>(most_questions);
  };
}

void add_case(std::size_t vehicles, Ticks ticks) {
  const auto work =
      lazily([=] { return FrameWork(on_the_terrain(record_race(vehicles)), terrain(), ticks); });
  const auto add_way = [&](const std::string& way, bool exact, const auto& make_update) {
    add("physics", ticks == Ticks::kSpread ? way + "-spread" : way, std::to_string(vehicles),
        [=] { return check_then_time(work(), exact, make_update()); });
  };
  add_way("core", true, [=] { return core_update(work(), ""); });
  add_way("scalar", true, [=] { return baseline_update(work(), scalar::kBaseline); });
  add_way("native", false, [=] { return baseline_update(work(), native::kBaseline); });
}

}  // namespace

void add_physics() {
  for (const std::size_t vehicles : {16U, 1024U}) {
    for (const Ticks ticks : {Ticks::kSpread, Ticks::kTogether}) add_case(vehicles, ticks);
  }
}

}  // namespace respawn::bench
