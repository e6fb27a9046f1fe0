#pragma once
#include <array>
#include <vector>

#include "harness/check/invariant.h"
#include "harness/model/death_model.h"

namespace respawn::harness {

/// Whole metres, so that sums do not depend on the order in which threads finish.
struct Distances {
  static constexpr std::size_t kBins = 256;

  std::array<std::uint64_t, kBins> bins{};  ///< The last holds everything longer.
  std::uint64_t longest = 0;

  void add(double metres);
  void merge(const Distances& other);
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] std::uint64_t percentile(double share) const;
};

struct Incident {
  double time = 0;
  std::size_t vehicle = 0;
  std::string what;

  bool operator<(const Incident& other) const {
    return time != other.time ? time < other.time : vehicle < other.vehicle;
  }
};

/// How one subject did on some journeys.
struct Tally {
  static constexpr std::size_t kListedOverflows = 100;

  std::uint64_t frames = 0;
  std::uint64_t saves = 0;
  std::size_t peak_size = 0;
  std::uint64_t overflows = 0;  ///< Breaks of in-bounds.
  std::vector<Incident> first_overflows;
  std::array<std::uint64_t, kCauseNames.size()> deaths{};
  Distances respawns;       ///< From the death.
  Distances moved;          ///< From the original's place, for respawns that are elsewhere.
  std::uint64_t loops = 0;  ///< Respawns in water or out of area, which die again at once.
  PerInvariant<std::vector<Incident>> violations;  ///< The earliest of each, if any.

  void add_overflow(Incident incident);
  void add_violation(Invariant invariant, Incident incident);
  void merge(const Tally& other);
  [[nodiscard]] Invariants broken() const;
};

/// How a tally travels from a child process. Not a format that users see.
std::string pack(const Tally& tally);
Tally unpack_tally(const std::string& text);

}  // namespace respawn::harness
