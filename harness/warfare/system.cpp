#include "harness/warfare/system.h"

#include "harness/engine/search.h"

namespace respawn::warfare {

Json WarfareSystem::draw(Dice& dice, std::size_t /*drawn_so_far*/) {
  Json situation = draw_situation(dice);
  if (dice.one_in(2))
    situation["params"]["players_ai_max"] = dice.pick({0, 1, 2, 3, 16, 999, 1000});
  return situation;
}

std::vector<Verdicts> WarfareSystem::judge(std::span<const Json> situations,
                                           const JudgeOptions& judging) const {
  const InvariantSet predicted = predicted_breaks();
  std::vector<Verdicts> outcomes;
  for (const Json& written : situations) {
    const Situation situation = parse_situation(written);
    Verdicts& verdicts =
        outcomes.emplace_back(warfare::judge(decide(situation, defects), judging.invariants));
    // A known defect's counterexample must be its own doing, which its fix alone mends.
    for (const std::size_t row : rows_in(verdicts.broken() & predicted)) {
      const auto shows = [&](Defects on) {
        return warfare::judge(decide(situation, on), InvariantSet().set(row)).broken().any();
      };
      const Defect defect = kDefects.find(invariant_table()[row].name).value();
      Defects others = defects;
      others.remove(defect);
      if (!shows({defect}) || shows(others)) verdicts.rows[row] = {};
    }
  }
  return outcomes;
}

void WarfareSystem::simplify(Json& situation, const Finding& finding, Edits& edits) {
  for (const int plain : {0, 1, 10, 30, 100}) {
    if (edits.offer(situation.is_number() && std::abs(situation.get<double>()) > plain))
      situation = plain;
  }
  if (!situation.is_structured()) return;
  edits.offer_drops(situation);
  for (Json& part : situation) simplify(part, finding, edits);
}

Verdicts verify(const WarfareSystem& system, std::uint64_t seed,
                const std::function<void(double share_done)>& on_progress) {
  constexpr std::size_t kRound = 10'000;
  constexpr std::size_t kMaxSituations = 20 * kRound;
  std::uint64_t tried = 0;
  Search search(system, ~InvariantSet(), [&](const Verdicts&) {
    ++tried;
    on_progress(static_cast<double>(tried) / kRound);
  });
  Random random(seed);
  do {
    search.try_random(random, kRound);
  } while (tried < kMaxSituations && search.verdicts().complete &&
           (system.predicted_breaks() & ~search.verdicts().broken()).any());
  return search.verdicts();
}

}  // namespace respawn::warfare
