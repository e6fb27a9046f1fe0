#include "harness/warfare/invariants.h"

#include <numeric>

#include "harness/io/text.h"

namespace respawn::warfare {
namespace {

using Indices = std::vector<Index>;

CheckResult ruling(bool holds, std::string otherwise) {
  return holds ? CheckResult(kHolds) : Finding{.happened = std::move(otherwise)};
}

/// Whether each of some objects is `fine`; if not, the first that is not has this `flaw`.
CheckResult each(const Decision& d, const Indices& objects, const char* flaw,
                 const std::function<bool(Index)>& fine) {
  const auto flawed = std::ranges::find_if_not(objects, fine);
  if (flawed == objects.end()) return objects.empty() ? kNotExercised : kHolds;
  return ruling(false, in_quotes(d.world[*flawed].id) + " " + flaw);
}

/// The spawns that a player or an AI leader is offered, or those of one type.
Indices listed(const Decision& d, std::optional<Type> type = {}) {
  Indices spawns = d.ai ? d.ai->candidates.spawns : d.spawns.spawns;
  std::erase_if(spawns, [&](Index i) { return type && d.world[i].type != type; });
  return spawns;
}

Indices places_of_late_joiners(const Decision& d) {
  Indices places;
  if (!d.timeline) return places;
  for (const PlayerState& state : d.timeline->players) {
    if (state.joined_at && state.joined_time >= kEarlyJoin) places.push_back(*state.joined_at);
  }
  return places;
}

CheckResult free_spawn_needs_no_funds(const Decision& d) {
  std::map<Index, bool> keeps_gear;
  Indices free;
  for (std::size_t i = 0; i < d.outcomes.size() && d.world.params.penalty == 5; ++i) {
    const Outcome& outcome = d.outcomes[i];
    keeps_gear[outcome.spawn] = outcome.custom_gear;
    if (d.world.is_base(outcome.at) && d.with_no_limit_to_funds[i].custom_gear)
      free.push_back(outcome.spawn);
  }
  return each(d, free, "is free, but takes the gear for want of funds",
              [&](Index i) { return keeps_gear[i]; });
}

CheckResult town_holds_a_camp(const Decision& d) {
  std::vector<bool> has_camp(d.world.objects.size());
  for (const Index camp : d.world.all_of(Type::kCamp)) has_camp[d.world[camp].town] = true;
  return each(d, listed(d, Type::kTown), "is listed, but has no camp",
              [&](Index town) -> bool { return has_camp[town]; });
}

CheckResult ambulance_can_be_boarded(const Decision& d) {
  std::vector<bool> boards(d.world.objects.size());
  for (const Outcome& outcome : d.outcomes) boards[outcome.spawn] = outcome.in_cargo;
  return each(d, d.ai ? Indices() : listed(d, Type::kAmbulance),
              "is listed, but the player lands outside it",
              [&](Index i) -> bool { return boards[i]; });
}

CheckResult one_fired_handler(const Decision& d) {
  if (!d.timeline) return kNotExercised;
  for (const PlayerState& state : d.timeline->players) {
    for (const auto& [object, count] : state.fired_handlers) {
      if (count > 1)
        return ruling(false, fmt::format("{} has {} Fired handlers", in_quotes(object), count));
    }
  }
  return kHolds;
}

CheckResult leader_gets_a_loadout(const Decision& d) {
  const AiQuery& query = d.situation.ai;
  const auto tiers = std::min(std::ssize(query.tiers), std::ptrdiff_t{query.gear_level} + 1);
  if (!d.ai || !d.ai->returns_after ||
      std::reduce(query.tiers.begin(), query.tiers.begin() + tiers) == 0)
    return kNotExercised;
  return ruling(d.ai->loadout.has_value(),
                fmt::format("gear level {} equips nothing", query.gear_level));
}

CheckResult one_marker_a_tent(const Decision& d) {
  if (!d.timeline) return kNotExercised;
  const std::vector<Player>& players = d.situation.timeline.players;
  for (std::size_t viewer = 0; viewer < players.size(); ++viewer) {
    const PlayerState& state = d.timeline->players[viewer];
    for (std::size_t owner = 0; owner < players.size() && state.joined_time; ++owner) {
      const bool due =
          d.timeline->players[owner].tent && players[owner].side == players[viewer].side;
      if (state.markers.contains(owner) == due) continue;
      return ruling(
          false, fmt::format("{} sees {} marker for the tent of {}", in_quotes(players[viewer].id),
                             due ? "no" : "a", in_quotes(players[owner].id)));
    }
  }
  return kHolds;
}

CheckResult no_spawn_is_enemy_held(const Decision& d) {
  return each(d, listed(d), "is listed, but is another side's",
              [&](Index i) { return d.world.owns(i); });
}

CheckResult spawns_are_alive(const Decision& d) {
  Indices places = d.ai ? d.ai->destinations : places_of_late_joiners(d);
  std::ranges::copy_if(listed(d), std::back_inserter(places),
                       [&](Index i) { return d.world[i].type != Type::kTown; });
  // A candidate that is lost in the wait is another invariant's matter.
  return each(d, places, "is a spawn, but is destroyed", [&](Index i) {
    return (d.ai && !d.ai->candidates.has(i) ? d.ai->world_at_end : d.world)[i].alive;
  });
}

CheckResult no_hot_camp_is_listed(const Decision& d) {
  const Indices camps = listed(d, Type::kCamp);
  if (camps.empty()) return kNotExercised;
  const Threats threats(d.world);
  return each(d, camps, "is listed, but is hot", [&](Index i) {
    const Point camp = d.world[i].position;
    return d.world.params.camps_rule == 0 || distance(camp, d.world.death) >= kHotRadius ||
           !threats.are_within(kHotRadius, camp);
  });
}

CheckResult spawn_is_valid_when_used(const Decision& d) {
  if (!d.menu || !d.menu->outcome) return kNotExercised;
  return each(d, {d.menu->outcome->spawn}, "is used, but is no spawn any more",
              [&](Index i) { return i == d.world.start || d.menu->valid_at_end.has(i); });
}

CheckResult choice_persists(const Decision& d) {
  CheckResult so_far = kNotExercised;
  for (std::size_t i = 1; d.menu && i < d.menu->views.size(); ++i) {
    const MenuView& view = d.menu->views[i];
    const Index before = d.menu->views[i - 1].selected;
    if (d.situation.menu.events[i - 1].kind != EventKind::kReopen || !view.listed[before]) continue;
    if (view.selected != before)
      return ruling(false, "reopening forgets the choice of " + in_quotes(d.world[before].id));
    so_far = kHolds;
  }
  return so_far;
}

CheckResult destination_is_valid_when_used(const Decision& d) {
  if (!d.ai) return kNotExercised;
  const World& later = d.ai->world_at_end;
  return each(d, d.ai->destinations, "is a destination, but is lost", [&](Index i) {
    return d.ai->candidates.has(i) ? later[i].alive && (later.owns(i) || !d.world.owns(i))
                                   : later.owns(i);
  });
}

CheckResult players_are_left_alone(const Decision& d) {
  if (!d.ai || d.situation.ai.interrupt != Interrupt::kTakeover) return kNotExercised;
  return ruling(!d.ai->returns_after, "the player who took over is moved and equipped");
}

CheckResult each_death_counts_once(const Decision& d) {
  if (!d.kill) return kNotExercised;
  const Side side = d.situation.kill.victim.side;
  const bool counts = side == Side::kWest || side == Side::kEast;
  return ruling(d.kill->statistic.has_value() == counts,
                counts ? "the death is not counted" : "a neutral's death is counted");
}

CheckResult one_cleanup_a_body(const Decision& d) {
  if (!d.kill) return kNotExercised;
  return ruling(d.kill->cleanups <= 1,
                fmt::format("the body is cleaned up {} times", d.kill->cleanups));
}

CheckResult assists_are_paid(const Decision& d) {
  if (!d.kill || d.kill->money <= 0) return kNotExercised;
  const KillQuery& query = d.situation.kill;
  const std::optional<Actor>& killer =
      d.kill->credited == Credited::kLastHit ? query.last_hit : query.killer;
  if (!killer || killer->team != Team::kPlayer || killer->crew.empty()) return kNotExercised;
  const auto paid = [&](const Crewmate& mate) {
    return !mate.alive || !mate.player || d.kill->assists.contains(mate.team);
  };
  return ruling(std::ranges::all_of(killer->crew, paid), "a crewmate's team gets nothing");
}

CheckResult placement_stays_in_its_ring(const Decision& d) {
  constexpr double kRounding = 1e-6;
  if (!d.placement) return kNotExercised;
  if (!d.placement->ended) return ruling(false, "the search for dry land does not end");
  const double beyond = d.placement->from_anchor - d.situation.placement.inner_radius();
  return ruling(beyond > -kRounding && beyond < kRingWidth + kRounding,
                fmt::format("he stands {:.0f} m from the anchor", d.placement->from_anchor));
}

CheckResult joiner_starts_at_newest_factory(const Decision& d) {
  for (Index newest = d.world.objects.size(); newest-- > 0;) {
    if (!is_factory(d.world[newest].type) || !d.world[newest].alive || !d.world.owns(newest))
      continue;
    return each(d, places_of_late_joiners(d),
                "is where a joiner starts, but is not the newest factory",
                [&](Index i) { return i == newest; });
  }
  return kNotExercised;
}

CheckResult skill_applies_once(const Decision& d) {
  CheckResult so_far = kNotExercised;
  for (std::size_t i = 0; d.timeline && i < d.timeline->players.size(); ++i) {
    const Player& player = d.situation.timeline.players[i];
    const PlayerState& state = d.timeline->players[i];
    if (!state.joined_time) continue;
    const int cap = d.world.params.players_ai_max;
    const int due = player.role == Role::kSoldier ? (3 * cap + 1) / 2 : cap;
    if (state.ai_cap != due)
      return ruling(false, fmt::format("{} has an AI cap of {}, not {}", in_quotes(player.id),
                                       state.ai_cap, due));
    so_far = kHolds;
  }
  return so_far;
}

using Lobby = const Parameters&;

constexpr std::string_view kAnAiPath = "an AI respawn path that is started";

// clang-format off
const auto kInvariantTable = std::to_array<Row>({
  {{"mode5-gear-loss", "a free spawn needs no funds"}, free_spawn_needs_no_funds,
   [](Lobby p) { return p.penalty == 5; }},
  {{"zero-camp-town", "a town spawn holds a camp"}, town_holds_a_camp,
   [](Lobby) { return true; }, kThreeway},
  {{"ambulance-preview-mismatch", "a listed ambulance can be boarded"}, ambulance_can_be_boarded,
   [](Lobby p) { return p.mobile > 0; }},
  {{"stacked-fired-handlers", "one Fired handler an object"}, one_fired_handler},
  {{"ai-loadout-tier", "an AI leader always gets a loadout"}, leader_gets_a_loadout,
   [](Lobby p) { return p.ai_teams > 0; }, kAnAiPath},
  {{"orphaned-mash-marker", "a side sees one marker a living tent"}, one_marker_a_tent,
   [](Lobby p) { return p.mash > 0; }, "a class with the officer role"},
  {{"enemy-ambulance", "no spawn is enemy-held"}, no_spawn_is_enemy_held,
   [](Lobby p) { return p.mobile > 0; }},
  {{"dead-hq-spawn", "spawns are alive"}, spawns_are_alive},
  {{"classic-hot-camp", "no hot camp is listed"}, no_hot_camp_is_listed,
   [](Lobby p) { return p.camps_mode == 1 && p.camps_rule > 0; }},
  {{"stale-selection", "a spawn is valid when it is used"}, spawn_is_valid_when_used},
  {{"reopen-resets-selection", "a valid choice persists"}, choice_persists},
  {{"ai-stale-candidates", "an AI's spawn is valid when it is used"},
   destination_is_valid_when_used, [](Lobby p) { return p.ai_teams > 0 && (p.camps_mode > 0 || p.mobile > 0); }, kAnAiPath},
  {{"squad-ignores-takeover", "AI logic leaves players alone"}, players_are_left_alone,
   [](Lobby p) { return p.ai_teams > 0; }, kAnAiPath},
  {{"uncounted-death", "each death counts once"}, each_death_counts_once},
  {{"double-cleanup", "one cleanup a body"}, one_cleanup_a_body},
  {{"assist-never-paid", "assists are paid"}, assists_are_paid,
   [](Lobby p) { return p.bounty > 0; }},
  {{"water-retry-drift", "placement stays in its ring, and ends"}, placement_stays_in_its_ring},
  {{"join-skips-factories", "a joiner starts at the newest factory"},
   joiner_starts_at_newest_factory},
  {{"double-skill-init", "a skill applies once"}, skill_applies_once,
   [](Lobby p) { return p.players_ai_max > 0; }},
});
// clang-format on

}  // namespace

std::span<const Row> table() { return kInvariantTable; }

Verdicts judge(const Decision& decision, InvariantSet judged) {
  Verdicts verdicts{std::vector<Verdict>(kInvariantTable.size())};
  for (std::size_t row = 0; row < kInvariantTable.size(); ++row) {
    Finding* finding =
        judged[row] ? verdicts.rows[row].add(kInvariantTable[row].check(decision)) : nullptr;
    if (finding != nullptr) finding->expected = kInvariantTable[row].claim;
  }
  return verdicts;
}

}  // namespace respawn::warfare
