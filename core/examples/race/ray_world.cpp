#include "ray_world.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "car.h"
#include "level.h"

namespace race {

std::optional<Ground> RayWorld::cast(glm::vec3 from, glm::vec3 to, int groups) const {
  btCollisionWorld::ClosestRayResultCallback ray(to_bullet(from), to_bullet(to));
  ray.m_collisionFilterMask = groups;
  physics_.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
  if (!ray.hasHit()) return std::nullopt;
  return Ground{to_glm(ray.m_hitPointWorld), glm::normalize(to_glm(ray.m_hitNormalWorld))};
}

// It starts a little higher, since a wreck may have sunk into the ground.
std::optional<Ground> RayWorld::ground_below(glm::vec3 at) const {
  return cast(at + glm::vec3(0, 1, 0), at - glm::vec3(0, 500, 0), kGround);
}

float RayWorld::ground_y(glm::vec3 at) const {
  const std::optional<Ground> ground = ground_below(at);
  return ground ? ground->point.y : -INFINITY;
}

// A place that was saved on a platform hangs in the air once the platform has gone. It is neither
// in water nor inside anything, so this is the answer that must rule it out.
bool RayWorld::exists(glm::vec3 at) const {
  constexpr float kMaxDrop = 3;
  return at.y - ground_y(at) <= kMaxDrop;
}

// A place above water counts too, since a car would be set down in it.
bool RayWorld::is_water(glm::vec3 at) const { return ground_y(at) < kWaterLevel; }

// A ray of no length hits nothing, so is_colliding(p, p) needs a shape. A ray between two places
// leaves the cars out: it starts inside one, and the others will have moved on.
bool RayWorld::is_colliding(glm::vec3 from, glm::vec3 to) const {
  return from == to ? !has_room_for_a_car(to) : cast(from, to, kGround | kWalls).has_value();
}

bool RayWorld::has_room_for_a_car(glm::vec3 at) const {
  // Core does not say which car it asks for. One that is exactly there is that car. Any other
  // counts, also its own wreck and a car that is about to respawn, which at worst costs a place.
  // Ticks ask too, so a car does not save its position while it jostles with another.
  const auto is_in_the_way = [&](const fuel::VehicleState& car) {
    return car.position != at && glm::distance(car.position, at) < 2 * Car::kRadius;
  };
  if (std::ranges::any_of(cars_, is_in_the_way)) return false;
  btSphereShape sphere(Car::kRadius);
  btCollisionObject probe;
  probe.setCollisionShape(&sphere);
  probe.setWorldTransform(btTransform(btQuaternion::getIdentity(), to_bullet(at)));
  return !overlaps(physics_, probe, kWalls);
}

}  // namespace race
