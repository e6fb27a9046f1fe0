#pragma once
#include "harness/io/output.h"
#include "harness/play/replay/loop_detector.h"
#include "harness/play/replay/margins.h"
#include "harness/play/replay/replay.h"

namespace respawn::fuel {

/// What may grow without limit. It is on disk, so that its length costs no memory.
struct Spools {
  Spool reasons;
  Spool respawns;  ///< As JSON.
  Spool loops;     ///< As JSON.
  Spool places;    ///< Of the respawns, to compare with another run's.

  std::array<Spool*, 4> all() { return {&reasons, &respawns, &loops, &places}; }
};

/// What a replay showed, and its reports.
struct ReplayReport {
  RunDrawing drawing;
  Outcome outcome;
  Totals totals;
  Margins margins;
  std::vector<std::string> warnings;
  Table first_respawns{{{"t", "causes", "cutscenes", "respawn", "source"}}};
  float shortest_frame = kInfinity;  ///< In seconds.
  std::optional<Baseline> baseline;

  /// Call each once `totals` has counted it.
  void add_respawn(const FrameResult& frame, const Readings& readings, const Rules& rules,
                   Spool* json);
  void add_loop(const Accident& loop, Spool& json) const;

  std::string text(const FuelSystem& system, const ReplayOptions& options) const;
  void print_json(const FuelSystem& system, const ReplayOptions& options, Spools& spools) const;
  void write_page(const FuelSystem& system, const ReplayOptions& options,
                  std::span<const Region> regions) const;

  void serialize(auto& archive) {
    archive(drawing, outcome, totals, margins, warnings, first_respawns, shortest_frame);
  }
};

}  // namespace respawn::fuel
