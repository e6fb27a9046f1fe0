#include <respawn/fuel/respawner.h>

#include <cstdio>

namespace fuel = respawn::fuel;

// Flat land, with the sea from x = 200.
struct Coast final : fuel::World {
  bool exists(glm::vec3 /*at*/) const override { return true; }
  bool is_water(glm::vec3 at) const override { return at.x >= 200; }
  bool is_colliding(glm::vec3 /*from*/, glm::vec3 /*to*/) const override { return false; }
  float ground_y(glm::vec3 /*at*/) const override { return 0; }
};

int main() {
  const Coast world;
  fuel::Respawner respawner;
  fuel::VehicleState car{.velocity = {20, 0, 0}};

  for (int frame = 0; frame < 12 * 64; ++frame) {
    car.underwater = world.is_water(car.position) ? 1 : 0;
    if (const auto death = respawner.update(frame / 64.0, car, world)) {
      car.position = death->respawn.position;
      std::printf("The car drowns, and respawns at x = %g\n", car.position.x);
    }
    car.position += car.velocity / 64.0f;
  }
}
