// How one tick is read from outside: which of its three points it saved, and whether it might.
#pragma once
#include <array>

#include "harness/fuel/model/list_model.h"
#include "harness/fuel/oracle/list_mirror.h"
#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {

/// One of a tick's three points.
struct SavePoint {
  vec3 at{0};
  /// The notes have line 5 test the vehicle, and the game's code the point, so either may decide.
  bool has_one_end_in_void = false;
  bool in_wall = false;
  bool on_an_edge = false;        ///< Rounding decides whether it has a flaw.
  const char* refused = nullptr;  ///< By lines 3 to 7 of the rules.
  const char* unsafe = nullptr;   ///< In water or out of area.

  const char* flaw() const { return refused != nullptr ? refused : unsafe; }
  bool has_same_flaws(const SavePoint& other) const {
    return refused == other.refused && unsafe == other.unsafe &&
           has_one_end_in_void == other.has_one_end_in_void && in_wall == other.in_wall &&
           on_an_edge == other.on_an_edge;
  }
};

using SavePoints = std::array<SavePoint, 3>;

SavePoints survey_points(const FrameInput& input, const World& world, const Tuning& tuning);

/// As doubles or the x87 unit have it.
inline glm::dvec3 unrounded_point(const VehicleState& vehicle, std::size_t point,
                                  const Tuning& tuning) {
  return glm::dvec3(vehicle.position) +
         glm::dvec3(vehicle.forward) * double{distances_ahead(tuning)[point]};
}

/// A subject may round a point ahead to the other side of a wall's or a lake's edge. Lets it save
/// or skip such points, and returns whether there were any.
[[gnu::noinline]] bool allow_for_rounding_at_edges(SavePoints& points, const VehicleState& vehicle,
                                                   const World& world, const Tuning& tuning);

/// Of two readings of one tick, the one whose fault comes first here counts.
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

struct TickReading {
  const ListChange* change = nullptr;
  TickFault fault = TickFault::kNone;
  std::uint8_t saved = 0;  ///< A bit a point.
  std::uint8_t point = 0;  ///< The one that the fault is about.
  bool from_empty = false;

  bool saves(std::size_t i) const { return (saved >> i & 1U) != 0; }
};

/// What lets a fix skip a point that the game saves.
enum class Allowance : std::uint8_t { kNone, kUnsafe, kEdge, kGate, kNearNewest, kNearSecond };

/// The list as one of a tick's points finds it.
struct ListTail {
  const vec3* newest = nullptr;
  const vec3* second = nullptr;
  bool gated = false;  ///< The vehicle is near where it last saved.

  void push(const vec3& entry) { *this = {&entry, newest, true}; }
};

struct Tick {
  const ListMirror& before;
  const VehicleState& vehicle;
  const SavePoints& points;
  const Tuning& tuning;
  bool near_last_save;

  /// The reading with the least serious fault, if the tick made one of `changes`.
  TickReading read(std::span<const ListChange> changes) const;

  /// What the point of that number found, by that reading.
  ListTail tail_at(const TickReading& reading, std::size_t point) const;
  Allowance allowance(std::size_t i, const ListTail& tail) const;
  TickFault fault_of_saving(const TickReading& reading, std::size_t i, const ListTail& tail) const;

 private:
  TickReading read_one(const ListChange& change, Side clear) const;
  TickReading follow(TickReading reading) const;
  const vec3& entry_for(const TickReading& reading, std::size_t point) const;
};

}  // namespace respawn::fuel
