#pragma once
#include <map>
#include <numeric>
#include <set>

#include "harness/fuel/replay/sketch.h"

namespace respawn::fuel {

/// Whole metres, so that sums do not depend on the order in which threads finish.
struct Distances {
  static constexpr std::size_t kBins = 256;

  std::array<std::uint64_t, kBins> bins{};  ///< The last holds everything longer.
  std::uint64_t longest = 0;

  void add(double metres) {
    const auto whole = static_cast<std::uint64_t>(metres < 1e9 ? std::round(metres) : 1e9);
    ++bins[std::min<std::size_t>(whole, kBins - 1)];
    longest = std::max(longest, whole);
  }

  void merge(const Distances& other) {
    std::ranges::transform(bins, other.bins, bins.begin(), std::plus());
    longest = std::max(longest, other.longest);
  }

  std::uint64_t count() const {
    return std::accumulate(bins.begin(), bins.end(), std::uint64_t{0});
  }

  std::uint64_t percentile(double share) const {
    const double wanted = share * static_cast<double>(count());
    std::uint64_t seen = 0;
    for (std::size_t metres = 0; metres + 1 < kBins; ++metres) {
      seen += bins[metres];
      if (static_cast<double>(seen) >= wanted) return metres;
    }
    return kBins - 1;
  }

  void serialize(auto& archive) { archive(bins, longest); }
};

struct Incident {
  double time = 0;
  std::size_t vehicle = 0;
  std::string what;

  auto operator<=>(const Incident&) const = default;
  void serialize(auto& archive) { archive(time, vehicle, what); }
};

/// How one subject did on some journeys.
struct Tally {
  static constexpr std::size_t kListedOverflows = 100;

  std::uint64_t frames = 0;
  std::uint64_t saves = 0;
  std::size_t peak_size = 0;
  std::uint64_t overflows = 0;  ///< Breaks of in-bounds.
  std::set<Incident> first_overflows;
  std::array<std::uint64_t, kCauseNames.size()> deaths{};
  Distances respawns;       ///< From the death.
  Distances moved;          ///< From the original's place, for respawns that are elsewhere.
  std::uint64_t loops = 0;  ///< Respawns in water or out of area, which die again at once.
  std::map<std::size_t, Incident> violations;  ///< The earliest of each invariant, by its row.
  InvariantSet exercised;
  std::optional<Sketch> sketch;  ///< Of the first vehicle, if one is wanted.

  /// Adds the run of one vehicle, from a new list to its end or its overflow.
  void add(const Outcome& outcome, std::size_t vehicle) {
    Tally run{.saves = outcome.saves, .peak_size = outcome.peak_size};
    run.exercised = rows_where(outcome.rows, [](const Verdict& row) { return row.checks > 0; });
    for (const std::size_t row : rows_in(outcome.broken())) {
      const Finding& finding = outcome.finding(row);
      run.violations[row] = {finding.time.value_or(0), vehicle, finding.happened};
    }
    run.overflows = run.violations.count(kInBounds);
    if (run.overflows > 0) run.first_overflows = {run.violations[kInBounds]};
    merge(run);
  }

  void merge(const Tally& other) {
    frames += other.frames;
    saves += other.saves;
    peak_size = std::max(peak_size, other.peak_size);
    overflows += other.overflows;
    first_overflows.insert(other.first_overflows.begin(), other.first_overflows.end());
    while (first_overflows.size() > kListedOverflows)
      first_overflows.erase(--first_overflows.end());
    std::ranges::transform(deaths, other.deaths, deaths.begin(), std::plus());
    respawns.merge(other.respawns);
    moved.merge(other.moved);
    loops += other.loops;
    exercised |= other.exercised;
    for (const auto& [row, incident] : other.violations) {
      Incident& earliest = violations.emplace(row, incident).first->second;
      earliest = std::min(earliest, incident);
    }
    if (other.sketch) sketch = other.sketch;
  }

  void serialize(auto& archive) {
    archive(frames, saves, peak_size, overflows, first_overflows, deaths, respawns, moved, loops,
            violations, exercised, sketch);
  }
};

}  // namespace respawn::fuel
