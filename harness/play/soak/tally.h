#pragma once
#include <map>

#include "harness/play/replay/totals.h"

namespace respawn::fuel {

struct Incident {
  double time = 0;
  std::size_t vehicle = 0;
  std::string what;

  auto operator<=>(const Incident&) const = default;
  void serialize(auto& archive) { archive(time, vehicle, what); }
};

/// An accident that respawning would not end, had the journey not gone on.
struct Loop {
  Incident incident;
  double deaths;  ///< Infinite if it never ends.
  vec3 position;

  bool operator<(const Loop& other) const { return incident < other.incident; }
  void serialize(auto& archive) { archive(incident, deaths, position); }
};

/// How one subject did on some journeys.
struct Tally {
  static constexpr std::size_t kListed = 100;

  std::uint64_t frames = 0;
  Totals totals;
  std::size_t peak_size = 0;
  std::uint64_t overflows = 0;  ///< Breaks of in-bounds.
  std::set<Incident> first_overflows;
  Distances respawns;  ///< From the death.
  Moves moved;         ///< From the original's place.
  AtGamesValues games;
  std::uint64_t deadly_respawns = 0;  ///< In water or out of area, so they die again at once.
  std::uint64_t loops = 0;
  std::set<Loop> first_loops;
  std::map<std::size_t, Incident> violations;  ///< The earliest of each invariant, by its row.
  InvariantSet exercised;
  std::optional<RunDrawing> sketch;  ///< Of the first vehicle, if one is wanted.

  /// Adds the run of one vehicle, from a new list to its end or its overflow.
  void add(const Outcome& outcome, std::size_t vehicle) {
    Tally run{.totals = {.saves = outcome.saves}, .peak_size = outcome.peak_size};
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
    totals.merge(other.totals);
    peak_size = std::max(peak_size, other.peak_size);
    overflows += other.overflows;
    merge_first(first_overflows, other.first_overflows, kListed);
    respawns.merge(other.respawns);
    moved.merge(other.moved);
    games.totals.merge(other.games.totals);
    games.moves.merge(other.games.moves);
    deadly_respawns += other.deadly_respawns;
    loops += other.loops;
    merge_first(first_loops, other.first_loops, kListed);
    exercised |= other.exercised;
    for (const auto& [row, incident] : other.violations) {
      Incident& earliest = violations.emplace(row, incident).first->second;
      earliest = std::min(earliest, incident);
    }
    if (other.sketch) sketch = other.sketch;
  }

  void serialize(auto& archive) {
    archive(frames, totals, peak_size, overflows, first_overflows, respawns, moved, games,
            deadly_respawns, loops, first_loops, violations, exercised, sketch);
  }
};

}  // namespace respawn::fuel
