// How one tick is read from outside: which of its three points it saved, and whether it might.
#pragma once
#include "harness/fuel/invariants/list_mirror.h"

namespace respawn::fuel {

/// What the rules say of one of a tick's points, whoever the subject is.
struct SavePoint {
  vec3 at{0};
  const char* refused = nullptr;  ///< By lines 3 to 7 of the rules.
  const char* unsafe = nullptr;   ///< In water or out of area.
  bool may_be_too_high = false;

  const char* flaw() const { return refused != nullptr ? refused : unsafe; }
  bool operator==(const SavePoint&) const = default;
};

using SavePoints = std::array<SavePoint, 3>;

SavePoints survey_points(const VehicleState& vehicle, const World& world, const Tuning& tuning);

/// Of two readings of one tick, the subject gets the benefit of the one that comes first here.
enum class TickFault : std::uint8_t {
  kNone,
  kSavedTooNear,
  kSavedRefused,
  kSkipped,
  kNotCleared,
  kForeignPoint,
  kClearedForNothing,
  kLostEntries,
};

struct Reading {
  const Change* change = nullptr;
  TickFault fault = TickFault::kNone;
  unsigned saved = 0;          ///< A bit a point.
  std::size_t point = 0;       ///< The one that the fault is about.
  std::optional<vec3> newest;  ///< The newest entry when that point was tried.
};

/// The reading that is kindest to the subject, of a tick that made one of `changes` to `before`.
Reading read_tick(const ListMirror& before, std::span<const Change> changes,
                  const SavePoints& points, std::optional<vec3> last_saved_from,
                  const Tuning& tuning);

/// A tick may drop older entries than these.
inline std::size_t never_dropped(const Tuning& tuning) { return std::min(64U, tuning.capacity); }

}  // namespace respawn::fuel
