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

/// Gives the `count` vehicles from `row` on the full rules, and returns the new end of the deaths.
HWY_NOINLINE inline Fleet::Death* judge(FleetState& fleet, const VehicleState* states,
                                        std::size_t row, std::size_t count, float dt,
                                        Fleet::Death* deaths) {
  const FromStructs input(states + row, count - 1);
  Mortals& group = fleet.mortals[group_of(row)];
  const Timers before = load(group, lane_of(row));
  const Timers after = advanced(before, input, all(dt), fleet.tuning);
  const Mask present = first_lanes(count);
  const Ints causes = only(present, causes_of(input, row, after, fleet));
  store(group, lane_of(row),
        {select(present, after.side, before.side), select(present, after.close, before.close),
         select(present, after.air, before.air)});

  Lanes<std::int32_t> each;
  store(each[0], causes);
  for (std::uint64_t left = bits_of(!is_zero(causes)); left != 0; left &= left - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(left));
    *deaths++ = {row + lane, static_cast<Causes>(each[lane]),
                 fleet.respawn(row + lane, states[row + lane])};
  }
  return deaths;
}

inline Deaths update(FleetState& fleet, double time, std::span<const VehicleState> states,
                     const World& world) {
  const auto [step, tick] = fleet.clock.advance(time);
  const float dt = usable_step(step);
  if (HWY_UNLIKELY(tick)) save_asking(fleet, states, world);

  Fleet::Death* deaths = fleet.deaths.data();
  Mortals* mortals = fleet.mortals.data();
  std::size_t row = 0;
  for (; row + kLanes <= states.size(); row += kLanes) {
    const FromStructs input(&states[row], kLanes - 1);
    Mortals& group = mortals[group_of(row)];
    const Timers after = advanced(load(group, lane_of(row)), input, all(dt), fleet.tuning);
    if (HWY_UNLIKELY(any(is_suspect(input, group, lane_of(row), after, fleet)))) {
      deaths = judge(fleet, states.data(), row, kLanes, dt, deaths);
    } else {
      store(group, lane_of(row), {after.side, all(0), after.air});
    }
  }
  if (row < states.size()) deaths = judge(fleet, states.data(), row, states.size() - row, dt, deaths);
  return {fleet.deaths.data(), deaths};
}
