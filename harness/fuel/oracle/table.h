// FUEL's invariants. The commands, the properties and the fuzzers all take them from here.
#pragma once
#include "harness/fuel/oracle/call.h"

namespace respawn::fuel {

enum class Scope : std::uint8_t {
  kTameInput,  ///< Not after a wild number, nor at a height for which nothing is claimed.
  kAnyInput,
  kDeathRules,  ///< Any input, but only subjects with death rules of their own: no candidate.
};

template <Defect... kAny>
bool with_any_of([[maybe_unused]] const Rules& rules) {
  return (rules.has(kAny) || ...);
}

struct Row : Invariant {
  Check* check;
  Scope scope;
  bool (*breaks)(const Rules&) = with_any_of<>;  ///< Whether a rule set is known to.
};

Check in_bounds, parked_flat, save_rules, clear_rules, search_rules, idle_flat, safe_saves,
    safe_respawn, safe_on_use, stays_finite, one_death;

// clang-format off
inline constexpr auto kTable = std::to_array<Row>({
  {{"in-bounds", "no crash, growing heap or lost entry", true}, in_bounds, Scope::kAnyInput,
   with_any_of<Defect::kSizeOverflow>},
  {{"parked-flat", "a parked vehicle stops saving", true}, parked_flat, Scope::kTameInput,
   with_any_of<Defect::kStationarySave>},
  {{"save-rules", "it saves what the game would", true}, save_rules, Scope::kTameInput},
  {{"clear-rules", "it clears when the game would", true}, clear_rules, Scope::kTameInput},
  {{"search-rules", "it respawns where the game would", true}, search_rules, Scope::kTameInput},
  {{"idle-flat", "rocking and spinning stop saving"}, idle_flat, Scope::kTameInput,
   [](const Rules& r) { return r.has(Defect::kStationarySave) || r.tuning.travel_gate == 0; }},
  {{"safe-saves", "every entry is a safe place"}, safe_saves, Scope::kTameInput,
   with_any_of<Defect::kBadFirstSave, Defect::kUncheckedProjection>},
  {{"safe-respawn", "no respawn in water or out of area"}, safe_respawn, Scope::kTameInput,
   with_any_of<Defect::kBadFirstSave, Defect::kUncheckedProjection, Defect::kRespawnLoop>},
  {{"safe-on-use", "a respawn's place is still safe"}, safe_on_use, Scope::kTameInput,
   with_any_of<Defect::kStaleEntry, Defect::kRespawnLoop>},
  {{"finite", "a NaN does not poison the list"}, stays_finite, Scope::kAnyInput,
   with_any_of<Defect::kNanPoison>},
  {{"one-death", "one cutscene a death"}, one_death, Scope::kDeathRules,
   with_any_of<Defect::kDoubleDeath>},
});
// clang-format on

consteval std::size_t row_of(std::string_view name) {
  std::size_t row = 0;
  while (kTable.at(row).name != name) ++row;
  return row;
}

/// Always judged, and first: once it is broken the run ends.
inline constexpr std::size_t kInBounds = row_of("in-bounds");

inline Invariants invariants() {
  static const std::vector<Invariant> rows(kTable.begin(), kTable.end());
  return rows;
}

inline InvariantSet required_invariants() { return required_in(invariants()); }

/// What a rule set's defects say that it breaks.
inline InvariantSet predicted_breaks(const Rules& rules) {
  return rows_where(kTable, [&](const Row& row) { return row.breaks(rules); });
}

}  // namespace respawn::fuel
