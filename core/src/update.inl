// A whole frame, straight from the game's structs.

/// Each vector is finished before the next begins, so a World that throws leaves every list whole.
HWY_NOINLINE inline void save_with_live_world(FleetState& fleet,
                                              std::span<const VehicleState> states,
                                              const World& world) {
  const SaveTick tick(fleet);
  for (std::size_t row = 0; row < states.size(); row += kLanes) {
    const std::size_t count = std::min(kLanes, states.size() - row);
    EntryWriter writer(fleet);
    tick.decide(FromStructs(&states[row], count - 1), LiveWorld(world), row, first_lanes(count),
                writer);
    writer.finish(row);
  }
}

/// Respawns the vehicles from `row` on that have a cause, and adds them to the frame's deaths.
HWY_NOINLINE inline Deaths respawn_dead(FleetState& fleet, const VehicleState* states,
                                        std::size_t row, Ints causes, const World& world) {
  Lanes<std::int32_t> lane_causes;
  store(lane_causes[0], causes);
  for (std::uint64_t remaining = bits_of(is_positive(causes)); remaining != 0;
       remaining &= remaining - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(remaining));
    fleet.deaths[fleet.death_count++] = {row + lane, static_cast<Causes>(lane_causes[lane]),
                                         fleet.respawn(row + lane, states[lane], &world)};
  }
  return {fleet.deaths.data(), fleet.death_count};
}

HWY_INLINE void update_vector(FleetState& fleet, const VehicleState* states, std::size_t row,
                              std::size_t count, float dt, const World& world) {
  const Ints causes =
      apply_death_rules(fleet, FromStructs(states, count - 1), row, count, splat(dt));
  if (HWY_UNLIKELY(any(is_positive(causes)))) respawn_dead(fleet, states, row, causes, world);
}

HWY_NOINLINE inline Deaths update(FleetState& fleet, double time,
                                  std::span<const VehicleState> states, const World& world) {
  const auto [dt, tick] = fleet.clock.advance(time);
  if (HWY_UNLIKELY(tick)) save_with_live_world(fleet, states, world);

  fleet.death_count = 0;
  std::size_t row = 0;
  for (; row + kLanes <= states.size(); row += kLanes) {
    if (kLanes > 1 && row + kPrefetchDistance + kLanes <= states.size())
      prefetch(&states[row + kPrefetchDistance], kLanes * sizeof(VehicleState));
    update_vector(fleet, &states[row], row, kLanes, dt, world);
  }
  if (kLanes > 1 && row < states.size())
    update_vector(fleet, &states[row], row, states.size() - row, dt, world);
  return {fleet.deaths.data(), fleet.death_count};
}

/// update() for a fleet of one. Between two ticks its frame needs no loop, no call and no stack.
inline Deaths update_one(FleetState& fleet, double time, std::span<const VehicleState> states,
                         const World& world) {
  if (HWY_UNLIKELY(!fleet.clock.is_between_ticks(time) || states.empty()))
    return update(fleet, time, states, world);
  const Ints causes = apply_death_rules(fleet, FromStructs(states.data(), 0), 0, 1,
                                        splat(fleet.clock.advance(time).dt));
  if (HWY_LIKELY(!any(is_positive(causes)))) return {};
  fleet.death_count = 0;
  return respawn_dead(fleet, states.data(), 0, causes, world);
}
