// The death rules, a vector of vehicles at a time. Each group of rules stands behind one cheap test
// that clears the whole vector, as it does in nearly every frame.

HWY_INLINE Ints cause(Cause which, Mask applies) { return only(applies, all_int(which)); }

HWY_INLINE Vec3s right_of(const auto& input) {
  return cross(vec3(input, Frame::kUpX), vec3(input, Frame::kForwardX));
}

HWY_INLINE Ints too_long_on_side(const auto& input, Floats side_time, const Tuning& tuning) {
  const Floats speed = dot(vec3(input, Frame::kVelocityX), vec3(input, Frame::kVelocityX));
  const Floats slow = squared(tuning.slow_speed);
  return cause(kOnSide, (side_time > all(tuning.side_time_slow) && speed < slow) ||
                            (side_time > all(tuning.side_time_fast) && speed >= slow));
}

HWY_INLINE Ints bad_landing(const auto& input, Floats air_time, const RareLimits& limits,
                            std::size_t lane) {
  const Vec3s normal = vec3(input, Frame::kNormalX);
  const Floats pitch = abs(dot(vec3(input, Frame::kForwardX), normal));
  const Floats roll = abs(dot(right_of(input), normal));
  return only(input.has(Frame::kOnGround) && air_time > load(limits.landing_air_time[lane]),
              cause(kLandingPitch, pitch > load(limits.max_landing_pitch[lane])) |
                  cause(kLandingRoll, roll > load(limits.max_landing_roll[lane])));
}

HWY_INLINE Mask may_have_event(const auto& input, const FleetState& fleet) {
  const Mask unharmed = input[Frame::kDamage] < all(fleet.safe_damage);
  return rarely(
             input.has(Frame::kTooClose | Frame::kDestroy | Frame::kReset | Frame::kSwitching)) ||
         rarely(!unharmed) || rarely(input[Frame::kUnderwater] > all(0)) ||
         rarely(past_the_border(vec3(input, Frame::kPositionX), fleet.tuning));
}

HWY_INLINE Ints with_events(Ints causes, const auto& input, Floats close_time,
                            Floats max_underwater, const Tuning& tuning) {
  causes = causes | cause(kForced, input.has(Frame::kDestroy) && input.lacks(Frame::kImmune)) |
           cause(kDamage,
                 input[Frame::kDamage] >= all(1) || input[Frame::kUnderwater] > max_underwater) |
           cause(kProximity, close_time > all(tuning.close_time)) |
           cause(kOutOfArea, out_of_area(vec3(input, Frame::kPositionX), tuning)) |
           cause(kReset, input.has(Frame::kReset));
  const Mask switching = input.has(Frame::kSwitching);
  if (HWY_LIKELY(!any(switching))) return causes;
  return causes | cause(kSwitch, switching && is_zero(causes) && in_bad_state(input, tuning));
}

/// Advances the timers of the `count` vehicles from `row` on, and returns their causes of death.
HWY_INLINE Ints judge(FleetState& fleet, const auto& input, std::size_t row, std::size_t count,
                      Floats dt) {
  const Tuning& tuning = fleet.tuning;
  Mortals& group = fleet.mortals[group_of(row)];
  const auto limits = [&]() -> const RareLimits& { return fleet.limits[group_of(row)]; };
  const std::size_t lane = lane_of(row);
  const Mask on_ground = input.has(Frame::kOnGround);
  Ints causes = all_int(0);

  const Vec3s up = vec3(input, Frame::kUpX), normal = vec3(input, Frame::kNormalX);
  const Floats upright = dot(up, normal);
  const Floats side_time =
      only(rarely(sed(up, normal) >= all(tuning.side_sed)), load(group.side_time[lane]) + dt);
  if (any(rarely(upright < load(group.safe_uprightness[lane])) ||
          rarely(side_time > all(fleet.least_side_time)))) {
    causes = too_long_on_side(input, side_time, tuning) |
             cause(kFlipped, upright < all(tuning.flipped_dot)) |
             cause(kTilted, on_ground && upright < load(limits().min_uprightness[lane]));
  }

  const Mask sliding = on_ground && abs(dot(vec3(input, Frame::kVelocityX), right_of(input))) >
                                        load(group.max_sideways_speed[lane]);
  const Floats air_time = load(group.air_time[lane]);
  if (any(rarely(sliding) || rarely(on_ground && air_time > all(fleet.least_landing_air_time)))) {
    causes = causes | cause(kSideways, sliding) | bad_landing(input, air_time, limits(), lane);
  }

  Floats close_time = all(0);
  if (any(may_have_event(input, fleet))) {
    close_time = only(input.has(Frame::kTooClose), load(group.close_time[lane]) + dt);
    causes = with_events(causes, input, close_time, load(limits().max_underwater[lane]), tuning);
  }

  const auto keep = [&](float& timer, Floats time) HWY_ATTR {
    store(timer, count == kLanes ? time : select(first_lanes(count), time, load(timer)));
  };
  keep(group.side_time[lane], side_time);
  keep(group.close_time[lane], close_time);
  keep(group.air_time[lane], select(on_ground, all(0), air_time + dt));
  return count == kLanes ? causes : only(first_lanes(count), causes);
}

inline void check_deaths(FleetState& fleet, const Frame& frame, float dt) {
  constexpr std::size_t kCachedVehicles = 32768;  // beyond these, the rules wait for memory
  const FromColumns columns = columns_of(frame);
  Causes* causes = fleet.causes[0];
  for (std::size_t row = 0, rows = fleet.vehicles; row < rows; row += kLanes) {
    if (HWY_UNLIKELY(row + kCachedVehicles < rows) && lane_of(row) == 0) {
      const std::size_t ahead = group_of(row + kPrefetchedAhead);
      prefetch(&fleet.mortals[ahead], sizeof(Mortals));
      prefetch(&fleet.limits[ahead], sizeof(RareLimits));
    }
    store(causes[row], judge(fleet, columns.at(row), row, kLanes, all(dt)));
  }
}
