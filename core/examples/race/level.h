#pragma once
#include <memory>
#include <vector>

#include "physics.h"

namespace race {

/// Everything below this height is water.
inline constexpr float kWaterLevel = 0;

/// A circuit over hills and along a cliff, with walls in the way and a bridge across a lake.
class Level {
 public:
  explicit Level(btDynamicsWorld& world);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level();

  void set_bridge(bool stands);
  [[nodiscard]] static bool is_off_the_track(glm::vec3 at);
  [[nodiscard]] static bool is_over_the_lake(glm::vec3 at);

  [[nodiscard]] static glm::vec3 grid_position(std::size_t car);
  static constexpr glm::vec3 kGridHeading{-1, 0, 0};

  /// Where to steer from `at`, at no particular height. `lane` is in metres outwards.
  [[nodiscard]] glm::vec3 track_ahead(glm::vec3 at, float lane) const;

 private:
  btRigidBody& add(std::unique_ptr<btCollisionShape> shape, glm::vec3 centre, int group);

  btDynamicsWorld& world_;
  std::vector<float> heights_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btRigidBody* bridge_ = nullptr;
};

}  // namespace race
