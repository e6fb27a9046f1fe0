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
  InvariantSet predicted_breaks() const;

  static Invariants invariants();
  static Json draw(Dice& dice, std::size_t drawn_so_far = 0);
  std::vector<Verdicts> judge(std::span<const Json> situations, const Judging& judging) const;
  static void simplify(Json& situation, const Finding& finding, Edits& edits);
  static std::string text(const Json& situation) { return dump(situation); }
  static Json read(const std::string& text) { return Json::parse(text); }
};

struct Verification : Verdicts {
  std::uint64_t situations = 0;
};

/// Tries seeded random situations, and more of them while a predicted break is still to be found.
Verification verify(const WarfareSystem& system, std::uint64_t seed,
                    const std::function<void(double share_done)>& on_progress);

}  // namespace respawn::warfare
