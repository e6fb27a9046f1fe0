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
  /// Spaced places are a clearance apart, so a cell holds few. A crowded one is nearer than that to
  /// a spaced one. A cell may hold any number of those, so a caller looks at them last.
  enum Kind : std::uint8_t { kSpaced, kCrowded };

  TakenPlaces(std::size_t vehicles, float clearance);

  [[nodiscard]] bool empty() const { return !has_[kSpaced]; }
  /// Whether a place of that kind is under the clearance from `at`.
  [[nodiscard]] bool has_near(glm::vec3 at, Kind kind) const;

  /// Forgets them all. `deaths` are the new frame's, one a vehicle at most.
  void start(std::span<const Fleet::Death> deaths);
  /// The respawn of that one of them.
  void add(std::size_t death);

 private:
  using Cell = glm::vec<3, std::int64_t>;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  [[nodiscard]] Cell cell_of(glm::dvec3 at) const;
  [[nodiscard]] std::size_t bucket_of(Cell cell) const;

  float clearance_;
  std::span<const Fleet::Death> deaths_;
  std::array<bool, 2> has_{};  // any place of that Kind
  // A bucket is a list of deaths for each Kind. A frame uses one bucket a death, so that few deaths
  // touch little memory.
  std::vector<std::array<std::uint32_t, 2>> first_in_bucket_;
  std::vector<std::uint32_t> next_in_bucket_;
};

}  // namespace respawn::fuel::detail
