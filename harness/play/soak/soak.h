#pragma once
#include <map>

#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/search/system.h"
#include "harness/play/replay/loop_detector.h"
#include "harness/play/soak/roads.h"

namespace respawn::fuel {

struct SoakOptions {
  std::size_t vehicles = 8;
  double hours = 24;
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  bool drawing = false;
  Overrides set;
  Rules baseline;  ///< `fixed`, without `set`.
};

/// What happened to one vehicle of the fleet. The earliest comes first.
template <class Event>
struct Incident {
  double time = 0;
  std::size_t vehicle = 0;
  Event event;

  bool operator<(const Incident& other) const {
    return std::tie(time, vehicle) < std::tie(other.time, other.vehicle);
  }
  void serialize(auto& archive) { archive(time, vehicle, event); }
};

/// How one subject did on some journeys.
struct Tally {
  static constexpr std::size_t kListed = 100;

  std::uint64_t frames = 0;
  Totals totals;
  std::size_t peak_size = 0;
  std::uint64_t overflows = 0;  ///< Breaks of in-bounds.
  std::set<Incident<Finding>> first_overflows;
  DistanceHistogram respawns;  ///< From the death.
  MovedRespawns moved;         ///< From the original's place.
  Baseline baseline;
  std::set<Incident<Accident>> first_loops;
  std::map<std::size_t, Incident<Finding>> violations;  ///< The earliest of each, by its row.
  InvariantSet exercised;
  std::optional<RunDrawing> drawing;  ///< Of the first vehicle, if one is wanted.

  /// Adds the run of one vehicle, from a new list to its end or its overflow.
  void add(const Outcome& outcome, std::size_t vehicle);
  void merge(const Tally& other);

  void serialize(auto& archive) {
    archive(frames, totals, peak_size, overflows, first_overflows, respawns, moved, baseline,
            first_loops, violations, exercised, drawing);
  }
};

struct SoakResult {
  std::string name;
  Tally tally;
};

struct SoakReport {
  SoakOptions options;
  std::string simd;
  Rounding rounding;
  double road_metres;
  std::vector<SoakResult> results;

  std::string text() const;
  std::vector<std::string> warnings() const;
  Json json() const;
  void add_to(Page& page) const;
};

/// Drives the fleet under each of kRuleSets with the system's thresholds, `fixed` on core's fleet
/// kernels. A candidate then makes the same journeys. After Ctrl-C it returns what it has.
SoakReport soak(const FuelSystem& system, const RoadMap& map, const SoakOptions& options);

}  // namespace respawn::fuel
