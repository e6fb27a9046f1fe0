#include <respawn/fuel/fleet.h>

#include <cstdio>
#include <vector>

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
  std::vector<fuel::VehicleState> cars{{.velocity = {10, 0, 0}}, {.velocity = {20, 0, 0}}};
  fuel::Fleet fleet(cars.size());

  for (int frame = 0; frame < 12 * 64; ++frame) {
    for (const fuel::Fleet::Death& death : fleet.update(frame / 64.0, cars, world)) {
      cars[death.vehicle].position = death.respawn.position;
      std::printf("Car %zu drowns, and respawns at x = %g\n", death.vehicle,
                  death.respawn.position.x);
    }
    for (fuel::VehicleState& car : cars) {
      car.position += car.velocity / 64.0f;
      car.underwater = world.is_water(car.position) ? 1 : 0;
    }
  }
}
