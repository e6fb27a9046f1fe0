// How one tick is read from outside: which of its three points it saved, and whether it might.
#pragma once
#include "harness/fuel/oracle/list_mirror.h"
#include "harness/fuel/oracle/survey.h"

namespace respawn::fuel {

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
  std::uint8_t saved = 0;  ///< A bit a point.
  std::uint8_t point = 0;  ///< The one that the fault is about.
  bool from_empty = false;

  bool saves(std::size_t i) const { return (saved >> i & 1U) != 0; }
};

/// What lets a fix skip a point that the game saves.
enum class Allowance : std::uint8_t { kNone, kUnsafe, kEdge, kGate, kNearNewest, kNearSecond };

/// The list as one of a tick's points finds it.
struct Tail {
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

  /// The reading that is kindest to the subject, if the tick made one of `changes`.
  Reading read(std::span<const Change> changes) const;

  /// What the point of that number found, by that reading.
  Tail tail_at(const Reading& reading, std::size_t point) const;
  Allowance allowance(std::size_t i, const Tail& tail) const;
  TickFault judge_save(const Reading& reading, std::size_t i, const Tail& tail) const;

 private:
  Reading read(const Change& change, Side clear) const;
  Reading follow(Reading reading) const;
  Tail start(const Reading& reading) const;
  const vec3& entry_for(const Reading& reading, std::size_t point) const;
};

}  // namespace respawn::fuel
