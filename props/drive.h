// A seeded drive of a fleet, with every kind of death, in a world whose hazards move. It computes
// with integers alone, so that it is the same drive with any compiler and any floating-point unit.
#pragma once
#include <cstdint>
#include <random>
#include <vector>

#include "respawn/fuel/tuning.h"
#include "respawn/fuel/vehicle.h"

namespace respawn::fuel {

/// Squares of 8 m, some of which are void, water, walls or pits. Each `era` has others.
struct PatchyWorld final : World {
  bool exists(glm::vec3 at) const override { return patch(at) != 0; }
  bool is_water(glm::vec3 at) const override { return patch(at) / 4 == 1; }
  bool is_colliding(glm::vec3 /*from*/, glm::vec3 to) const override { return patch(to) / 4 == 2; }
  float ground_y(glm::vec3 at) const override { return patch(at) / 4 == 3 ? -200.0f : 0.0f; }

  /// From 0 to 63.
  std::uint64_t patch(glm::vec3 at) const {
    std::uint64_t hash = era;
    for (const float coordinate : {at.x, at.z})
      hash = (hash ^ hash >> 32U ^ static_cast<std::uint64_t>(static_cast<int>(coordinate) / 8)) *
             0x9E3779B97F4A7C15U;
    return hash >> 58U;
  }

  std::uint64_t era = 0;
};

class Drive {
 public:
  static constexpr std::int64_t kUnitsASecond = 1024;

  Drive(std::size_t vehicles, std::uint64_t seed)
      : states(vehicles), random_(seed), cars_(vehicles) {
    for (std::size_t v = 0; v < vehicles; ++v) {
      // Pairs start side by side, and one pair in four at the edge of the area.
      const std::int64_t x =
          v / 2 % 4 == 3 ? 65'400 : static_cast<std::int64_t>(v / 2) * 7'001 % 60'000;
      cars_[v].at = {x * kOne, 30 * kOne, -x * kOne / 2};
    }
  }

  /// Every third vehicle is fragile, and every fifth drives on water.
  static VehicleParams params(std::size_t vehicle) {
    VehicleParams chosen =
        vehicle % 3 == 1 ? VehicleParams{8, 0.75f, 0.5f, 0.25f, 0.25f} : VehicleParams{};
    chosen.drives_on_water = vehicle % 5 == 4;
    return chosen;
  }

  double time() const { return static_cast<double>(units) / kUnitsASecond; }

  /// Most frames take up to an eighth of a second. Some take none, and some several seconds.
  void next_frame() {
    const std::int64_t step = below(below(100) == 0 ? 3 * kUnitsASecond : 128);
    units += step;
    world.era = static_cast<std::uint64_t>(units / (20 * kUnitsASecond));
    const bool all_reset = below(400) == 0;
    for (std::size_t v = 0; v < cars_.size(); ++v) {
      if (below(30) == 0) change_course(cars_[v]);
      states[v] = moved(cars_[v], step);
      add_events(states[v]);
      states[v].reset = states[v].reset || all_reset;
    }
  }

  void place(std::size_t vehicle, glm::vec3 at) {
    cars_[vehicle].at = at * static_cast<float>(kOne);
    cars_[vehicle].roll = 0;
  }

  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(bound));
  }

  std::int64_t units = 0;  ///< Of time.
  std::vector<VehicleState> states;
  PatchyWorld world;

 private:
  /// Lengths and directions are fixed-point numbers.
  using Fixed = glm::vec<3, std::int64_t>;
  static constexpr std::int64_t kOne = 1 << 24;

  /// An angle is kept as the tangent of its half, in thousandths.
  struct Car {
    Fixed at{0, 0, 0};
    std::int64_t yaw = 0, pitch = 0, roll = 0, speed = 20, slide = 0;
    bool airborne = false, grazing = false;
  };

  static std::int64_t cosine(std::int64_t t) {
    return kOne * (1'000'000 - t * t) / (1'000'000 + t * t);
  }
  static std::int64_t sine(std::int64_t t) { return kOne * 2'000 * t / (1'000'000 + t * t); }
  static glm::vec3 as_floats(Fixed fixed) { return glm::vec3(fixed) / static_cast<float>(kOne); }

  std::int64_t rarely_up_to(std::int64_t most) {
    return below(8) == 0 ? below(2 * most) - most : 0;
  }

  void change_course(Car& car) {
    car.yaw = below(6'000) - 3'000;
    car.pitch = rarely_up_to(400);
    car.roll = rarely_up_to(1'500);
    car.slide = rarely_up_to(16);
    car.speed = below(5) == 0 ? below(2) : below(60);
    car.airborne = below(8) == 0;
    car.grazing = below(20) == 0;
  }

  static VehicleState moved(Car& car, std::int64_t step) {
    const Fixed level{cosine(car.yaw), 0, sine(car.yaw)}, side{-level.z, 0, level.x};
    const Fixed velocity = level * car.speed + side * car.slide;
    car.at += velocity * step / kUnitsASecond;
    return {.position = as_floats(car.at),
            .forward = as_floats(level * cosine(car.pitch) / kOne + Fixed(0, sine(car.pitch), 0)),
            .up = as_floats(side * sine(car.roll) / kOne + Fixed(0, cosine(car.roll), 0)),
            .velocity = as_floats(velocity),
            .on_ground = !car.airborne,
            .all_wheels_down = !car.airborne && car.roll == 0,
            .too_close = car.grazing};
  }

  void add_events(VehicleState& state) {
    // Water must not kill at every patch, or no list would grow long. So most cars fly over it.
    if (world.is_water(state.position)) {
      state.all_wheels_down = false;
      state.underwater = below(20) == 0 ? 1.0f : 0.0f;
    }
    state.damage = below(2'000) == 0 ? 1.0f : 0.5f;
    state.immune = below(2) == 0;
    state.destroy = below(1'000) == 0;
    state.reset = below(1'000) == 0;
    state.switching = below(200) == 0;
  }

  std::mt19937_64 random_;
  std::vector<Car> cars_;
};

}  // namespace respawn::fuel
