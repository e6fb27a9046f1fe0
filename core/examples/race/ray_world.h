#pragma once
#include <respawn/fuel/vehicle.h>

#include <optional>
#include <span>

#include "physics.h"

namespace race {

namespace fuel = respawn::fuel;

struct Ground {
  glm::vec3 point;
  glm::vec3 normal;
};

/// Answers core's questions with Bullet's ray casts.
class RayWorld final : public fuel::World {
 public:
  /// `cars` are the states that core is given.
  RayWorld(btCollisionWorld& physics, std::span<const fuel::VehicleState> cars)
      : physics_(physics), cars_(cars) {}

  [[nodiscard]] bool exists(glm::vec3 at) const override;
  [[nodiscard]] bool is_water(glm::vec3 at) const override;
  [[nodiscard]] bool is_colliding(glm::vec3 from, glm::vec3 to) const override;
  [[nodiscard]] float ground_y(glm::vec3 at) const override;

  [[nodiscard]] std::optional<Ground> ground_below(glm::vec3 at) const;

 private:
  [[nodiscard]] std::optional<Ground> cast(glm::vec3 from, glm::vec3 to, int groups) const;
  [[nodiscard]] bool has_room_for_a_car(glm::vec3 at) const;

  btCollisionWorld& physics_;
  std::span<const fuel::VehicleState> cars_;
};

}  // namespace race
