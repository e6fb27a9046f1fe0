// The death rules, a vector of vehicles at a time.

struct Timers {
  Floats side, close, air;
};

HWY_INLINE Timers load(const Mortals& group, std::size_t lane) {
  return {load(group.side_time[lane]), load(group.close_time[lane]), load(group.air_time[lane])};
}
HWY_INLINE void store(Mortals& group, std::size_t lane, const Timers& timers) {
  store(group.side_time[lane], timers.side);
  store(group.close_time[lane], timers.close);
  store(group.air_time[lane], timers.air);
}

HWY_INLINE Timers advanced(const Timers& timers, const auto& input, Floats dt,
                           const Tuning& tuning) {
  const Floats lean = sed(vec3(input, Frame::kUpX), vec3(input, Frame::kNormalX));
  return {only(lean >= all(tuning.side_sed), timers.side + dt),
          only(input.has(Frame::kTooClose), timers.close + dt),
          only(input.lacks(Frame::kOnGround), timers.air + dt)};
}

HWY_INLINE Floats uprightness(const auto& input) {
  return dot(vec3(input, Frame::kUpX), vec3(input, Frame::kNormalX));
}
HWY_INLINE Vec3s right_of(const auto& input) {
  return cross(vec3(input, Frame::kUpX), vec3(input, Frame::kForwardX));
}
HWY_INLINE Floats sideways_speed(const auto& input) {
  return abs(dot(vec3(input, Frame::kVelocityX), right_of(input)));
}

/// Whether a rule may apply. It is true of every death, and of few other frames.
HWY_INLINE Mask is_suspect(const auto& input, const Mortals& group, std::size_t lane,
                           const Timers& after, const FleetState& fleet) {
  return (input.has(Frame::kTooClose | Frame::kDestroy | Frame::kReset | Frame::kSwitching) ||
          input[Frame::kDamage] >= all(1) || input[Frame::kUnderwater] > all(0) ||
          out_of_area(input[Frame::kPositionX], input[Frame::kPositionZ], fleet.tuning) ||
          unless(input.lacks(Frame::kOnGround),
                 load(group.air_time[lane]) > all(fleet.least_landing_air_time))) ||
         uprightness(input) < load(group.safe_uprightness[lane]) ||
         after.side > all(fleet.least_side_time) ||
         sideways_speed(input) > load(group.max_sideways_speed[lane]);
}

HWY_INLINE Ints cause(Cause which, Mask applies) { return only(applies, all_int(which)); }

HWY_INLINE Ints causes_of(const auto& input, std::size_t row, const Timers& after,
                          const FleetState& fleet) {
  const Tuning& tuning = fleet.tuning;
  const Mortals& group = fleet.mortals[group_of(row)];
  const RareLimits& limits = fleet.limits[group_of(row)];
  const std::size_t lane = lane_of(row);
  const Floats speed = dot(vec3(input, Frame::kVelocityX), vec3(input, Frame::kVelocityX));
  const Floats slow = all(tuning.slow_speed * tuning.slow_speed);
  const Floats upright = uprightness(input);
  const Mask on_ground = input.has(Frame::kOnGround);

  Ints causes =
      cause(kOnSide, (after.side > all(tuning.side_time_slow) && speed < slow) ||
                         (after.side > all(tuning.side_time_fast) && speed >= slow)) |
      cause(kForced, unless(input.has(Frame::kImmune), input.has(Frame::kDestroy))) |
      cause(kDamage, input[Frame::kDamage] >= all(1) ||
                         input[Frame::kUnderwater] > load(limits.max_underwater[lane])) |
      cause(kFlipped, upright < all(tuning.flipped_dot)) |
      cause(kSideways, on_ground && sideways_speed(input) > load(group.max_sideways_speed[lane])) |
      cause(kTilted, on_ground && upright < load(limits.min_uprightness[lane])) |
      cause(kProximity, after.close > all(tuning.close_time)) |
      cause(kOutOfArea, out_of_area(input[Frame::kPositionX], input[Frame::kPositionZ], tuning)) |
      cause(kReset, input.has(Frame::kReset));

  const Mask landing = on_ground && load(group.air_time[lane]) > load(limits.landing_air_time[lane]);
  if (HWY_UNLIKELY(any(landing))) {
    const Vec3s normal = vec3(input, Frame::kNormalX);
    const Floats pitch = abs(dot(vec3(input, Frame::kForwardX), normal));
    const Floats roll = abs(dot(right_of(input), normal));
    causes = causes | cause(kLandingPitch, landing && pitch > load(limits.max_landing_pitch[lane])) |
             cause(kLandingRoll, landing && roll > load(limits.max_landing_roll[lane]));
  }
  const Mask switching = input.has(Frame::kSwitching);
  if (HWY_LIKELY(!any(switching))) return causes;
  return causes | cause(kSwitch, switching && is_zero(causes) && in_bad_state(input, tuning));
}

inline void check_deaths(FleetState& fleet, const Frame& frame, float dt) {
  const FromColumns columns = columns_of(frame);
  Mortals* mortals = fleet.mortals.data();
  Causes* causes = fleet.causes[0];
  for (std::size_t row = 0, rows = fleet.vehicles; row < rows; row += kLanes) {
    const FromColumns input = columns.at(row);
    Mortals& group = mortals[group_of(row)];
    const Timers after = advanced(load(group, lane_of(row)), input, all(dt), fleet.tuning);
    const bool calm = !any(is_suspect(input, group, lane_of(row), after, fleet));
    store(causes[row], calm ? all_int(0) : causes_of(input, row, after, fleet));
    store(group, lane_of(row), after);
  }
}
