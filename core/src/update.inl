// A whole frame, straight from the game's structs.

/// Each vector is finished before the next begins, so a World that throws leaves every list whole.
HWY_NOINLINE inline void save_asking(FleetState& fleet, std::span<const VehicleState> states,
                                     const World& world) {
  const SaveTick tick(fleet);
  for (std::size_t row = 0; row < states.size(); row += kLanes) {
    const std::size_t count = std::min(kLanes, states.size() - row);
    Appends appends(fleet);
    tick.decide(FromStructs(&states[row], count - 1), Asked(world), row, first_lanes(count),
                appends);
    appends.finish(row);
  }
}

/// Respawns the vehicles from `row` on that have a cause, and adds them to the frame's deaths.
HWY_NOINLINE inline Deaths respawn_dead(FleetState& fleet, const VehicleState* states,
                                        std::size_t row, Ints causes, const World& world) {
  Lanes<std::int32_t> each;
  store(each[0], causes);
  for (std::uint64_t left = bits_of(is_positive(causes)); left != 0; left &= left - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(left));
    fleet.deaths[fleet.dead++] = {row + lane, static_cast<Causes>(each[lane]),
                                  fleet.respawn(row + lane, states[lane], &world)};
  }
  return {fleet.deaths.data(), fleet.dead};
}

HWY_INLINE void update_vector(FleetState& fleet, const VehicleState* states, std::size_t row,
                              std::size_t count, float dt, const World& world) {
  const Ints causes = judge(fleet, FromStructs(states, count - 1), row, count, all(dt));
  if (HWY_UNLIKELY(any(is_positive(causes)))) respawn_dead(fleet, states, row, causes, world);
}

HWY_NOINLINE inline Deaths update(FleetState& fleet, double time,
                                  std::span<const VehicleState> states, const World& world) {
  const auto [dt, tick] = fleet.clock.advance(time);
  if (HWY_UNLIKELY(tick)) save_asking(fleet, states, world);

  fleet.dead = 0;
  std::size_t row = 0;
  for (; row + kLanes <= states.size(); row += kLanes) {
    if (kLanes > 1 && row + kPrefetchedAhead + kLanes <= states.size())
      prefetch(&states[row + kPrefetchedAhead], kLanes * sizeof(VehicleState));
    update_vector(fleet, &states[row], row, kLanes, dt, world);
  }
  if (kLanes > 1 && row < states.size())
    update_vector(fleet, &states[row], row, states.size() - row, dt, world);
  return {fleet.deaths.data(), fleet.dead};
}

/// One vehicle's frame between two ticks needs no loop, no call and no stack.
inline Deaths update_one(FleetState& fleet, double time, std::span<const VehicleState> states,
                         const World& world) {
  if (HWY_UNLIKELY(!fleet.clock.is_between_ticks(time) || states.empty()))
    return update(fleet, time, states, world);
  const Ints causes =
      judge(fleet, FromStructs(states.data(), 0), 0, 1, all(fleet.clock.advance(time).dt));
  if (HWY_LIKELY(!any(is_positive(causes)))) return {};
  fleet.dead = 0;
  return respawn_dead(fleet, states.data(), 0, causes, world);
}
