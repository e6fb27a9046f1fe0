// The death rules, a vector of vehicles at a time. Included once per instruction set.

HWY_INLINE Ints with_cause(Ints causes, Cause cause, Mask applies) {
  return select(applies, hn::Or(causes, all_int(cause)), causes);
}

HWY_INLINE Floats advance_timer(Rows<float> state, StateColumn timer, Mask running, Floats dt) {
  const Floats time = hn::IfThenElseZero(running, hn::Add(state[timer], dt));
  state.store(timer, time);
  return time;
}

HWY_INLINE Mask too_long_on_side(Floats side_time, const Vec3s& velocity, const Tuning& tuning) {
  const Floats speed_squared = dot(velocity, velocity);
  const Floats slow = all(tuning.slow_speed * tuning.slow_speed);
  return hn::Or(
      hn::And(hn::Gt(side_time, all(tuning.side_time_slow)), hn::Lt(speed_squared, slow)),
      hn::And(hn::Gt(side_time, all(tuning.side_time_fast)), hn::Ge(speed_squared, slow)));
}

HWY_INLINE Ints causes_of_death(Rows<const float> input, Ints flags, Rows<float> state, Floats dt,
                                const Tuning& tuning) {
  const Vec3s forward = input.vec3(Frame::kForwardX);
  const Vec3s up = input.vec3(Frame::kUpX);
  const Vec3s velocity = input.vec3(Frame::kVelocityX);
  const Vec3s normal = input.vec3(Frame::kNormalX);
  const Vec3s right = cross(up, forward);
  const Floats upright = dot(up, normal);
  const Mask on_ground = has(flags, Frame::kOnGround);

  const Floats air_time = state[kAirTime];  // before a landing zeroes it
  advance_timer(state, kAirTime, hn::Not(on_ground), dt);
  const Floats side_time =
      advance_timer(state, kSideTime, hn::Ge(sed(up, normal), all(tuning.side_sed)), dt);
  const Floats close_time = advance_timer(state, kCloseTime, has(flags, Frame::kTooClose), dt);

  Ints causes = hn::Zero(kInt);
  causes = with_cause(causes, kOnSide, too_long_on_side(side_time, velocity, tuning));
  causes = with_cause(causes, kForced,
                      hn::AndNot(has(flags, Frame::kImmune), has(flags, Frame::kDestroy)));
  causes = with_cause(causes, kDamage,
                      hn::Or(hn::Ge(input[Frame::kDamage], all(1)),
                             hn::Gt(input[Frame::kUnderwater], state[kDrowningDepth])));
  causes = with_cause(causes, kFlipped, hn::Lt(upright, all(tuning.flipped_dot)));
  const Floats sideways = hn::Abs(dot(velocity, right));
  causes =
      with_cause(causes, kSideways, hn::And(on_ground, hn::Gt(sideways, state[kMaxSidewaysSpeed])));
  causes = with_cause(causes, kTilted, hn::And(on_ground, hn::Lt(upright, state[kMinUprightness])));
  causes = with_cause(causes, kProximity, hn::Gt(close_time, all(tuning.close_time)));
  causes = with_cause(causes, kOutOfArea,
                      out_of_area(input[Frame::kPositionX], input[Frame::kPositionZ], tuning));
  causes = with_cause(causes, kReset, has(flags, Frame::kReset));

  // Landings and switches are rare, and skipping them leaves their columns unread.
  const Mask landing = hn::And(on_ground, hn::Gt(air_time, all(0)));
  if (HWY_UNLIKELY(any(landing))) {
    const Mask counts = hn::And(landing, hn::Gt(air_time, state[kLandingAirTime]));
    const Floats pitch = hn::Abs(dot(forward, normal));
    const Floats roll = hn::Abs(dot(right, normal));
    causes =
        with_cause(causes, kLandingPitch, hn::And(counts, hn::Gt(pitch, state[kMaxLandingPitch])));
    causes =
        with_cause(causes, kLandingRoll, hn::And(counts, hn::Gt(roll, state[kMaxLandingRoll])));
  }
  const Mask switching = has(flags, Frame::kSwitching);
  if (HWY_UNLIKELY(any(switching))) {
    const Mask alive = hn::RebindMask(kFloat, hn::Eq(causes, hn::Zero(kInt)));
    causes = with_cause(causes, kSwitch,
                        hn::And(hn::And(switching, alive), in_bad_state(input, flags, tuning)));
  }
  return causes;
}

inline void check_deaths(FleetState& fleet, const Frame& frame, float dt) {
  // Local copies: the compiler must assume that a vector store may change anything else.
  const Tuning tuning = fleet.tuning;
  const std::size_t vehicles = fleet.vehicles;
  const Rows<const float> input = rows_of(frame);
  const Rows<float> state = rows_of(fleet.numbers);
  const std::uint16_t* flags = frame.flags().data();
  Causes* out = fleet.causes[0];

  for (std::size_t row = 0; row < vehicles; row += kLanes) {
    const Ints causes =
        causes_of_death(input.at(row), load_flags(flags + row), state.at(row), all(dt), tuning);
    hn::Store(hn::DemoteTo(kShort, causes), kShort, out + row);
  }
}
