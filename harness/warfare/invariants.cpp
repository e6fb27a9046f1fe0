#include "harness/io/text.h"
#include "harness/warfare/system.h"

namespace respawn::warfare {
namespace {

using Indices = std::vector<Index>;

CheckResult holds_or(bool holds, std::string otherwise) {
  return holds ? CheckResult(kHolds) : Finding{.happened = std::move(otherwise)};
}

/// Whether each of some objects is `fine`; if not, the first that is not has this `flaw`.
CheckResult each(const Decision& d, const Indices& objects, const char* flaw,
                 const std::function<bool(Index)>& fine) {
  const auto flawed = std::ranges::find_if_not(objects, fine);
  if (flawed == objects.end()) return objects.empty() ? kNotExercised : kHolds;
  return holds_or(false, in_quotes(d.world[*flawed].id) + " " + flaw);
}

/// The spawns that a player or an AI leader is offered, or those of one type.
Indices listed(const Decision& d, std::optional<Type> type = {}) {
  Indices spawns = d.ai ? d.ai->candidates.spawns : d.spawns.spawns;
  std::erase_if(spawns, [&](Index i) { return type && d.world[i].type != type; });
  return spawns;
}

/// A joiner who is placed nowhere counts as being at the start.
Indices places_of_late_joiners(const Decision& d) {
  Indices places;
  for (std::size_t i = 0; d.timeline && i < d.timeline->players.size(); ++i) {
    const PlayerState& state = d.timeline->players[i];
    if (state.joined_time >= kEarlyJoin && d.situation.timeline.players[i].side == d.world.side)
      places.push_back(state.joined_at.value_or(d.world.start));
  }
  return places;
}

/// The first finding of `check` about a player who has joined.
CheckResult each_joined(
    const Decision& d, const std::function<CheckResult(const Player&, const PlayerState&)>& check) {
  CheckResult so_far = kNotExercised;
  for (std::size_t i = 0; d.timeline && i < d.timeline->players.size(); ++i) {
    if (!d.timeline->players[i].joined_time) continue;
    so_far = check(d.situation.timeline.players[i], d.timeline->players[i]);
    if (std::holds_alternative<Finding>(so_far)) break;
  }
  return so_far;
}

CheckResult free_spawn_needs_no_funds(const Decision& d) {
  const GearRequest& gear = d.situation.menu.gear;
  if (d.world.params.penalty != 5 || !gear.gear_cost || gear.wants_default) return kNotExercised;
  std::map<Index, bool> keeps_gear;
  Indices free;
  for (const Outcome& outcome : d.outcomes) {
    keeps_gear[outcome.spawn] = outcome.custom_gear;
    const bool gives_default =
        d.world[outcome.spawn].type == Type::kLeader && d.world.params.leader == kOnWithDefaultGear;
    if (d.world.is_base(outcome.at) && !gives_default) free.push_back(outcome.spawn);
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
  return each_joined(d, [&](const Player& player, const PlayerState& state) {
    for (const auto& [object, count] : state.fired_handlers) {
      if (count != 1)
        return holds_or(false, fmt::format("{} has {} Fired handlers", in_quotes(object), count));
    }
    // One is due on his latest body, unless that came in a vehicle, which then has it.
    const auto is_on_its_vehicle = [&](const TimelineEvent& event) {
      return event.action == PlayerAction::kDie &&
             &d.situation.timeline.players[event.player] == &player && event.vehicle &&
             state.fired_handlers.contains(d.world[*event.vehicle].id);
    };
    return holds_or(
        state.fired_handlers.contains(fmt::format("body {}", state.corpses.size() + 1)) ||
            std::ranges::any_of(d.situation.timeline.events, is_on_its_vehicle),
        in_quotes(player.id) + " has no Fired handler");
  });
}

CheckResult leader_gets_a_loadout(const Decision& d) {
  const AiQuery& query = d.situation.ai;
  std::optional<int> due;
  for (int tier = 0; tier <= query.gear_level && tier < std::ssize(query.tiers); ++tier) {
    if (query.tiers[static_cast<std::size_t>(tier)] > 0) due = tier;
  }
  if (!d.ai || !d.ai->returns_after || !due) return kNotExercised;
  return holds_or(d.ai->loadout == due, fmt::format("gear level {} equips {}", query.gear_level,
                                                    d.ai->loadout ? "the wrong tier" : "nothing"));
}

CheckResult one_marker_a_tent(const Decision& d) {
  const std::vector<Player>& players = d.situation.timeline.players;
  return each_joined(d, [&](const Player& viewer, const PlayerState& state) -> CheckResult {
    for (std::size_t owner = 0; owner < players.size(); ++owner) {
      const bool due = d.timeline->players[owner].tent && players[owner].side == viewer.side;
      if (state.markers.contains(owner) == due) continue;
      return holds_or(false,
                      fmt::format("{} sees {} marker for the tent of {}", in_quotes(viewer.id),
                                  due ? "no" : "a", in_quotes(players[owner].id)));
    }
    return kHolds;
  });
}

CheckResult no_spawn_is_enemy_held(const Decision& d) {
  return each(d, listed(d), "is listed, but is another side's",
              [&](Index i) { return d.world.owns(i); });
}

CheckResult spawns_are_alive(const Decision& d) {
  const bool one_is_due = d.situation.kind == Kind::kPlayer || (d.ai && d.ai->returns_after);
  if (one_is_due && (d.ai ? d.ai->destinations : d.spawns.spawns).empty())
    return holds_or(false, "there is no spawn at all");
  Indices places = d.ai ? d.ai->destinations : places_of_late_joiners(d);
  std::ranges::copy_if(listed(d), std::back_inserter(places),
                       [&](Index i) { return d.world[i].type != Type::kTown; });
  // A candidate that is lost in the wait is another invariant's matter.
  return each(d, places, "is a spawn, but is destroyed", [&](Index i) {
    return (d.ai && !d.ai->candidates.has(i) ? d.ai->world_at_end : d.world)[i].alive;
  });
}

/// This states the rule again and scans every hostile, so that it shares no fault with the list.
CheckResult no_hot_camp_is_listed(const Decision& d) {
  const World& world = d.world;
  EnumSet<Side> enemies{world.side == Side::kWest ? Side::kEast : Side::kWest};
  if (world.params.camps_rule == 2) enemies.add(Side::kResistance);
  if (world.threeway) {
    enemies = {Side::kWest, Side::kEast, Side::kResistance};
    enemies.remove(world.side);
  }
  constexpr EnumSet<Type> kScanned{Type::kUnit, Type::kAmbulance, Type::kHq, Type::kLeader};
  std::vector<Point> hostiles;
  for (const Object& object : world.objects) {
    if (kScanned.has(object.type) && object.alive && !object.vehicle && enemies.has(object.side))
      hostiles.push_back(object.position);
  }
  return each(d, listed(d, Type::kCamp), "is listed, but is hot", [&](Index i) {
    const Point camp = world[i].position;
    return world.params.camps_rule == 0 || distance(camp, world.death) >= 50 ||
           std::ranges::none_of(hostiles, [&](Point at) { return distance(at, camp) <= 50; });
  });
}

CheckResult spawn_is_valid_when_used(const Decision& d) {
  if (!d.menu) return kNotExercised;
  const bool dies =
      std::ranges::count(d.situation.menu.events, EventKind::kDie, &MenuEvent::kind) > 0;
  if (!d.menu->outcome) return dies ? kNotExercised : holds_or(false, "the player never respawns");
  return each(d, {d.menu->outcome->spawn}, "is used, but is no spawn any more", [&](Index i) {
    // The fix relies on the last list, so this also looks at the object. A town's state does not
    // count, and a wrecked HQ is another invariant's matter.
    const Object& object = d.menu->world_at_end[i];
    const bool stands = object.alive || object.type == Type::kTown || object.type == Type::kHq;
    return i == d.world.start || (stands && d.menu->valid_at_end.has(i));
  });
}

CheckResult choice_persists(const Decision& d) {
  CheckResult so_far = kNotExercised;
  for (std::size_t i = 1; d.menu && i < d.menu->views.size(); ++i) {
    const MenuView& view = d.menu->views[i];
    const Index before = d.menu->views[i - 1].selected;
    if (d.situation.menu.events[i - 1].kind != EventKind::kReopen || !view.listed[before]) continue;
    if (view.selected != before)
      return holds_or(false, "reopening forgets the choice of " + in_quotes(d.world[before].id));
    so_far = kHolds;
  }
  return so_far;
}

CheckResult destination_is_still_valid(const Decision& d) {
  if (!d.ai) return kNotExercised;
  const World& later = d.ai->world_at_end;
  return each(d, d.ai->destinations, "is a destination, but is lost", [&](Index i) {
    return d.ai->candidates.has(i) ? later[i].alive && (later.owns(i) || !d.world.owns(i))
                                   : later.owns(i);
  });
}

CheckResult players_are_left_alone(const Decision& d) {
  if (!d.ai || d.situation.ai.interrupt != Interrupt::kTakeover) return kNotExercised;
  return holds_or(!d.ai->returns_after, "the player who took over is moved and equipped");
}

CheckResult each_death_counts_once(const Decision& d) {
  if (!d.kill) return kNotExercised;
  const Side side = d.situation.kill.victim.side;
  const bool counts = side == Side::kWest || side == Side::kEast;
  return holds_or(d.kill->statistic.has_value() == counts,
                  counts ? "the death is not counted" : "a neutral's death is counted");
}

/// This states again who counts as the killer, so that it does not rely on the decision's credit.
CheckResult one_cleanup_a_body(const Decision& d) {
  if (!d.kill) return kNotExercised;
  const auto& [victim, killer, last_hit, hit_age, hit_damage] = d.situation.kill;
  const bool hit_counts = last_hit && hit_age < 25 && hit_damage >= 0.05 &&
                          (last_hit->renegade || last_hit->side != victim.side);
  const std::optional<Actor>& actor = !killer && hit_counts ? last_hit : killer;
  const bool due = actor && actor->alive && actor->side != Side::kCivilian;
  return holds_or(d.kill->cleanups == (due ? 1 : 0),
                  "the body is cleaned up " +
                      count_of(static_cast<std::uint64_t>(d.kill->cleanups), "time", "times"));
}

CheckResult assists_are_paid(const Decision& d) {
  if (!d.kill || d.kill->money <= 0) return kNotExercised;
  const KillQuery& query = d.situation.kill;
  const std::optional<Actor>& killer =
      d.kill->credited == Credited::kLastHit ? query.last_hit : query.killer;
  if (!killer || killer->team != Team::kPlayer || killer->crew.empty()) return kNotExercised;
  const auto paid = [&](const Crewmate& mate) {
    if (!mate.alive || !mate.player) return true;
    // Below a price of 2, the bounty may round to nothing.
    const auto assist = d.kill->assists.find(mate.team);
    return assist != d.kill->assists.end() && (assist->second > 0 || query.victim.price < 2);
  };
  return holds_or(std::ranges::all_of(killer->crew, paid), "a crewmate's team gets nothing");
}

CheckResult placement_stays_in_its_ring(const Decision& d) {
  constexpr double kRounding = 1e-6;
  if (!d.placement) return kNotExercised;
  if (!d.placement->ended) return holds_or(false, "the search for dry land does not end");
  const PlacementQuery& query = d.situation.placement;
  const double away = distance(d.placement->position, {query.anchor.x, query.anchor.y, 0});
  const double least = query.ai ? 20 : 10;
  return holds_or(away > least - kRounding && away < least + 10 + kRounding,
                  fmt::format("he stands {:.0f} m from the anchor", away));
}

CheckResult joiner_starts_at_newest_factory(const Decision& d) {
  const Indices factories = d.world.where([&](const Object& object) {
    return is_factory(object.type) && object.alive && object.side == d.world.side;
  });
  if (factories.empty()) return kNotExercised;
  return each(d, places_of_late_joiners(d),
              "is where a joiner starts, but is not the newest factory",
              [&](Index i) { return i == factories.back(); });
}

CheckResult skill_applies_once(const Decision& d) {
  return each_joined(d, [&](const Player& player, const PlayerState& state) {
    const int cap = d.world.params.players_ai_max;
    const int due = player.role == Role::kSoldier ? (3 * cap + 1) / 2 : cap;
    return holds_or(state.ai_cap == due, fmt::format("{} has an AI cap of {}, not {}",
                                                     in_quotes(player.id), state.ai_cap, due));
  });
}

using Lobby = const Parameters&;

constexpr std::string_view kAnAiPath = "an AI respawn path that is started";

// clang-format off
const auto kInvariants = std::to_array<WarfareInvariant>({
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
  {{"ai-stale-candidates", "an AI's spawn is valid when it is used"}, destination_is_still_valid,
   [](Lobby p) { return p.ai_teams > 0 && (p.camps_mode > 0 || p.mobile > 0); }, kAnAiPath},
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

std::span<const WarfareInvariant> invariant_table() { return kInvariants; }

Verdicts judge(const Decision& decision, InvariantSet judged) {
  Verdicts verdicts{std::vector<Verdict>(kInvariants.size())};
  for (std::size_t row = 0; row < kInvariants.size(); ++row) {
    if (!judged[row]) continue;
    Finding* finding = verdicts.rows[row].add(kInvariants[row].check(decision));
    if (finding != nullptr) finding->expected = kInvariants[row].claim;
  }
  return verdicts;
}

}  // namespace respawn::warfare
