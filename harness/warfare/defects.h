#pragma once
#include <cstdint>

#include "harness/io/names.h"

namespace respawn::warfare {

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
  kDoubleSkillInit,
};

/// The defects that are switched on.
using Defects = EnumSet<Defect>;

inline constexpr auto kDefects = names_of<Defect>(
    "mode5-gear-loss", "zero-camp-town", "ambulance-preview-mismatch", "stacked-fired-handlers",
    "ai-loadout-tier", "orphaned-mash-marker", "enemy-ambulance", "dead-hq-spawn",
    "classic-hot-camp", "stale-selection", "reopen-resets-selection", "ai-stale-candidates",
    "squad-ignores-takeover", "uncounted-death", "double-cleanup", "assist-never-paid",
    "water-retry-drift", "join-skips-factories", "double-skill-init");

inline constexpr Defects kOriginal{kDefects};
inline constexpr Defects kFixed{};

}  // namespace respawn::warfare
