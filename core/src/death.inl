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

HWY_INLINE Ints everyday_causes(Rows<const float> input, Ints flags, Rows<float> state, Floats dt,
                                const Tuning& tuning) {
  const Vec3s forward = input.vec3(Frame::kForwardX);
  const Vec3s up = input.vec3(Frame::kUpX);
  const Vec3s velocity = input.vec3(Frame::kVelocityX);
  const Vec3s normal = input.vec3(Frame::kNormalX);
  const Vec3s right = cross(up, forward);
  const Floats upright = dot(up, normal);
  const Mask on_ground = has(flags, Frame::kOnGround);

  advance_timer(state, kAirTime, hn::Not(on_ground), dt);
  const Floats side_time =
      advance_timer(state, kSideTime, hn::Ge(sed(up, normal), all(tuning.side_sed)), dt);
  const Floats close_time = advance_timer(state, kCloseTime, has(flags, Frame::kTooClose), dt);

  const Mask swims = has(flags, kDrivesOnWater);

  Ints causes = hn::Zero(kInt);
  causes = with_cause(causes, kOnSide, too_long_on_side(side_time, velocity, tuning));
  causes = with_cause(causes, kForced,
                      hn::AndNot(has(flags, Frame::kImmune), has(flags, Frame::kDestroy)));
  causes = with_cause(causes, kDamage,
                      hn::Or(hn::Ge(input[Frame::kDamage], all(1)),
                             hn::AndNot(swims, hn::Gt(input[Frame::kUnderwater], all(0)))));
  causes = with_cause(causes, kFlipped, hn::Lt(upright, all(tuning.flipped_dot)));
  const Floats sideways = hn::Abs(dot(velocity, right));
  causes =
      with_cause(causes, kSideways, hn::And(on_ground, hn::Gt(sideways, state[kMaxSidewaysSpeed])));
  causes = with_cause(causes, kTilted, hn::And(on_ground, hn::Lt(upright, state[kMinUprightness])));
  causes = with_cause(causes, kProximity, hn::Gt(close_time, all(tuning.close_time)));
  causes = with_cause(causes, kOutOfArea,
                      out_of_area(input[Frame::kPositionX], input[Frame::kPositionZ], tuning));
  causes = with_cause(causes, kReset, has(flags, Frame::kReset));

  return causes;
}

/// `air_time` is the timer before this frame.
HWY_INLINE Ints with_landing_and_switch(Ints causes, Rows<const float> input, Ints flags,
                                        Rows<float> state, Floats air_time, const Tuning& tuning) {
  const Vec3s forward = input.vec3(Frame::kForwardX);
  const Vec3s normal = input.vec3(Frame::kNormalX);
  const Floats pitch = hn::Abs(dot(forward, normal));
  const Floats roll = hn::Abs(dot(cross(input.vec3(Frame::kUpX), forward), normal));
  const Mask landing =
      hn::And(has(flags, Frame::kOnGround), hn::Gt(air_time, state[kLandingAirTime]));
  causes =
      with_cause(causes, kLandingPitch, hn::And(landing, hn::Gt(pitch, state[kMaxLandingPitch])));
  causes = with_cause(causes, kLandingRoll, hn::And(landing, hn::Gt(roll, state[kMaxLandingRoll])));

  const Mask switching = has(flags, Frame::kSwitching);
  if (HWY_LIKELY(!any(switching))) return causes;
  const Mask alive = hn::RebindMask(kFloat, hn::Eq(causes, hn::Zero(kInt)));
  return with_cause(causes, kSwitch,
                    hn::And(hn::And(switching, alive), in_bad_state(input, flags, tuning)));
}

// Landings and switches are rare. A branch on them would stall the stream of loads at every miss,
// so the first pass only notes the vectors that have one, and a second pass finishes those.
inline void check_deaths(FleetState& fleet, const Frame& frame, float dt) {
  constexpr std::size_t kVectorsABatch = 128;
  struct Unfinished {
    std::array<std::size_t, kVectorsABatch> row;
    alignas(kCacheLine) std::array<float, kVectorsABatch * kLanes> air_time;
  } unfinished;

  // Local copies: the compiler must assume that a vector store may change anything else.
  const Tuning tuning = fleet.tuning;
  const Floats least_air_time = all(fleet.least_landing_air_time);
  const Rows<const float> input = rows_of(frame);
  const Rows<float> state = rows_of(fleet.numbers);
  const std::uint16_t* frame_flags = frame.flags().data();
  const std::uint16_t* traits = fleet.bits[kTraits];
  Causes* out = fleet.bits[kCauses];

  for (std::size_t row = 0; row < fleet.vehicles;) {
    std::size_t count = 0;
    for (const std::size_t end = std::min(row + kVectorsABatch * kLanes, fleet.vehicles); row < end;
         row += kLanes) {
      const Ints flags =
          hn::Or(load_flags(frame_flags + row), hn::ShiftLeft<16>(load_flags(traits + row)));
      const Floats air_time = state.at(row)[kAirTime];
      const Ints causes = everyday_causes(input.at(row), flags, state.at(row), all(dt), tuning);
      hn::Store(hn::DemoteTo(kShort, causes), kShort, out + row);

      unfinished.row[count] = row;
      hn::Store(air_time, kFloat, &unfinished.air_time[count * kLanes]);
      const Mask landing = hn::And(has(flags, Frame::kOnGround), hn::Gt(air_time, least_air_time));
      count += any(hn::Or(landing, has(flags, Frame::kSwitching))) ? 1U : 0U;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = unfinished.row[i];
      const Ints causes = with_landing_and_switch(
          load_flags(out + at), input.at(at), load_flags(frame_flags + at), state.at(at),
          hn::Load(kFloat, &unfinished.air_time[i * kLanes]), tuning);
      hn::Store(hn::DemoteTo(kShort, causes), kShort, out + at);
    }
  }
}
