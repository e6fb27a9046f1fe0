#include "level.h"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace race {
namespace {

constexpr float kTrackRadius = 300;
constexpr float kLakeX = -290;
constexpr float kLakeRadius = 50;
constexpr float kPlainHeight = 8;

constexpr int kSamples = 181;  // of the height, along each side
constexpr float kSampleSpacing = 5;
constexpr float kMaxHeight = 200;

float from_lake(float x, float z) { return std::hypot(x - kLakeX, z); }

float height_at(float x, float z) {
  const float radius = std::hypot(x, z);
  const float east = std::max(x, 0.0f) / std::max(radius, kTrackRadius);
  const float mountain = 110 * east * east;
  const float hills = 3 * std::sin(x / 23) * std::cos(z / 31) + 2 * std::sin((x + z) / 17);
  const float shore = from_lake(x, z);
  const float lake = 14 * (1 - glm::smoothstep(kLakeRadius - 20, kLakeRadius + 5, shore));
  const float land = kPlainHeight + mountain + hills * glm::smoothstep(80.0f, 140.0f, shore) - lake;
  // Outside the track the land falls away: into the sea, or into a ravine that is all too steep.
  const float cliff = land - 1.2f * std::max(radius - kTrackRadius - 20, 0.0f);
  const float far_side = 30 - std::abs(radius - kTrackRadius - 105);
  return std::max({cliff, far_side, -6.0f});
}

glm::vec3 on_circle(float angle, float radius) {
  const float x = radius * std::cos(angle), z = radius * std::sin(angle);
  return {x, height_at(x, z), z};
}

}  // namespace

Level::Level(btDynamicsWorld& world) : world_(world) {
  const auto coordinate = [](int sample) {
    return (static_cast<float>(sample) - (kSamples - 1) / 2.0f) * kSampleSpacing;
  };
  for (int row = 0; row < kSamples; ++row) {
    for (int column = 0; column < kSamples; ++column)
      heights_.push_back(height_at(coordinate(column), coordinate(row)));
  }
  auto terrain = std::make_unique<btHeightfieldTerrainShape>(kSamples, kSamples, heights_.data(),
                                                             -kMaxHeight, kMaxHeight, 1, false);
  terrain->setLocalScaling({kSampleSpacing, 1, kSampleSpacing});
  add(std::move(terrain), {0, 0, 0}, kGround);

  bridge_ = &add(std::make_unique<btBoxShape>(btVector3(9, 0.5f, kLakeRadius + 8)),
                 {kLakeX, kPlainHeight - 0.5f, 0}, kGround);
  for (const float angle : {0.65f, 2.2f, 4.05f, 4.5f, 5.4f}) {
    add(std::make_unique<btBoxShape>(btVector3(3, 5, 3)), on_circle(angle, kTrackRadius - 16),
        kWalls);
  }
}

Level::~Level() {
  for (const auto& body : bodies_) world_.removeRigidBody(body.get());
}

btRigidBody& Level::add(std::unique_ptr<btCollisionShape> shape, glm::vec3 centre, int group) {
  btRigidBody& body = *bodies_.emplace_back(std::make_unique<btRigidBody>(0, nullptr, shape.get()));
  shapes_.push_back(std::move(shape));
  body.setWorldTransform(btTransform(btQuaternion::getIdentity(), to_bullet(centre)));
  world_.addRigidBody(&body, group, kCars | btBroadphaseProxy::DefaultFilter);
  return body;
}

void Level::set_bridge(bool stands) {
  if (stands == bridge_->isInWorld()) return;
  if (stands) {
    world_.addRigidBody(bridge_, kGround, kCars | btBroadphaseProxy::DefaultFilter);
  } else {
    world_.removeRigidBody(bridge_);
  }
}

bool Level::is_off_the_track(glm::vec3 at) {
  const float outwards = std::hypot(at.x, at.z) - kTrackRadius;
  const bool is_on_the_detour = from_lake(at.x, at.z) < 2 * kLakeRadius;
  return outwards > 8 || (outwards < -8 && !is_on_the_detour);
}

bool Level::is_over_the_lake(glm::vec3 at) { return from_lake(at.x, at.z) < kLakeRadius - 20; }

glm::vec3 Level::grid_position(std::size_t car) {
  const std::size_t row = car / 2;
  const float angle = 1.57f - static_cast<float>(row) * 8 / kTrackRadius;
  return on_circle(angle, kTrackRadius + (car % 2 == 0 ? -3.0f : 3.0f)) + glm::vec3(0, 1, 0);
}

glm::vec3 Level::track_ahead(glm::vec3 at, float lane) const {
  constexpr float kLookAhead = 22, kDetourRadius = kLakeRadius + 25;
  glm::vec3 ahead =
      on_circle(std::atan2(at.z, at.x) + kLookAhead / kTrackRadius, kTrackRadius + lane);
  // The track runs straight over the bridge, or else round the lake.
  float west_limit = kLakeX - lane;
  if (!bridge_->isInWorld())
    west_limit += std::sqrt(std::max(kDetourRadius * kDetourRadius - ahead.z * ahead.z, 0.0f));
  ahead.x = std::max(ahead.x, west_limit);
  return ahead;
}

}  // namespace race
