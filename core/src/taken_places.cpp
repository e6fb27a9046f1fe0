#include "taken_places.h"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "arithmetic.h"

namespace respawn::fuel::detail {

TakenPlaces::TakenPlaces(std::size_t vehicles, float clearance)
    : clearance_(clearance), first_in_bucket_(vehicles), next_in_bucket_(vehicles) {}

// With cells of eight clearances, what is near a place lies in two cells on average.
TakenPlaces::Cell TakenPlaces::cell_of(glm::dvec3 at) const {
  constexpr double kMaxCell = 0x1p62;
  return glm::floor(glm::clamp(at / (8.0 * clearance_), -kMaxCell, kMaxCell));
}

std::size_t TakenPlaces::bucket_of(Cell cell) const {
  std::uint64_t hash = 0;
  for (const std::int64_t coordinate : {cell.x, cell.y, cell.z})
    hash = (hash ^ hash >> 32U ^ static_cast<std::uint64_t>(coordinate)) * 0x9E3779B97F4A7C15U;
  // Scales the upper half of the hash to the number of buckets, with no division.
  return static_cast<std::size_t>((hash >> 32U) * deaths_.size() >> 32U);
}

bool TakenPlaces::has_near(glm::vec3 at, List list) {
  if (!has_any_[list]) return false;
  const Cell low = cell_of(glm::dvec3(at) - double{clearance_});
  const Cell high = cell_of(glm::dvec3(at) + double{clearance_});
  for (Cell cell = low; cell.x <= high.x; ++cell.x) {
    for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
      for (cell.z = low.z; cell.z <= high.z; ++cell.z) {
        if (bucket_has_near(bucket_of(cell), at, list)) return true;
      }
    }
  }
  return false;
}

bool TakenPlaces::bucket_has_near(std::size_t bucket, glm::vec3 at, List list) {
  for (std::uint32_t* link = &first_in_bucket_[bucket][list]; *link != kNone;
       link = &next_in_bucket_[*link]) {
    const std::uint32_t death = *link;
    if (!(squared_length(deaths_[death].respawn.position - at) < clearance_ * clearance_)) continue;
    if (list == kLong) {
      *link = next_in_bucket_[death];
      insert(death, bucket, kShort);
    }
    return true;
  }
  return false;
}

void TakenPlaces::insert(std::uint32_t death, std::size_t bucket, List list) {
  next_in_bucket_[death] = std::exchange(first_in_bucket_[bucket][list], death);
  has_any_[list] = true;
}

void TakenPlaces::start(std::span<const Fleet::Death> deaths) {
  deaths_ = deaths;
  has_any_ = {};
  std::fill_n(first_in_bucket_.begin(), deaths.size(), std::array{kNone, kNone});
}

void TakenPlaces::add(std::size_t death) {
  if (clearance_ == 0) return;
  const glm::vec3 at = deaths_[death].respawn.position;
  insert(static_cast<std::uint32_t>(death), bucket_of(cell_of(at)),
         has_near(at, kShort) ? kLong : kShort);
}

}  // namespace respawn::fuel::detail
