// All that an invariant sees: one call on a subject, from outside.
#pragma once
#include <any>

#include "harness/fuel/oracle/tick.h"
#include "harness/fuel/scenario/scenario_text.h"
#include "harness/io/text.h"

namespace respawn::fuel {

/// What the calls so far have shown of one list.
struct Past {
  ListMirror list;
  std::optional<vec3> last_good;
  bool last_good_is_latest = true;  ///< Or else a later one was at a height that is not judged.
  std::uint64_t ticks = 0;          ///< With the one that is being judged.
  /// The heights for which the invariants make claims, and those of the ticks' points.
  float lowest = kLowest;
  float highest = kHighest;
};

struct Call {
  enum Kind : std::uint8_t { kSave, kClear, kRespawn };

  Kind kind;
  const Tuning& tuning;
  const VehicleState& vehicle;
  const World& world;
  const Past& past;
  const ListMirror& before = past.list;  ///< The list as the call found it.
  bool wild = false;                     ///< A number of the state is non-finite or huge.
  bool world_changes = false;
  std::uint32_t world_version = 0;
  bool recorded = false;
  std::size_t size_after = 0;
  std::int64_t heap_after = 0;  ///< Bytes, from any start.

  // Of a save.
  const Tick* tick = nullptr;
  Reading reading;
  bool in_good_place = false;  ///< So the vehicle's position is the next last good one.

  // Of a respawn.
  Death death;
  vec3 respawn{0};
  bool dropped_only_newest = true;

  /// Whether it leaves none of the entries that it found.
  bool empties() const {
    return before.size() > 0 &&
           (kind == kSave ? reading.change->dropped == before.size() : size_after == 0);
  }
  std::size_t added() const { return kind == kSave ? reading.change->added : 0; }
};

/// A vehicle that has stood for this many ticks, and saved nothing, has shown an invariant all that
/// there is. Until anything changes, the run counts the same rulings and does not ask again.
inline constexpr std::uint64_t kTicksToStandstill = 8;

/// What one invariant remembers from call to call. A new list starts it afresh.
class Memory {
 public:
  template <class T>
  T& as() {
    T* kept = std::any_cast<T>(&value_);
    return kept != nullptr ? *kept : value_.emplace<T>();
  }
  void forget() { value_.reset(); }

 private:
  std::any value_;
};

using Check = Ruling(const Call& call, Memory& memory);

struct Choice {
  vec3 at;
  std::size_t size_after;
};

/// Where the game's own search takes a vehicle, if only the oldest `size` entries are left.
Choice games_respawn(const ListMirror& list, std::size_t size, vec3 death, const Tuning& tuning);

inline Choice games_respawn(const Call& call) {
  return games_respawn(call.before, call.before.size(), call.vehicle.position, call.tuning);
}

inline std::string entries(std::size_t count) { return count_of(count, "entry", "entries"); }

}  // namespace respawn::fuel
