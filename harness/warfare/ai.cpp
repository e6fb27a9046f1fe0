#include "harness/warfare/rules.h"

namespace respawn::warfare {
namespace {

bool is_called_off(const World& world, const AiQuery& query, Defects defects) {
  if (!query.interrupt) return false;
  if (query.interrupt == Interrupt::kTakeover && !defects.has(Defect::kSquadIgnoresTakeover))
    return true;
  // The advanced path looks as each second begins, so it misses the last one.
  return query.path == AiPath::kAdvanced && query.interrupt_at <= world.params.delay - 1;
}

void equip(const AiQuery& query, Defects defects, AiDecision& decision) {
  const auto level = static_cast<std::size_t>(query.gear_level);
  if (defects.has(Defect::kAiLoadoutTier)) {
    if (level >= query.tiers.size()) return;
    decision.invalid_pick = query.tiers[level] == 0;
    if (!decision.invalid_pick) decision.loadout = query.gear_level;
    return;
  }
  for (std::size_t tier = 0; tier <= level && tier < query.tiers.size(); ++tier) {
    if (query.tiers[tier] > 0) decision.loadout = static_cast<int>(tier);
  }
}

Index fallback(const World& world, const Stored& stored, Defects defects) {
  if (stored.object && (world.owns(*stored.object) || defects.has(Defect::kAiStaleCandidates))) {
    return *stored.object;
  }
  const bool takes_wrecks = defects.has(Defect::kDeadHqSpawn);
  const std::vector<Index> structures = world.where([&](const Object& object) {
    return is_structure(object.type) && object.side == world.side && (object.alive || takes_wrecks);
  });
  return world.nearest(structures, world[world.hq].position)
      .value_or(world[world.hq].alive || takes_wrecks ? world.hq : world.start);
}

}  // namespace

AiDecision respawn_ai(const World& world, const AiQuery& query, Defects defects) {
  AiDecision decision{.stored = query.stored};
  if (query.path == AiPath::kSquad) {
    decision.units_created = 1;
    decision.keeps_watching = query.interrupt != Interrupt::kTakeover;
  }
  if (!query.stored.force) decision.candidates = ai_candidates(world, defects);
  if (is_called_off(world, query, defects)) return decision;

  decision.returns_after = world.params.delay;
  decision.world_at_end = world;
  World& later = decision.world_at_end;
  later.apply(query.events);
  equip(query, defects, decision);
  if (query.stored.force || (query.stored.object && !later[*query.stored.object].alive))
    decision.stored = {};

  decision.destinations = decision.candidates.spawns;
  if (!defects.has(Defect::kAiStaleCandidates)) {
    const SpawnList still = ai_candidates(later, defects);
    std::erase_if(decision.destinations, [&](Index i) { return !still.has(i); });
  }
  if (decision.destinations.empty())
    decision.destinations = {fallback(later, decision.stored, defects)};

  decision.target_cleared = !query.autonomous && query.order == Order::kTowns;
  decision.order_reset = !query.autonomous && query.order != Order::kTowns;
  return decision;
}

}  // namespace respawn::warfare
