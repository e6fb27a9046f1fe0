#include "taken_places.h"

#include <algorithm>
#include <glm/common.hpp>

#include "heading.h"

namespace respawn::fuel::detail {

TakenPlaces::TakenPlaces(std::size_t vehicles, float clearance)
    : clearance_(clearance), places_(vehicles), buckets_(vehicles) {}

// A cell is two clearances wide, so all that is near a place lies in two cells of each axis.
TakenPlaces::Cell TakenPlaces::cell_of(glm::dvec3 at) const {
  constexpr double kMaxCell = 0x1p62;
  return glm::floor(glm::clamp(at / (2.0 * clearance_), -kMaxCell, kMaxCell));
}

std::size_t TakenPlaces::bucket_of(Cell cell) const {
  std::uint64_t hash = 0;
  for (const std::int64_t coordinate : {cell.x, cell.y, cell.z})
    hash = (hash ^ hash >> 32U ^ static_cast<std::uint64_t>(coordinate)) * 0x9E3779B97F4A7C15U;
  // Scales the upper half of the hash to the number of buckets, with no division.
  return static_cast<std::size_t>((hash >> 32U) * buckets_used_ >> 32U);
}

bool TakenPlaces::has_near(glm::vec3 at, Kind kind) const {
  if (empty() || (kind == kCrowded && !has_crowded_)) return false;
  const Cell low = cell_of(glm::dvec3(at) - double{clearance_});
  const Cell high = cell_of(glm::dvec3(at) + double{clearance_});
  for (Cell cell = low; cell.x <= high.x; ++cell.x) {
    for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
      for (cell.z = low.z; cell.z <= high.z; ++cell.z) {
        for (std::uint32_t i = buckets_[bucket_of(cell)][kind]; i != kNone; i = places_[i].next) {
          if (squared_length(places_[i].at - at) < clearance_ * clearance_) return true;
        }
      }
    }
  }
  return false;
}

void TakenPlaces::add(glm::vec3 at) {
  if (clearance_ == 0) return;
  const Kind kind = has_near(at, kSpaced) ? kCrowded : kSpaced;
  has_crowded_ = has_crowded_ || kind == kCrowded;
  std::uint32_t& first = buckets_[bucket_of(cell_of(at))][kind];
  places_[count_] = {at, first};
  first = count_++;
}

void TakenPlaces::clear(std::size_t most) {
  count_ = 0;
  has_crowded_ = false;
  buckets_used_ = most;
  std::fill_n(buckets_.begin(), most, std::array{kNone, kNone});
}

}  // namespace respawn::fuel::detail
