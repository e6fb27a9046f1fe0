// A whole frame, straight from the game's structs.

/// Each vector is finished before the next begins, so a World that throws leaves every list whole.
HWY_NOINLINE inline void save_asking(FleetState& fleet, std::span<const VehicleState> states,
                                     const World& world) {
  const SaveTick tick(fleet);
  for (std::size_t row = 0; row < states.size(); row += kLanes) {
    const std::size_t count = std::min(kLanes, states.size() - row);
    PendingTick pending;
    tick.decide(FromStructs(&states[row], count - 1), Asked(world), row, first_lanes(count),
                pending);
    write_rings(fleet, row - row % kBatch, pending);
  }
}

/// Respawns the vehicles from `row` on that have a cause, and adds them to the frame's deaths.
HWY_NOINLINE inline void respawn_dead(FleetState& fleet, const VehicleState* states,
                                      std::size_t row, Ints causes) {
  Lanes<std::int32_t> each;
  store(each[0], causes);
  for (std::uint64_t left = bits_of(is_positive(causes)); left != 0; left &= left - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(left));
    fleet.deaths[fleet.dead++] = {row + lane, static_cast<Causes>(each[lane]),
                                  fleet.respawn(row + lane, states[lane])};
  }
}

/// The death rules for the `count` vehicles from `row` on.
HWY_INLINE void judge(FleetState& fleet, const VehicleState* states, std::size_t row,
                      std::size_t count, float dt) {
  const FromStructs input(states, count - 1);
  Mortals& group = fleet.mortals[group_of(row)];
  const std::size_t lane = lane_of(row);
  const auto present = [&](Floats now, Floats before) HWY_ATTR {
    return count == kLanes ? now : select(first_lanes(count), now, before);
  };
  const Timers before = load(group, lane);
  const Timers after = advanced(before, input, all(dt), fleet.tuning);
  const Mask suspect = is_suspect(input, group, lane, after, fleet);
  if (HWY_LIKELY(!any(count == kLanes ? suspect : suspect && first_lanes(count)))) {
    store(group, lane, {present(after.side, before.side), present(all(0), before.close), present(after.air, before.air)});
    return;
  }
  const Ints causes = only(first_lanes(count), causes_of(input, row, after, fleet));
  store(group, lane, {present(after.side, before.side), present(after.close, before.close), present(after.air, before.air)});
  if (any(is_positive(causes))) respawn_dead(fleet, states, row, causes);
}

inline Deaths update(FleetState& fleet, double time, std::span<const VehicleState> states,
                     const World& world) {
  const auto [step, tick] = fleet.clock.advance(time);
  const float dt = usable_step(step);
  if (HWY_UNLIKELY(tick)) save_asking(fleet, states, world);

  fleet.dead = 0;
  std::size_t row = 0;
  for (; row + kLanes <= states.size(); row += kLanes) {
    if (row + 64 + kLanes <= states.size()) {
      for (std::size_t at = 0; at < kLanes * sizeof(VehicleState); at += kCacheLine)
        hwy::Prefetch(reinterpret_cast<const char*>(&states[row + 64]) + at);
    }
    judge(fleet, &states[row], row, kLanes, dt);
  }
  if (row < states.size()) judge(fleet, &states[row], row, states.size() - row, dt);
  return {fleet.deaths.data(), fleet.dead};
}
