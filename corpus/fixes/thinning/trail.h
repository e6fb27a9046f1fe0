// A right fix as an engine would hold it: a class in files of its own, behind an adapter.
#pragma once
#include <respawnlab/candidate.h>

#include <cstddef>
#include <optional>
#include <vector>

using Vec = respawnlab_vec3;

// Keeps the whole route, ever more coarsely, and never respawns at a place that is not safe.
class Trail {
 public:
  void tick(const respawnlab_vehicle& vehicle, const respawnlab_world& world);
  Vec respawn(const respawnlab_vehicle& vehicle, const respawnlab_world& world);
  void clear();

  const std::vector<Vec>& points() const { return points_; }

 private:
  void add(Vec point);

  std::vector<Vec> points_;
  std::optional<Vec> saved_from_;
  std::optional<Vec> last_good_;
};
