#pragma once
#include "harness/play/replay/margins.h"
#include "harness/play/replay/replay.h"
#include "harness/play/replay/troubles.h"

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
  RunDrawing sketch;
  Outcome outcome;
  Totals totals;
  Margins margins;
  Troubles::Found troubles;
  Table first_respawns{{{"t", "causes", "cutscenes", "respawn", "source"}}};
  float shortest_frame = kInfinity;  ///< In seconds.
  std::optional<AtGamesValues> games;

  /// After `totals` has counted the frame.
  void add_respawn(const FrameResult& frame, const Readings& readings, const Rules& rules,
                   Spool* json);

  std::string text(const FuelSystem& system, const ReplayOptions& options) const;
  void print_json(const FuelSystem& system, const ReplayOptions& options, Spools& spools) const;
  void write_page(const FuelSystem& system, const ReplayOptions& options,
                  std::span<const Region> regions) const;

  void serialize(auto& archive) {
    archive(sketch, outcome, totals, margins, troubles, first_respawns, shortest_frame);
  }
};

}  // namespace respawn::fuel
