#pragma once
#include "harness/engine/system.h"
#include "harness/warfare/invariants.h"

namespace respawn::warfare {

/// Any bytes give a valid situation of that kind, crowded round the rules' thresholds. Users keep
/// fuzz inputs, so the same bytes must give the same situation.
Json draw_situation(Dice& dice, Kind kind);

/// Warfare under some of its defects, as the engine sees it. A case is a situation's JSON.
struct WarfareSystem {
  using Case = Json;
  using Outcome = Verdicts;

  Defects defects;

  /// What its defects say that it breaks.
  InvariantSet predicted_breaks() const {
    return rows_where(table(), [&](const Row& row) { return row.breaks_with(defects); });
  }

  static Invariants invariants() {
    static const std::vector<Invariant> rows(table().begin(), table().end());
    return rows;
  }
  static Json draw(Dice& dice, std::size_t drawn_so_far = 0);
  std::vector<Verdicts> judge(std::span<const Json> situations, const JudgeOptions& judging) const;
  static void simplify(Json& situation, const Finding& finding, Edits& edits);
  static std::string text(const Json& situation) { return dump(situation); }
  static Json read(const std::string& text) { return Json::parse(text); }
};

/// Tries seeded random situations, and more of them while a predicted break is still to be found.
Verdicts verify(const WarfareSystem& system, std::uint64_t seed,
                const std::function<void(double share_done)>& on_progress);

}  // namespace respawn::warfare
