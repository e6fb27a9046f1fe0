// The checklist that the mission's maintainers go through by playing.
#include "props/properties/warfare/situations.h"

namespace respawn::warfare {
namespace {

Situation any(Kind kind) { return *situations(kind); }

Defects any_rules() { return *rc::gen::arbitrary<bool>() ? kOriginal : kFixed; }

RC_GTEST_PROP(Warfare, FixedBreaksNoInvariant, ()) {
  for (const Kind kind : kKinds.values())
    RC_ASSERT(judge(decide(any(kind), kFixed)).broken().none());
}

TEST(Warfare, AFailingPropertyShrinksItsSituation) {
  EXPECT_EQ(counterexample_to(
                [] { RC_ASSERT(decide(any(Kind::kKill), kOriginal).kill.value().cleanups <= 1); }),
            R"({"kind":"kill","victim":{"player":true},"killer":{}})");
}

RC_GTEST_PROP(Warfare, ACorpseHasNoActionsAndTheNewBodyOneSet, ()) {
  const Situation s = any(Kind::kTimeline);
  const Defects defects = any_rules();
  const std::vector<PlayerState> players = run_timeline(s.world, s.timeline, defects).players;
  for (std::size_t i = 0; i < players.size(); ++i) {
    const PlayerState& state = players[i];
    if (!state.joined_time) continue;
    for (const Body& corpse : state.corpses)
      RC_ASSERT(corpse.actions.empty() && corpse.killed_handlers == 0);
    RC_ASSERT(state.body.actions.size() == (s.timeline.players[i].commander ? 4U : 3U));
    RC_ASSERT(state.body.killed_handlers == 1 && state.body.damage_handlers == 1);
    if (defects == kFixed)
      RC_ASSERT(state.fired_handlers.size() == 1U && state.fired_handlers.begin()->second == 1);
    RC_ASSERT(state.skill_initialisations == (defects == kFixed ? 1 : 2));
    RC_ASSERT(state.skill_applications == std::ssize(state.corpses) + 1);
    RC_ASSERT(state.kill_reports == std::ssize(state.corpses));
    RC_ASSERT(state.leads_retaken == std::ssize(state.corpses));
  }
}

RC_GTEST_PROP(Warfare, AClickPicksTheNearestSpawnWithin500, ()) {
  const Situation s = any(Kind::kMenu);
  const Point click{*rc::gen::inRange(-30, 30) * 50.0, *rc::gen::inRange(-3, 12) * 50.0};
  const MenuDecision menu =
      run_menu(s.world, {.events = {{EventKind::kClick, 0, click}}}, any_rules());
  double least = INFINITY;
  for (const Index spawn : menu.first_list.spawns)
    least = std::min(least, s.world.distance_to(spawn, click));
  if (least < 500) {
    RC_ASSERT(s.world.distance_to(menu.views[1].selected, click) == least);
  } else {
    RC_ASSERT(menu.views[1].selected == menu.views[0].selected);
  }
}

RC_GTEST_PROP(Warfare, TheMenuMarksWhatItListsAndLeavesNoMarker, ()) {
  const Situation s = any(Kind::kMenu);
  const MenuDecision menu = run_menu(s.world, s.menu, any_rules());
  for (const MenuView& view : menu.views) RC_ASSERT(view.markers == view.listed);
  RC_ASSERT(std::ranges::count(menu.views[0].markers, true) == std::ssize(menu.first_list.spawns));
  const Situation timed = any(Kind::kCountdown);
  for (const MenuDecision& ended : {menu, run_countdown(timed.world, timed.menu, kOriginal)})
    RC_ASSERT(std::ranges::count(ended.markers_left, true) == 0);
}

bool may_be_listed(const World& world, Index i) {
  const Parameters& params = world.params;
  const double away = world.distance_to(i, world.death);
  const Object& object = world[i];
  switch (object.type) {
    case Type::kAmbulance:
      return params.mobile > 0 && away <= world.reach() && object.free_seats > 0;
    case Type::kMash:
      return params.mash > 0 && away <= world.reach();
    case Type::kLeader:
      return params.leader > 0 && away <= 50 && !object.own_squad;
    case Type::kTown:
      return world.threeway && world.side == Side::kResistance && world.owns(i);
    case Type::kCamp:
      return params.camps_mode > 0 && world.owns(i) &&
             (params.camps_mode < 3 || world.owns(object.town)) &&
             world.distance_to(params.camps_mode == 1 ? object.town : i, world.death) <=
                 params.camps_range;
    default:
      return object.type != Type::kService && object.type != Type::kUnit;
  }
}

RC_GTEST_PROP(Warfare, EachSourceAppearsOnlyUnderItsRules, ()) {
  const World world = any(Kind::kPlayer).world;
  const std::vector<Index> spawns = player_spawns(world, any_rules()).spawns;
  RC_ASSERT(!spawns.empty() && std::set(spawns.begin(), spawns.end()).size() == spawns.size());
  for (const Index spawn : spawns) RC_ASSERT(may_be_listed(world, spawn));
}

RC_GTEST_PROP(Warfare, AChargeFollowsThePenaltyAndNeverExceedsTheFunds, ()) {
  const Situation s = any(Kind::kPlayer);
  const GearRequest& gear = s.menu.gear;
  const double cost = gear.gear_cost.value_or(0);
  const std::array<double, 6> prices{
      0, 0, cost, std::floor(cost / 2 + 0.5), std::floor(cost / 4 + 0.5), cost};
  const int penalty = s.world.params.penalty;
  const Defects defects = any_rules();
  for (const Index spawn : player_spawns(s.world, defects).spawns) {
    const Outcome outcome = arrive(s.world, spawn, gear, defects);
    const bool free =
        !outcome.custom_gear || (penalty == 5 && s.world[outcome.at].type <= Type::kService);
    RC_ASSERT(outcome.charged == (free ? 0 : prices.at(static_cast<std::size_t>(penalty))));
    RC_ASSERT(outcome.charged <= std::max(gear.funds, 0.0));
    RC_ASSERT(!outcome.custom_gear || (gear.gear_cost && !gear.wants_default && penalty != 1));
  }
}

RC_GTEST_PROP(Warfare, AMashIsDeployedUsedWithinReachAndUndeployed, ()) {
  World world = any(Kind::kTimeline).world;
  world.params.mash = 1;
  const double away = *rc::gen::element(0, 250, 251, 350, 351, 500, 501);
  Timeline timeline{{{"officer", world.side, Role::kOfficer}},
                    {{0, PlayerAction::kJoin},
                     {10, PlayerAction::kDeploy},
                     {100, PlayerAction::kDie, 0, {}, {0, 10 + away}}}};
  const Defects defects = any_rules();
  const PlayerState used = run_timeline(world, timeline, defects).players[0];
  RC_ASSERT(used.tent.has_value());
  RC_ASSERT(std::ranges::count(used.spawns, world.objects.size()) ==
            (away <= world.reach() ? 1 : 0));

  const double undeploy = *rc::gen::element(250, 251);
  timeline.events.push_back({undeploy, PlayerAction::kUndeploy});
  const PlayerState packed = run_timeline(world, timeline, defects).players[0];
  RC_ASSERT(packed.tent.has_value() == (undeploy == 250));
  RC_ASSERT(packed.tent || packed.markers.empty());
}

RC_GTEST_PROP(Warfare, AnAiLeaderReturnsOnTimeEquippedAtAValidPlace, ()) {
  Situation s = any(Kind::kAi);
  s.ai.interrupt.reset();
  s.ai.tiers = AiQuery().tiers;
  const AiDecision ai = respawn_ai(s.world, s.ai, kFixed);
  s.world.apply(s.ai.events);
  RC_ASSERT(ai.returns_after.value_or(0) == s.world.params.delay);
  RC_ASSERT(ai.loadout.value_or(-1) == std::min(s.ai.gear_level, 3));
  RC_ASSERT(!ai.destinations.empty());
  for (const Index place : ai.destinations) RC_ASSERT(s.world[place].alive && s.world.owns(place));
  RC_ASSERT((ai.order_reset || ai.target_cleared) == !s.ai.autonomous);
}

RC_GTEST_PROP(Warfare, TheAiPathsDifferOnlyInInterruptsAndTheUnitCount, ()) {
  Situation s = any(Kind::kAi);
  s.ai.path = AiPath::kSquad;
  const AiDecision squad = respawn_ai(s.world, s.ai, kOriginal);
  s.ai.path = AiPath::kAdvanced;
  s.ai.interrupt.reset();
  const AiDecision advanced = respawn_ai(s.world, s.ai, kOriginal);
  const auto shared = [](const AiDecision& ai) {
    return std::tie(ai.destinations, ai.loadout, ai.stored, ai.order_reset, ai.target_cleared,
                    ai.returns_after);
  };
  const bool same = shared(squad) == shared(advanced);
  RC_ASSERT(same && squad.units_created == 1 && advanced.units_created == 0);
}

RC_GTEST_PROP(Warfare, AKillScoresOnceWhoeverElseHit, ()) {
  Situation s = any(Kind::kKill);
  const Defects defects = any_rules();
  const KillDecision kill = score_kill(s.world.params, s.kill, defects);
  if (kill.credited == Credited::kLastHit) s.kill.killer = s.kill.last_hit;
  s.kill.last_hit.reset();
  const KillDecision single = score_kill(s.world.params, s.kill, defects);
  RC_ASSERT(kill.score == single.score && kill.money == single.money);
  if (defects == kFixed) RC_ASSERT(kill.cleanups == (kill.credited ? 1 : 0));
  RC_ASSERT(kill.credited || (kill.score == 0 && kill.money == 0));
}

}  // namespace
}  // namespace respawn::warfare
