#pragma once
#include "harness/engine/system.h"
#include "harness/warfare/decision.h"

namespace respawn::warfare {

inline constexpr std::string_view kThreeway = "threeway";

/// An invariant that has the name of a defect is known to break with it.
struct WarfareInvariant : Invariant {
  /// Looks at the situation and the decision, never at the switches.
  CheckResult (*check)(const Decision&);
  /// Whether a lobby's settings let the defect show.
  bool (*is_exposed_by)(const Parameters&) = [](const Parameters&) { return true; };
  /// What else it needs, which the shipped mission has switched off.
  std::string_view also_needs;

  bool breaks_with(Defects defects) const {
    const std::optional<Defect> defect = kDefects.find(name);
    return defect && defects.has(*defect);
  }
};

std::span<const WarfareInvariant> invariant_table();

Verdicts judge(const Decision& decision, InvariantSet judged = ~InvariantSet());

/// Any bytes give a valid situation, crowded round the rules' thresholds. Users keep fuzz inputs,
/// so the same bytes must give the same situation.
Json draw_situation(Dice& dice);

/// Warfare under some of its defects, as the engine sees it. A case is a situation's JSON.
struct WarfareSystem {
  using Case = Json;
  using Outcome = Verdicts;

  Defects defects;

  /// What its defects say that it breaks.
  InvariantSet predicted_breaks() const {
    return rows_where(invariant_table(),
                      [&](const WarfareInvariant& row) { return row.breaks_with(defects); });
  }

  static Invariants invariants() {
    static const std::vector<Invariant> rows(invariant_table().begin(), invariant_table().end());
    return rows;
  }
  /// As draw_situation(), and it also varies players_ai_max.
  static Json draw(Dice& dice, std::size_t drawn_so_far);
  std::vector<Verdicts> judge(std::span<const Json> situations, const JudgeOptions& judging) const;
  static void simplify(Json& situation, const Finding& finding, Edits& edits);
  static std::string text(const Json& situation) { return dump(situation); }
  static Json read(const std::string& text) { return Json::parse(text); }
};

/// Tries seeded random situations, and more of them while a predicted break is still to be found.
Verdicts verify(const WarfareSystem& system, std::uint64_t seed,
                const std::function<void(double share_done)>& on_progress);

}  // namespace respawn::warfare
