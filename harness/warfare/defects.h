#pragma once
#include <cstdint>

#include "harness/io/names.h"

namespace respawn::warfare {

using harness::EnumSet;
using harness::names_of;

enum class Defect : std::uint8_t {
  kMode5GearLoss,
  kZeroCampTown,
  kAmbulancePreviewMismatch,
  kStackedFiredHandlers,
  kAiLoadoutTier,
  kOrphanedMashMarker,
  kEnemyAmbulance,
  kDeadHqSpawn,
  kClassicHotCamp,
  kStaleSelection,
  kReopenResetsSelection,
  kAiStaleCandidates,
  kSquadIgnoresTakeover,
  kUncountedDeath,
  kDoubleCleanup,
  kAssistNeverPaid,
  kWaterRetryDrift,
  kJoinSkipsFactories,
};

/// The defects that are switched on. Each has one invariant, so a set also names broken invariants.
using Defects = EnumSet<Defect>;

inline constexpr auto kDefects = names_of<Defect>(
    "mode5-gear-loss", "zero-camp-town", "ambulance-preview-mismatch", "stacked-fired-handlers",
    "ai-loadout-tier", "orphaned-mash-marker", "enemy-ambulance", "dead-hq-spawn",
    "classic-hot-camp", "stale-selection", "reopen-resets-selection", "ai-stale-candidates",
    "squad-ignores-takeover", "uncounted-death", "double-cleanup", "assist-never-paid",
    "water-retry-drift", "join-skips-factories");

inline constexpr auto kClaims = names_of<Defect>(
    "a free spawn needs no funds", "a town spawn holds a camp", "a listed ambulance can be boarded",
    "one Fired handler an object", "an AI leader always gets a loadout",
    "a side sees one marker a living tent", "no spawn is enemy-held", "spawns are alive",
    "no hot camp is listed", "a spawn is valid when it is used", "a valid choice persists",
    "an AI's spawn is valid when it is used", "AI logic leaves players alone",
    "each death counts once", "one cleanup a body", "assists are paid",
    "placement stays in its ring, and ends", "a joiner starts at the newest factory");

inline constexpr Defects kOriginal{kDefects};
inline constexpr Defects kFixed{};

}  // namespace respawn::warfare
