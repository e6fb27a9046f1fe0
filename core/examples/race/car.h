#pragma once
#include "ray_world.h"

namespace race {

/// One of Bullet's raycast vehicles. Its own x is forward, and y is up.
class Car {
 public:
  static constexpr float kRadius = 2;  ///< Of a sphere round the body.

  explicit Car(btDynamicsWorld& physics);
  Car(const Car&) = delete;
  Car& operator=(const Car&) = delete;
  ~Car();

  /// Both are from -1 to 1. Positive steering turns left, and a negative throttle brakes.
  void drive(float steering, float throttle);
  /// Call it after each step of the physics.
  void take_damage();

  [[nodiscard]] fuel::VehicleState state(const RayWorld& world) const;

  /// Sets it on the ground below `at`, repaired and at rest.
  void place(glm::vec3 at, glm::vec3 heading, const RayWorld& world);
  [[nodiscard]] bool is_inside_a_wall_or_a_car();

 private:
  btDynamicsWorld& physics_;
  btBoxShape shape_{{1.75f, 0.35f, 0.85f}};
  btRigidBody body_{0, nullptr, &shape_};
  btDefaultVehicleRaycaster raycaster_{&physics_};
  btRaycastVehicle vehicle_{{}, &body_, &raycaster_};
  btVector3 last_velocity_{0, 0, 0};
  float damage_ = 0;
};

}  // namespace race
