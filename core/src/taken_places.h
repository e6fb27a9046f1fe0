#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "respawn/fuel/fleet.h"

namespace respawn::fuel::detail {

/// The places that one frame's respawns have been given so far, in a hashed grid.
class TakenPlaces {
 public:
  /// Each bucket has two lists. Any number of vehicles may have to share a spot, and such a place
  /// goes on the long one. A caller looks there last, and only if nothing else rules `at` out. A
  /// place that it then finds moves to the short list, so the next vehicle need not search for it.
  enum List : std::uint8_t { kShort, kLong };

  TakenPlaces(std::size_t vehicles, float clearance);

  /// Whether a place on that list is under the clearance from `at`.
  [[nodiscard]] bool has_near(glm::vec3 at, List list);

  /// Forgets them all. `deaths` are the new frame's, one a vehicle at most.
  void start(std::span<const Fleet::Death> deaths);
  /// The respawn of that one of them.
  void add(std::size_t death);

 private:
  using Cell = glm::vec<3, std::int64_t>;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  [[nodiscard]] Cell cell_of(glm::dvec3 at) const;
  [[nodiscard]] std::size_t bucket_of(Cell cell) const;
  bool bucket_has_near(std::size_t bucket, glm::vec3 at, List list);
  void insert(std::uint32_t death, std::size_t bucket, List list);

  float clearance_;
  std::span<const Fleet::Death> deaths_;
  std::array<bool, 2> has_any_{};  // by List
  // The lists hold indexes of deaths_. A frame uses one bucket a death, so that few deaths touch
  // little memory.
  std::vector<std::array<std::uint32_t, 2>> first_in_bucket_;
  std::vector<std::uint32_t> next_in_bucket_;
};

}  // namespace respawn::fuel::detail
