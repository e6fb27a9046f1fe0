// The death rules, a vector of vehicles at a time. Each group of rules stands behind one cheap test
// that clears the whole vector, as it does in nearly every frame.

HWY_INLINE Ints cause(Cause which, Mask applies) { return only(applies, all_int(which)); }

HWY_INLINE Vec3s right_of(const auto& input) {
  return cross(vec3(input, Frame::kUpX), vec3(input, Frame::kForwardX));
}

HWY_INLINE Ints too_long_on_side(const auto& input, Floats side_time, const Tuning& tuning) {
  const Floats speed = dot(vec3(input, Frame::kVelocityX), vec3(input, Frame::kVelocityX));
  const Floats slow = all(tuning.slow_speed * tuning.slow_speed);
  return cause(kOnSide, (side_time > all(tuning.side_time_slow) && speed < slow) ||
                            (side_time > all(tuning.side_time_fast) && speed >= slow));
}

/// Advances the timers of the `count` vehicles from `row` on. If any is a suspect, it calls `found`
/// with the causes of them all.
HWY_INLINE void judge(FleetState& fleet, const auto& input, std::size_t row, std::size_t count,
                      Floats dt, const auto& found) {
  const Tuning& tuning = fleet.tuning;
  Mortals& group = fleet.mortals[group_of(row)];
  const auto limits = [&]() -> const RareLimits& { return fleet.limits[group_of(row)]; };
  const std::size_t lane = lane_of(row);
  Ints causes = all_int(0);

  const Mask airborne = input.lacks(Frame::kOnGround);
  const Vec3s up = vec3(input, Frame::kUpX), normal = vec3(input, Frame::kNormalX);
  const Floats upright = dot(up, normal);
  const Floats side_time = only(sed(up, normal) >= all(tuning.side_sed), load(group.side_time[lane]) + dt);
  const Floats air_time = load(group.air_time[lane]);
  const Mask sliding = unless(airborne, abs(dot(vec3(input, Frame::kVelocityX), right_of(input))) > load(group.max_sideways_speed[lane]));
  if (HWY_UNLIKELY(any(sliding || side_time > all(fleet.least_side_time) || upright < load(group.safe_uprightness[lane])))) {
    causes = too_long_on_side(input, side_time, tuning) | cause(kSideways, sliding) |
             cause(kFlipped, upright < all(tuning.flipped_dot)) |
             cause(kTilted, unless(airborne, upright < load(limits().min_uprightness[lane])));
  }
  if (HWY_UNLIKELY(any(unless(airborne, air_time > all(fleet.least_landing_air_time))))) {
    const Mask landing = unless(airborne, air_time > load(limits().landing_air_time[lane]));
    const Floats pitch = abs(dot(vec3(input, Frame::kForwardX), normal));
    const Floats roll = abs(dot(right_of(input), normal));
    causes = causes | cause(kLandingPitch, landing && pitch > load(limits().max_landing_pitch[lane])) |
             cause(kLandingRoll, landing && roll > load(limits().max_landing_roll[lane]));
  }
  Floats close_time = all(0);
  const Mask lost = out_of_area(input[Frame::kPositionX], input[Frame::kPositionZ], tuning);
  const Mask wrecked = input[Frame::kDamage] >= all(1);
  if (HWY_UNLIKELY(any(lost || wrecked || input[Frame::kUnderwater] > all(0) ||
         input.has(Frame::kTooClose | Frame::kDestroy | Frame::kReset | Frame::kSwitching)))) {
    close_time = only(input.has(Frame::kTooClose), load(group.close_time[lane]) + dt);
    causes = causes | cause(kOutOfArea, lost) | cause(kReset, input.has(Frame::kReset)) |
      cause(kForced, input.has(Frame::kDestroy) && input.lacks(Frame::kImmune)) |
      cause(kDamage, wrecked || input[Frame::kUnderwater] > load(limits().max_underwater[lane])) |
      cause(kProximity, close_time > all(tuning.close_time));
    if (any(input.has(Frame::kSwitching)))
    causes = causes | cause(kSwitch, input.has(Frame::kSwitching) && is_zero(causes) && in_bad_state(input, tuning));
  }

  const auto keep = [&](float& timer, Floats time) HWY_ATTR {
    store(timer, count == kLanes ? time : select(first_lanes(count), time, load(timer)));
  };
  keep(group.side_time[lane], side_time);
  keep(group.close_time[lane], close_time);
  keep(group.air_time[lane], only(airborne, air_time + dt));
  found(count == kLanes ? causes : only(first_lanes(count), causes));
}

inline void check_deaths(FleetState& fleet, const Frame& frame, float dt) {
  const FromColumns columns = columns_of(frame);
  Causes* out = fleet.causes[0];
  for (std::size_t row = 0, rows = fleet.vehicles; row < rows; row += kLanes) {
    judge(fleet, columns.at(row), row, kLanes, all(dt), [&](Ints causes) HWY_ATTR { store(out[row], causes); });
  }
}
