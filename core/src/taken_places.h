#pragma once
#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <utility>

#include "arithmetic.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel::detail {

/// The places that one frame's respawns have been given so far, in a hashed grid.
class TakenPlaces {
 public:
  /// Each bucket has two lists. Any number of vehicles may have to share a spot, and such a place
  /// goes on the long one. A caller looks there last, and only if nothing else rules `at` out. A
  /// place that it then finds moves to the short list, so the next vehicle need not search for it.
  enum List : std::uint8_t { kShort, kLong };

  TakenPlaces(std::size_t vehicles, float clearance)
      : clearance_(clearance), first_in_bucket_(vehicles), next_in_bucket_(vehicles) {}

  /// Whether a place on that list is under the clearance from `at`.
  [[nodiscard]] bool has_near(glm::vec3 at, List list) {
    if (!has_any_[list]) return false;
    const Cell low = cell_of(glm::dvec3(at) - double{clearance_});
    const Cell high = cell_of(glm::dvec3(at) + double{clearance_});
    for (Cell cell = low; cell.x <= high.x; ++cell.x) {
      for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
        for (cell.z = low.z; cell.z <= high.z; ++cell.z)
          if (bucket_has_near(bucket_of(cell), at, list)) return true;
      }
    }
    return false;
  }

  /// Forgets them all. `deaths` are the new frame's, one a vehicle at most.
  void start(std::span<const Fleet::Death> deaths) {
    deaths_ = deaths;
    has_any_ = {};
    std::fill_n(first_in_bucket_.begin(), deaths.size(), std::array{kNone, kNone});
  }

  /// The respawn of that one of them.
  void add(std::uint32_t death) {
    const glm::vec3 at = deaths_[death].respawn.position;
    if (clearance_ > 0)
      insert(death, bucket_of(cell_of(at)), has_near(at, kShort) ? kLong : kShort);
  }

 private:
  using Cell = glm::vec<3, std::int64_t>;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // With cells of eight clearances, what is near a place lies in two cells on average.
  [[nodiscard]] Cell cell_of(glm::dvec3 at) const {
    constexpr double kMaxCell = 0x1p62;
    return glm::floor(glm::clamp(at / (8.0 * clearance_), -kMaxCell, kMaxCell));
  }

  [[nodiscard]] std::size_t bucket_of(Cell cell) const {
    std::uint64_t hash = 0;
    for (const std::int64_t coordinate : {cell.x, cell.y, cell.z})
      hash = (hash ^ hash >> 32U ^ static_cast<std::uint64_t>(coordinate)) * 0x9E3779B97F4A7C15U;
    // Scales the upper half of the hash to the number of buckets, with no division.
    return static_cast<std::size_t>((hash >> 32U) * deaths_.size() >> 32U);
  }

  bool bucket_has_near(std::size_t bucket, glm::vec3 at, List list) {
    for (std::uint32_t* link = &first_in_bucket_[bucket][list]; *link != kNone;
         link = &next_in_bucket_[*link]) {
      const glm::vec3 place = deaths_[*link].respawn.position;
      if (!(squared_length(place - at) < clearance_ * clearance_)) continue;
      if (list == kLong) insert(std::exchange(*link, next_in_bucket_[*link]), bucket, kShort);
      return true;
    }
    return false;
  }

  void insert(std::uint32_t death, std::size_t bucket, List list) {
    next_in_bucket_[death] = std::exchange(first_in_bucket_[bucket][list], death);
    has_any_[list] = true;
  }

  float clearance_;
  std::span<const Fleet::Death> deaths_;
  std::array<bool, 2> has_any_{};  // by List
  // The lists hold indexes of deaths_. A frame uses one bucket a death, so that few deaths touch
  // little memory.
  std::vector<std::array<std::uint32_t, 2>> first_in_bucket_;
  std::vector<std::uint32_t> next_in_bucket_;
};

}  // namespace respawn::fuel::detail
