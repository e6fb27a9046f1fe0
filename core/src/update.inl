// A whole frame, straight from the game's structs.

HWY_INLINE void prefetch_newest(const FleetState& fleet, std::size_t vehicle, std::size_t bytes) {
  const float* newest = fleet.ring(vehicle) + fleet.head(vehicle);
  for (std::size_t array = 0; array < kRingArrays; ++array)
    prefetch(newest + array * axis_stride(fleet.tuning.capacity), bytes);
}

/// Ticks the vehicles from `first` up to `end`. Each vector is finished before the next begins, so
/// a World that throws leaves every list whole.
HWY_NOINLINE inline void tick_range(FleetState& fleet, std::span<const VehicleState> states,
                                    std::size_t first, std::size_t end, const World& world) {
  const SaveTick tick(fleet);
  for (end = std::min(end, states.size()); first < end; first += kLanes - first % kLanes) {
    const std::size_t row = first - first % kLanes, count = std::min(kLanes, end - row);
    for (std::size_t v = first; kLanes > 1 && v < row + count; ++v) prefetch_newest(fleet, v, 1);
    EntryWriter writer(fleet);
    tick.decide(FromStructs(&states[row], count - 1), LiveWorld(world), row,
                and_not(first_lanes(count), first_lanes(first - row)), writer);
    writer.finish(row);
  }
}

/// Ticks each vehicle whose moment has come since the last frame, once at most.
HWY_NOINLINE inline void tick_due(FleetState& fleet, std::span<const VehicleState> states,
                                  FrameClock::Step step, const World& world) {
  const std::size_t all = fleet.vehicles, ticked = fleet.ticked;
  const std::size_t due = fleet.spreads_ticks ? fleet.clock.parts_begun(states.size()) : all;
  fleet.ticked = step.tick ? due : std::max(ticked, due);
  tick_range(fleet, states, step.tick ? 0 : ticked, due, world);
  // A new interval may leave some behind in the last one, or all in one that had no frame.
  const std::size_t first_late = step.skipped ? due : std::max(ticked, due);
  if (step.tick && !step.restart && due < all) tick_range(fleet, states, first_late, all, world);
}

/// Adds the vehicles from `row` on that have a cause to the frame's deaths.
HWY_NOINLINE inline void add_deaths(FleetState& fleet, std::size_t row, Ints causes) {
  Lanes<std::int32_t> lane_causes;
  store(lane_causes[0], causes);
  for_each_bit(bits_of(is_positive(causes)), [&](std::size_t lane) HWY_ATTR {
    const std::size_t vehicle = row + lane;
    fleet.deaths[fleet.death_count++] = {vehicle, static_cast<Causes>(lane_causes[lane])};
    // The search comes after all the rules have run, and need not wait for memory then.
    prefetch_newest(fleet, vehicle, 2 * kCacheLine);
    // The landing has zeroed the air time. If the World throws, the next frame must find it again.
    if ((lane_causes[lane] & (kLandingPitch | kLandingRoll)) != 0)
      fleet.death_states[group_of(vehicle)].air_time[lane_of(vehicle)] = kInfinity;
  });
}

HWY_INLINE void update_vector(FleetState& fleet, const VehicleState* states, std::size_t row,
                              std::size_t count, float dt) {
  const Ints causes =
      apply_death_rules(fleet, FromStructs(states, count - 1), row, count, splat(dt));
  if (HWY_UNLIKELY(any(is_positive(causes)))) add_deaths(fleet, row, causes);
}

HWY_NOINLINE inline Deaths update(FleetState& fleet, double time,
                                  std::span<const VehicleState> states, const World& world) {
  const FrameClock::Step step = fleet.clock.advance(time);
  if (HWY_UNLIKELY(step.tick || fleet.ticked < fleet.vehicles))
    tick_due(fleet, states, step, world);

  const float dt = fleet.timer_step(step.dt);
  fleet.death_count = 0;
  if (kLanes > 1 && states.size() > kPrefetchDistance)
    prefetch(states.data(), kPrefetchDistance * sizeof(VehicleState));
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
