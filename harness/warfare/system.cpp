#include "harness/warfare/system.h"

#include "harness/engine/search.h"

namespace respawn::warfare {

InvariantSet WarfareSystem::predicted_breaks() const {
  return rows_where(table(), [&](const Row& row) { return defects.has(row.defect); });
}

Invariants WarfareSystem::invariants() {
  static const std::vector<Invariant> all = [] {
    std::vector<Invariant> rows;
    for (const Row& row : table()) rows.push_back({kDefects[row.defect], row.claim, true});
    return rows;
  }();
  return all;
}

Json WarfareSystem::draw(Dice& dice, std::size_t /*drawn_so_far*/) {
  return draw_situation(dice, static_cast<Kind>(dice.below(kKinds.names.size())));
}

std::vector<Verdicts> WarfareSystem::judge(std::span<const Json> situations,
                                           const Judging& judging) const {
  std::vector<Verdicts> outcomes(situations.size(), {std::vector<Verdict>(table().size())});
  for (std::size_t i = 0; i < situations.size(); ++i) {
    try {
      const Situation situation = parse_situation(situations[i]);
      outcomes[i] = warfare::judge(decide(situation, defects), judging.invariants);
      // A known defect's counterexample must be its own doing, which its fix alone mends.
      for (const std::size_t row : rows_in(outcomes[i].broken() & predicted_breaks())) {
        const auto shows = [&](Defects on) {
          return std::holds_alternative<Finding>(table()[row].check(decide(situation, on)));
        };
        Defects others = defects;
        others.remove(table()[row].defect);
        if (!shows({table()[row].defect}) || shows(others)) outcomes[i].rows[row] = {};
      }
    } catch (const InputError&) {
      continue;  // simplified until it is no situation any more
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

Verification verify(const WarfareSystem& system, std::uint64_t seed,
                    const std::function<void(double share_done)>& on_progress) {
  constexpr std::size_t kRound = 10'000;
  constexpr std::size_t kMostSituations = 20 * kRound;
  std::uint64_t tried = 0;
  Search search(system, ~InvariantSet(),
                [&](const Verdicts&) { on_progress(static_cast<double>(++tried) / kRound); });
  Random random(seed);
  do {
    search.try_random(random, kRound);
  } while (tried < kMostSituations && search.verdicts().complete &&
           (system.predicted_breaks() & ~search.verdicts().broken()).any());
  return {search.verdicts(), tried};
}

}  // namespace respawn::warfare
