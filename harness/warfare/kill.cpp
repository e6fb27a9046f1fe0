#include "harness/warfare/rules.h"

namespace respawn::warfare {
namespace {

constexpr double kTeamkillFine = 1000;

bool is_building(VictimClass kind) {
  return kind == VictimClass::kBuilding || kind == VictimClass::kBaseStructure;
}

// The mission computes in 32-bit floats, left to right, and its roundings depend on that.
float worth(VictimClass kind, float price) {
  constexpr std::array kFactors{0.7f, 0.7f, 0.55f, 0.55f, 0.5f, 0.45f, 0.4f, 0.4f, 0.4f, 0.35f};
  return price * kFactors[static_cast<std::size_t>(kind)];
}

float score_for(VictimClass kind, float price) {
  const float hundredths = worth(kind, price) / 100;
  if (kind == VictimClass::kMan) return std::ceil(hundredths);
  return std::round(is_building(kind) ? hundredths * 3 : hundredths);
}

float bounty_for(const Victim& victim, float price, const Actor& killer) {
  const float base =
      victim.kind == VictimClass::kBaseStructure ? 2000 : std::round(worth(victim.kind, price));
  if (!killer.player || !victim.player) return base;
  const float s = victim.score;
  return base + (s <= 0 ? 180 : std::round(100 + 14 * s * std::pow(7 * s, -0.1f)));
}

bool last_hit_counts(const KillQuery& query) {
  return query.last_hit && query.hit_damage >= 0.05 && query.hit_age < 25 &&
         query.last_hit->alive &&
         (query.last_hit->renegade || query.last_hit->side != query.victim.side);
}

std::optional<Statistic> statistic_of(const Victim& victim) {
  if (victim.side != Side::kWest && victim.side != Side::kEast) return std::nullopt;
  return victim.kind == VictimClass::kMan ? Statistic::kCasualties : Statistic::kVehiclesLost;
}

const char* pay(const Parameters& params, const Victim& victim, const Actor& killer,
                Defects defects, KillDecision& decision) {
  if (!victim.price) return "the victim has no price";
  if (killer.team == Team::kNone) return "the killer is in no team";
  if (killer.side == victim.side) {
    if (killer.team == Team::kPlayer && !is_building(victim.kind)) decision.money = -kTeamkillFine;
    return "a teamkill";
  }
  if (killer.team == Team::kAi) {
    if (params.ai_teams > 0) decision.money = std::floor(*victim.price);
    return "an AI-led team killed an enemy";
  }
  decision.score = score_for(victim.kind, *victim.price);
  if (params.bounty == 0) return "a player-led team killed an enemy, with bounties off";
  decision.money = bounty_for(victim, *victim.price, killer);
  for (const Crewmate& mate : killer.crew) {
    if (mate.alive && mate.player && !defects.has(Defect::kAssistNeverPaid)) {
      decision.assists[mate.team] = std::round(worth(victim.kind, *victim.price)) / 2;
    }
  }
  return "a player-led team killed an enemy";
}

}  // namespace

KillDecision score_kill(const Parameters& params, const KillQuery& query, Defects defects) {
  KillDecision decision{.why = "there is no living killer who is not a civilian"};
  if (!defects.has(Defect::kUncountedDeath)) decision.statistic = statistic_of(query.victim);

  const bool takes_over = !query.killer && last_hit_counts(query);
  const std::optional<Actor>& killer = takes_over ? query.last_hit : query.killer;
  if (!killer || !killer->alive || killer->side == Side::kCivilian) return decision;

  decision.credited = takes_over ? Credited::kLastHit : Credited::kKiller;
  decision.cleanups = query.victim.player && defects.has(Defect::kDoubleCleanup) ? 2 : 1;
  decision.statistic = statistic_of(query.victim);
  decision.why = pay(params, query.victim, *killer, defects, decision);
  return decision;
}

}  // namespace respawn::warfare
