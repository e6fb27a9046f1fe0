// FUEL's invariants. The commands, the properties and the fuzzers all take them from here.
#pragma once
#include <any>

#include "harness/fuel/oracle/tick.h"
#include "harness/fuel/scenario/scenario.h"
#include "harness/io/text.h"

namespace respawn::fuel {

/// Follows every frame for the timers that have run in only one, after a second of short frames.
/// A timer goes by the causes of death that it has a part in.
struct TimerHistory {
  void add(const FrameInput& input, const Tuning& tuning);

  double smooth_seconds = 0;
  unsigned running = 0;
  unsigned just_started = 0;
  unsigned unfair = 0;  ///< The causes that would rest on such a timer in the latest frame.
};

/// Why a respawn at that place would harm this kind of vehicle, or null.
inline const char* hazard_at_respawn(vec3 place, const FrameInput& input, const World& world,
                                     const Rules& rules) {
  return hazard_at(place, world_at_respawn(input, world), rules.tuning,
                   rules.params.drives_on_water);
}

/// What the earlier calls have shown of one list.
struct ListHistory {
  ListMirror list;
  TimerHistory timers;
  std::optional<vec3> last_respawn;  ///< Until a tick finds a good position.
  std::optional<vec3> last_good;
  vec3 last_good_forward{0};
  bool last_good_is_latest = true;  ///< False if a later one was too high or low to judge.
  std::uint64_t ticks = 0;          ///< Unlike the rest, this counts the call that is being judged.
  /// The heights for which the invariants make claims, and those of the ticks' points.
  float lowest = kLowest;
  float highest = kHighest;
};

/// All that an invariant sees: one call on a subject, from outside.
struct Call {
  enum Kind : std::uint8_t { kSave, kClear, kRespawn };

  Kind kind;
  const Rules& rules;
  const FrameInput& input;
  const World& world;
  const ListHistory& past;
  bool has_extreme = false;  ///< A number of the state is non-finite or huge.
  const Tuning& tuning = rules.tuning;
  const VehicleState& vehicle = input.vehicle;
  const ListMirror& before = past.list;  ///< The list as the call found it.
  std::size_t size_after = 0;
  std::int64_t heap_after = 0;  ///< In bytes. Only differences mean anything.

  // Of a save.
  const Tick* tick = nullptr;
  TickReading reading;
  bool in_good_place = false;  ///< So the vehicle's position is the next last good one.

  // Of a respawn.
  Death death;
  vec3 respawn{0};

  /// Of a respawn or a clear: the entries that stay are the oldest.
  bool dropped_only_newest = true;

  /// Whether it leaves none of the entries that it found.
  bool empties() const {
    return before.size() > 0 &&
           (kind == kSave ? reading.change->dropped == before.size() : size_after == 0);
  }
  /// The entries that it added.
  std::span<const vec3> saved() const {
    return kind == kSave ? reading.change->saved() : std::span<const vec3>();
  }
  std::size_t added() const { return saved().size(); }
  const char* hazard_at(vec3 place) const { return hazard_at_respawn(place, input, world, rules); }
};

/// A vehicle that has stood for this many ticks, and saved nothing, has shown an invariant all that
/// there is. Until anything changes, the run counts the same results and does not ask again.
inline constexpr std::uint64_t kTicksToStandstill = 8;

/// What one invariant remembers from call to call. It lasts through a clear. It starts afresh at a
/// restart, and after a call that is out of the invariant's scope.
class InvariantState {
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

/// That the heap stops rising, once some calls of one `kind` have warmed it up.
class HeapWatch {
 public:
  /// By the sizes of the list that check() has been told of.
  bool is_over(std::uint64_t calls, std::int64_t heap);
  CheckResult check(std::uint64_t calls, std::string_view kind, std::int64_t heap,
                    std::size_t size);

 private:
  std::int64_t when_warm_ = 0;
  std::size_t peak_size_ = 0;
};

using Check = CheckResult(const Call& call, InvariantState& state);

struct RespawnChoice {
  vec3 at;
  std::size_t size_after;
};

/// Where the game's own search takes a vehicle, if only the oldest `size` entries are left.
RespawnChoice games_respawn(const ListMirror& list, std::size_t size, vec3 death,
                            const Tuning& tuning);

inline RespawnChoice games_respawn(const Call& call) {
  return games_respawn(call.before, call.before.size(), call.vehicle.position, call.tuning);
}

/// Under the spacing if the death is a repeat.
Side side_of_last_respawn(const Call& call);

inline std::string entries(std::size_t count) { return count_of(count, "entry", "entries"); }

enum class Scope : std::uint8_t {
  kOrdinaryInput,  ///< Not after an extreme number, nor at a height for which nothing is claimed.
  kAnyInput,
  kDeathRules,  ///< Any input, but only subjects with death rules of their own: no candidate.
};

template <Defect... kAny>
bool with_any_of([[maybe_unused]] const Rules& rules) {
  return (rules.has(kAny) || ...);
}

struct InvariantRow : Invariant {
  Check* check;
  Scope scope;
  bool (*breaks)(const Rules&) = with_any_of<>;  ///< Whether a rule set must break it.
};

// Check is a function type, so this declares the functions.
Check in_bounds, parked_flat, save_rules, clear_rules, search_rules, idle_flat, safe_saves,
    safe_respawn, safe_on_use, no_loop, stays_finite, one_death, fair_timers;

// clang-format off
inline constexpr auto kInvariantTable = std::to_array<InvariantRow>({
  {{"in-bounds", "no crash, growing heap or lost entry", true}, in_bounds, Scope::kAnyInput,
   with_any_of<Defect::kSizeOverflow>},
  {{"parked-flat", "a parked vehicle stops saving", true}, parked_flat, Scope::kOrdinaryInput,
   with_any_of<Defect::kStationarySave>},
  {{"save-rules", "it saves what the game would", true}, save_rules, Scope::kOrdinaryInput},
  {{"clear-rules", "it clears when the game would", true}, clear_rules, Scope::kOrdinaryInput},
  {{"search-rules", "it respawns where the game would", true}, search_rules, Scope::kOrdinaryInput},
  {{"idle-flat", "rocking and spinning stop saving"}, idle_flat, Scope::kOrdinaryInput,
   [](const Rules& r) { return r.has(Defect::kStationarySave) || r.tuning.travel_gate == 0; }},
  {{"safe-saves", "every entry is a safe place"}, safe_saves, Scope::kOrdinaryInput,
   with_any_of<Defect::kBadFirstSave, Defect::kUncheckedProjection>},
  {{"safe-respawn", "no respawn in water or out of area"}, safe_respawn, Scope::kOrdinaryInput,
   with_any_of<Defect::kBadFirstSave, Defect::kUncheckedProjection, Defect::kRespawnLoop>},
  {{"safe-on-use", "a respawn's place is still safe"}, safe_on_use, Scope::kOrdinaryInput,
   with_any_of<Defect::kStaleEntry, Defect::kRespawnLoop>},
  {{"no-loop", "a stuck vehicle gets a way out"}, no_loop, Scope::kOrdinaryInput,
   with_any_of<Defect::kNoWayOut, Defect::kStaleEntry, Defect::kRespawnLoop>},
  {{"finite", "a NaN does not poison the list"}, stays_finite, Scope::kAnyInput,
   with_any_of<Defect::kNanPoison>},
  {{"one-death", "one cutscene a death"}, one_death, Scope::kDeathRules,
   with_any_of<Defect::kDoubleDeath>},
  {{"fair-timers", "a long frame kills nobody by itself"}, fair_timers, Scope::kDeathRules,
   with_any_of<Defect::kLongFrame>},
});
// clang-format on

consteval std::size_t row_of(std::string_view name) {
  std::size_t row = 0;
  while (kInvariantTable.at(row).name != name) ++row;
  return row;
}

/// Always judged, and first: once it is broken the run ends.
inline constexpr std::size_t kInBounds = row_of("in-bounds");

inline Invariants invariants() {
  static const std::vector<Invariant> rows(kInvariantTable.begin(), kInvariantTable.end());
  return rows;
}

inline InvariantSet required_invariants() { return required_in(invariants()); }

/// What a rule set's defects say that it breaks.
inline InvariantSet predicted_breaks(const Rules& rules) {
  return rows_where(kInvariantTable, [&](const InvariantRow& row) { return row.breaks(rules); });
}

}  // namespace respawn::fuel
