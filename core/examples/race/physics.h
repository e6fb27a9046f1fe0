// Bullet's usual set-up, and its vectors as glm's.
#pragma once
#include <btBulletDynamicsCommon.h>

#include <glm/vec3.hpp>

namespace race {

inline constexpr float kStep = 1.0f / 60;  ///< Of the physics, in seconds.
inline constexpr int kStepsAMinute = 3600;

inline btVector3 to_bullet(glm::vec3 v) { return {v.x, v.y, v.z}; }
inline glm::vec3 to_glm(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

/// Collision groups, above Bullet's own.
inline constexpr int kGround = 1 << 6;  ///< What a car may stand on.
inline constexpr int kWalls = 1 << 7;
inline constexpr int kCars = 1 << 8;

struct Physics {
  Physics() { world.setGravity({0, -9.81f, 0}); }

  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

/// Whether `object` reaches more than a few centimetres into anything of those groups.
inline bool overlaps(btCollisionWorld& world, btCollisionObject& object, int groups) {
  struct Contacts final : btCollisionWorld::ContactResultCallback {
    btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*a*/,
                             int /*part_a*/, int /*index_a*/, const btCollisionObjectWrapper* /*b*/,
                             int /*part_b*/, int /*index_b*/) override {
      found = found || point.getDistance() < -0.05f;
      return 0;
    }
    bool found = false;
  } contacts;
  contacts.m_collisionFilterMask = groups;
  world.contactTest(&object, contacts);
  return contacts.found;
}

}  // namespace race
