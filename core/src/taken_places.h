#pragma once
#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

namespace respawn::fuel::detail {

/// The places that one frame's respawns have been given so far, in a hashed grid.
class TakenPlaces {
 public:
  /// Spaced places are a clearance apart, so a cell holds few. A crowded one is nearer than that to
  /// a spaced one. A cell may hold any number of those, so a caller looks at them last.
  enum Kind : std::uint8_t { kSpaced, kCrowded };

  TakenPlaces(std::size_t vehicles, float clearance);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Whether a place of that kind is under the clearance from `at`.
  [[nodiscard]] bool has_near(glm::vec3 at, Kind kind) const;

  /// Forgets them all, and makes room for `most` calls of add(): one a vehicle at most.
  void clear(std::size_t most);
  void add(glm::vec3 at);

 private:
  using Cell = glm::vec<3, std::int64_t>;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Place {
    glm::vec3 at;
    std::uint32_t next;  // in its bucket
  };

  [[nodiscard]] Cell cell_of(glm::dvec3 at) const;
  [[nodiscard]] std::size_t bucket_of(Cell cell) const;

  float clearance_;
  std::vector<Place> places_;  // room for every vehicle; the first count_ are in use
  std::uint32_t count_ = 0;
  bool has_crowded_ = false;
  // The first place of each bucket. A frame uses one bucket a death, so that few deaths touch
  // little memory.
  std::vector<std::array<std::uint32_t, 2>> buckets_;  // by Kind
  std::size_t buckets_used_ = 0;
};

}  // namespace respawn::fuel::detail
