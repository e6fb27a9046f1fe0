// The death rules, a vector of vehicles at a time. Each group of rules runs only if a cheap test
// finds that it may kill some vehicle of the vector, which few frames do.

HWY_INLINE Ints cause(Cause which, Mask applies) { return zero_unless(applies, splat_int(which)); }

HWY_INLINE Vec3s right_of(const auto& input) {
  return cross(vec3(input, Frame::kUpX), vec3(input, Frame::kForwardX));
}

HWY_INLINE Ints on_side_cause(const auto& input, Floats side_time, const Tuning& tuning) {
  const Floats speed_squared = dot(vec3(input, Frame::kVelocityX), vec3(input, Frame::kVelocityX));
  const Floats slow_squared = squared(tuning.slow_speed);
  return cause(kOnSide,
               (side_time > splat(tuning.side_time_slow) && speed_squared < slow_squared) ||
                   (side_time > splat(tuning.side_time_fast) && speed_squared >= slow_squared));
}

HWY_INLINE Ints landing_causes(const auto& input, Floats air_time, const ColdDeathLimits& limits,
                               std::size_t lane) {
  const Vec3s normal = vec3(input, Frame::kNormalX);
  const Floats pitch = abs(dot(vec3(input, Frame::kForwardX), normal));
  const Floats roll = abs(dot(right_of(input), normal));
  return zero_unless(input.has(Frame::kOnGround) && air_time > load(limits.landing_air_time[lane]),
                     cause(kLandingPitch, pitch > load(limits.max_landing_pitch[lane])) |
                         cause(kLandingRoll, roll > load(limits.max_landing_roll[lane])));
}

/// The cheap test for the rules in add_event_causes().
HWY_INLINE Mask may_have_event(const auto& input, const FleetState& fleet) {
  // With a floor or a negative close_time, event_damage is -infinity and no vehicle is unharmed.
  const Mask unharmed = input[Frame::kDamage] < splat(fleet.event_damage);
  return unlikely(
             input.has(Frame::kTooClose | Frame::kDestroy | Frame::kReset | Frame::kSwitching)) ||
         unlikely(!unharmed) || unlikely(input[Frame::kUnderwater] > splat(0)) ||
         unlikely(outside_extent(vec3(input, Frame::kPositionX), fleet.tuning));
}

HWY_INLINE Ints add_event_causes(Ints causes, const auto& input, Floats close_time,
                                 Floats max_underwater, const Tuning& tuning) {
  causes = causes | cause(kForced, input.has(Frame::kDestroy) && input.lacks(Frame::kImmune)) |
           cause(kDamage,
                 input[Frame::kDamage] >= splat(1) || input[Frame::kUnderwater] > max_underwater) |
           cause(kProximity, close_time > splat(tuning.close_time)) |
           cause(kOutOfArea, out_of_area(vec3(input, Frame::kPositionX), tuning)) |
           cause(kReset, input.has(Frame::kReset));
  const Mask switching = input.has(Frame::kSwitching);
  if (HWY_LIKELY(!any(switching))) return causes;
  return causes | cause(kSwitch, switching && is_zero(causes) && in_bad_state(input, tuning));
}

/// Advances the timers of the `count` vehicles from `row` on, and returns their causes of death.
HWY_INLINE Ints apply_death_rules(FleetState& fleet, const auto& input, std::size_t row,
                                  std::size_t count, Floats dt) {
  const Tuning& tuning = fleet.tuning;
  HotDeathState& hot = fleet.death_states[group_of(row)];
  // A function, so that the address is worked out only in the rare branches that need it.
  const auto limits = [&]() -> const ColdDeathLimits& { return fleet.death_limits[group_of(row)]; };
  const std::size_t lane = lane_of(row);
  const Mask on_ground = input.has(Frame::kOnGround);
  Ints causes = splat_int(0);

  // On its side, flipped or tilted.
  const Vec3s up = vec3(input, Frame::kUpX), normal = vec3(input, Frame::kNormalX);
  const Floats upright = dot(up, normal);
  const Floats side_time =
      zero_unless(unlikely(squared_distance(up, normal) >= splat(tuning.side_sed)),
                  load(hot.side_time[lane]) + dt);
  if (any(unlikely(upright < load(hot.upright_limit[lane])) ||
          unlikely(side_time > splat(fleet.min_side_time)))) {
    causes = on_side_cause(input, side_time, tuning) |
             cause(kFlipped, upright < splat(tuning.flipped_dot)) |
             cause(kTilted, on_ground && upright < load(limits().min_uprightness[lane]));
  }

  // Sliding sideways, or landing badly.
  const Mask sliding = on_ground && abs(dot(vec3(input, Frame::kVelocityX), right_of(input))) >
                                        load(hot.max_sideways_speed[lane]);
  const Floats air_time = load(hot.air_time[lane]);
  if (any(unlikely(sliding) ||
          unlikely(on_ground && air_time > splat(fleet.min_landing_air_time)))) {
    causes = causes | cause(kSideways, sliding) | landing_causes(input, air_time, limits(), lane);
  }

  // Commands, damage, water, objects nearby and the edge of the area.
  Floats close_time = splat(0);
  if (any(may_have_event(input, fleet))) {
    close_time = zero_unless(input.has(Frame::kTooClose), load(hot.close_time[lane]) + dt);
    causes =
        add_event_causes(causes, input, close_time, load(limits().max_underwater[lane]), tuning);
  }

  // The lanes past `count` belong to vehicles that this frame must leave alone.
  const auto store_timer = [&](float& timer, Floats time) HWY_ATTR {
    store(timer, count == kLanes ? time : select(first_lanes(count), time, load(timer)));
  };
  store_timer(hot.side_time[lane], side_time);
  store_timer(hot.close_time[lane], close_time);
  store_timer(hot.air_time[lane], select(on_ground, splat(0), air_time + dt));
  return count == kLanes ? causes : zero_unless(first_lanes(count), causes);
}

inline void check_deaths(FleetState& fleet, const Frame& frame, float dt) {
  constexpr std::size_t kCachedVehicles = 32768;  // beyond these, the rules wait for memory
  const FromColumns columns = columns_of(frame);
  Causes* causes = fleet.causes[0];
  for (std::size_t row = 0, rows = fleet.vehicles; row < rows; row += kLanes) {
    if (HWY_UNLIKELY(row + kCachedVehicles < rows) && lane_of(row) == 0) {
      const std::size_t ahead = group_of(row + kPrefetchDistance);
      prefetch(&fleet.death_states[ahead], sizeof(HotDeathState));
      prefetch(&fleet.death_limits[ahead], sizeof(ColdDeathLimits));
    }
    store(causes[row], apply_death_rules(fleet, columns.at(row), row, kLanes, splat(dt)));
  }
}
