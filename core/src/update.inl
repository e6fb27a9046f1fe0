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

/// Adds the vehicles from `row` on that have a cause to the frame's deaths.
HWY_NOINLINE inline void add_deaths(FleetState& fleet, std::size_t row, Ints causes) {
  Lanes<std::int32_t> lane_causes;
  store(lane_causes[0], causes);
  for (std::uint64_t remaining = bits_of(is_positive(causes)); remaining != 0;
       remaining &= remaining - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(remaining));
    const std::size_t vehicle = row + lane;
    fleet.deaths[fleet.death_count++] = {vehicle, static_cast<Causes>(lane_causes[lane])};
    // The search comes after all the rules have run, and need not wait for memory then.
    const float* newest = fleet.ring(vehicle) + fleet.head(vehicle);
    for (std::size_t array = 0; array < kRingArrays; ++array)
      prefetch(newest + array * axis_stride(fleet.tuning.capacity), 2 * kCacheLine);
    // The landing has zeroed the air time. If the World throws, the next frame must find it again.
    if ((lane_causes[lane] & (kLandingPitch | kLandingRoll)) != 0)
      fleet.death_states[group_of(vehicle)].air_time[lane_of(vehicle)] = kInfinity;
  }
}

HWY_INLINE void update_vector(FleetState& fleet, const VehicleState* states, std::size_t row,
                              std::size_t count, float dt) {
  const Ints causes =
      apply_death_rules(fleet, FromStructs(states, count - 1), row, count, splat(dt));
  if (HWY_UNLIKELY(any(is_positive(causes)))) add_deaths(fleet, row, causes);
}

HWY_NOINLINE inline Deaths update(FleetState& fleet, double time,
                                  std::span<const VehicleState> states, const World& world) {
  const auto [elapsed, tick] = fleet.clock.advance(time);
  if (HWY_UNLIKELY(tick)) save_with_live_world(fleet, states, world);

  const float dt = fleet.timer_step(elapsed);
  fleet.death_count = 0;
  std::size_t row = 0;
  for (; row + kLanes <= states.size(); row += kLanes) {
    if (kLanes > 1 && row + kPrefetchDistance + kLanes <= states.size())
      prefetch(&states[row + kPrefetchDistance], kLanes * sizeof(VehicleState));
    update_vector(fleet, &states[row], row, kLanes, dt);
  }
  if (kLanes > 1 && row < states.size())
    update_vector(fleet, &states[row], row, states.size() - row, dt);
  return HWY_LIKELY(fleet.death_count == 0) ? Deaths{} : fleet.respawn_dead(states.data(), world);
}

/// The rare end of update_one(), apart so that the usual one keeps nothing across a call.
HWY_NOINLINE inline Deaths respawn_one(FleetState& fleet, Ints causes, const VehicleState* state,
                                       const World& world) {
  fleet.death_count = 0;
  add_deaths(fleet, 0, causes);
  return fleet.respawn_dead(state, world);
}

/// update() for a fleet of one. Between two ticks its frame needs no loop, no call and no stack.
inline Deaths update_one(FleetState& fleet, double time, std::span<const VehicleState> states,
                         const World& world) {
  if (HWY_UNLIKELY(!fleet.clock.is_between_ticks(time) || states.empty()))
    return update(fleet, time, states, world);
  const float dt = fleet.timer_step(fleet.clock.advance(time).dt);
  const Ints causes = apply_death_rules(fleet, FromStructs(states.data(), 0), 0, 1, splat(dt));
  if (HWY_LIKELY(!any(is_positive(causes)))) return {};
  return respawn_one(fleet, causes, states.data(), world);
}
