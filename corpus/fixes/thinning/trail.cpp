#include "trail.h"

#include <cmath>

namespace {

constexpr std::size_t kMost = 320;
constexpr std::size_t kRecent = 64;

double apart(Vec a, Vec b) {
  const double x = double{a.x} - b.x;
  const double y = double{a.y} - b.y;
  const double z = double{a.z} - b.z;
  return std::sqrt(x * x + y * y + z * z);
}

bool is_safe(Vec at, const respawnlab_world& world) {
  if (world.is_out_of_area(world.context, at)) return false;
  if (!world.exists(world.context, at)) return false;
  if (world.is_water(world.context, at)) return false;
  return !world.is_colliding(world.context, at, at);
}

bool is_steady(const respawnlab_vehicle& vehicle) {
  if (!vehicle.all_wheels_down || vehicle.up.y < 0) return false;
  if (vehicle.velocity.y < -30 || vehicle.steepness < 0.81900001f) return false;
  return vehicle.forward.y <= 0.5f && vehicle.forward.y >= -0.70700002f;
}

}  // namespace

void Trail::add(Vec point) {
  points_.push_back(point);
  if (points_.size() < kMost) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (i % 2 == 0 || i + kRecent >= points_.size()) points_[kept++] = points_[i];
  }
  points_.resize(kept);
}

void Trail::tick(const respawnlab_vehicle& vehicle, const respawnlab_world& world) {
  const Vec here = vehicle.position;
  if (!points_.empty() && apart(here, points_.back()) > 1000) points_.clear();
  if (!is_steady(vehicle) || !is_safe(here, world)) return;
  last_good_ = here;
  if (!points_.empty() && saved_from_ && apart(here, *saved_from_) < 5) return;
  for (const float ahead : {0.0f, 5.0f, 10.0f}) {
    const Vec way = vehicle.forward;
    const Vec point{here.x + way.x * ahead, here.y + way.y * ahead, here.z + way.z * ahead};
    if (!points_.empty() && apart(point, points_.back()) < 10) continue;
    if (!is_safe(point, world) || world.is_colliding(world.context, here, point)) continue;
    if (ahead > 0 && point.y - world.ground_y(world.context, point) > 50) continue;
    add(point);
    saved_from_ = here;
  }
}

Vec Trail::respawn(const respawnlab_vehicle& vehicle, const respawnlab_world& world) {
  saved_from_.reset();
  std::optional<std::size_t> best;
  for (std::size_t i = points_.size(); i-- > 0;) {
    const double distance = apart(points_[i], vehicle.position);
    if (distance >= 100) break;
    if (best && distance <= apart(points_[*best], vehicle.position)) continue;
    if (is_safe(points_[i], world)) best = i;
  }
  if (!best) {
    const bool rescue = last_good_ && !is_safe(vehicle.position, world);
    return rescue ? *last_good_ : vehicle.position;
  }
  const Vec found = points_[*best];
  points_.resize(*best);
  return found;
}

void Trail::clear() {
  points_.clear();
  last_good_.reset();
}
