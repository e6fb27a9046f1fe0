// The save tick, a vector of vehicles at a time.

/// Whether every number that the tick uses is finite. Zero times a finite number is zero, and times
/// any other it is NaN, which equals nothing. There are two products so that they run side by side.
HWY_INLINE Mask has_finite_numbers(const auto& input) {
  const auto times_vec3 = [&](Floats product, std::size_t x)
                              HWY_ATTR { return product * input[x] * input[x + 1] * input[x + 2]; };
  const Floats a = times_vec3(splat(0), Frame::kPositionX);
  const Floats b = times_vec3(splat(0), Frame::kForwardX);
  return times_vec3(a, Frame::kUpX) * input[Frame::kSteepness] ==
         times_vec3(b, Frame::kVelocityX) * input[Frame::kUnderwater];
}

HWY_INLINE Vec3s along(const Vec3s& from, const Vec3s& direction, float distance) {
  return {from.x + direction.x * splat(distance), from.y + direction.y * splat(distance),
          from.z + direction.z * splat(distance)};
}

/// A PackedHeading in each lane.
HWY_INLINE Ints packed(const Vec3s& direction) {
  const auto bits = [](Floats coordinate) HWY_ATTR {
    return as_ints(coordinate + splat(kHeadingBias)) & splat_int(kHeadingMask);
  };
  return bits(direction.x) | shift_left<kHeadingBits>(bits(direction.y)) |
         shift_left<2 * kHeadingBits>(bits(direction.z));
}

/// Whether a good tick would store what is there already, as for a vehicle at rest.
HWY_INLINE Mask is_last_good(const TickState& state, std::size_t lane, const Vec3s& here,
                             Ints heading) {
  const auto differs = [&](const Lanes<float>& stored, Floats values)
                           HWY_ATTR { return as_ints(load(stored[lane])) ^ as_ints(values); };
  return is_zero(differs(state.last_good.x, here.x) | differs(state.last_good.y, here.y) |
                 differs(state.last_good.z, here.z) |
                 (load(state.last_good_heading[lane]) ^ heading) |
                 differs(state.last_respawn.x, splat(kNoPosition)));
}

class SaveTick {
 public:
  explicit SaveTick(FleetState& fleet)
      : tuning_(fleet.tuning),
        min_spacing_squared_(fleet.min_spacing_squared),
        tick_states_(fleet.tick_states.data()),
        heads_(fleet.cursors[kHead]),
        counts_(fleet.cursors[kCount]) {}

  /// For the vector of vehicles from `row` on, of which those that are `present` take part.
  HWY_INLINE void decide(const auto& input, auto&& world, std::size_t row, Mask present,
                         EntryWriter& writer) const {
    TickState& state = tick_states_[group_of(row)];
    const std::size_t lane = lane_of(row);
    const Vec3s here = vec3(input, Frame::kPositionX);
    const Mask finite = present && has_finite_numbers(input);

    // Far from the newest entry, the list is emptied. Every distance below is squared.
    Floats here_to_newest = squared_distance(here, load(state.newest, lane));
    const Mask cleared = finite && here_to_newest > squared(tuning_.clear_distance);
    if (HWY_UNLIKELY(any(cleared))) {
      const Vec3s no_position{splat(kNoPosition), splat(kNoPosition), splat(kNoPosition)};
      here_to_newest = select(cleared, splat(kNoPosition), here_to_newest);
      store(counts_[row], zero_unless(!cleared, load(counts_[row])));
      store_where(cleared, state.newest, lane, no_position);
      store_where(cleared, state.last_saved, lane, no_position);
    }

    const Mask good = and_not(finite, in_bad_state(input, tuning_));
    if (!any(good)) return;
    // The travel gate.
    const Mask trying = and_not(
        good, squared_distance(here, load(state.last_saved, lane)) < squared(tuning_.travel_gate));
    const Mask tries_here = far_enough(here_to_newest, trying);
    const Vec3s forward = vec3(input, Frame::kForwardX);
    const Ints heading = packed(forward);
    const Mask free_here =
        world.free_here(good, here, tries_here || !is_last_good(state, lane, here, heading));
    store_where(free_here, state.last_good, lane, here);
    store_where(free_here, state.last_good_heading[lane], heading);
    store_where(free_here, state.last_respawn.x[lane], splat(kNoPosition));  // one NaN will do
    if (!any(trying)) return;

    // A point must be far enough from the newest entry, which may be an earlier point of this tick.
    // All the distances are computed first and one is selected, so none waits for a decision.
    const Vec3s newest = load(state.newest, lane);
    const Vec3s nearer = along(here, forward, tuning_.near_ahead);
    const Vec3s farther = along(here, forward, tuning_.far_ahead);
    const Mask saves_here = tries_here && free_here;
    const Floats near_to_newest =
        select(saves_here, squared_distance(nearer, here), squared_distance(nearer, newest));
    const Mask saves_near = safe_ahead(world, 0, nearer, here, far_enough(near_to_newest, trying));
    const Floats far_to_newest = select(
        saves_near, squared_distance(farther, nearer),
        select(saves_here, squared_distance(farther, here), squared_distance(farther, newest)));
    const Mask saves_far = safe_ahead(world, 1, farther, here, far_enough(far_to_newest, trying));

    List list{newest, load(heads_[row]), load(counts_[row])};
    writer.set_heading(row, heading);
    append(list, saves_here, here, writer, 0, row);
    append(list, saves_near, nearer, writer, 1, row);
    append(list, saves_far, farther, writer, 2, row);
    store_where(saves_here || saves_near || saves_far, state.last_saved, lane, here);
    store(state.newest, lane, list.newest);
    store(heads_[row], list.head);
    store(counts_[row], min(list.count, splat_int(tuning_.capacity)));
  }

 private:
  struct List {
    Vec3s newest;
    Ints head, count;
  };

  /// It tests for "not too close", so that the NaN distance of an empty list passes.
  [[nodiscard]] HWY_INLINE Mask far_enough(Floats from_newest, Mask trying) const {
    return and_not(trying, from_newest < splat(min_spacing_squared_));
  }

  HWY_INLINE Mask safe_ahead(auto& world, std::size_t ahead, const Vec3s& point, const Vec3s& here,
                             Mask wanted) const {
    if (kLanes == 1 && !any(wanted)) return wanted;
    const Floats max_height = splat(tuning_.max_height);
    const Mask is_away = squared_distance(point, here) > squared(tuning_.own_spot);
    Floats ground_y;
    const Mask free = world.free_ahead(and_not(wanted, out_of_area(point, tuning_)), ahead, point,
                                       ground_y, is_away && max_height < splat(kInfinity));
    return and_not(free, point.y - ground_y > max_height && is_away);
  }

  HWY_INLINE void append(List& list, Mask saving, const Vec3s& at, EntryWriter& writer,
                         std::size_t point, std::size_t row) const {
    if (kLanes == 1 && !any(saving)) return;
    // The head moves down one slot, and wraps from slot 0 to the last.
    const Ints above = select(is_zero(list.head), splat_int(tuning_.capacity), list.head);
    list.head = select(saving, above - splat_int(1), list.head);
    list.count = list.count + zero_unless(saving, splat_int(1));
    list.newest = select(saving, at, list.newest);
    writer.add(point, row, saving, list.head, at);
  }

  // These are copies. The compiler would reload the fleet's own after every vector store.
  Tuning tuning_;
  float min_spacing_squared_;
  TickState* tick_states_;
  std::int32_t* heads_;
  std::int32_t* counts_;
};

inline std::size_t save(FleetState& fleet, const Frame& frame) {
  const SaveTick tick(fleet);
  const FromColumns columns = columns_of(frame);
  std::size_t saves = 0;
  for (std::size_t first = 0; first < fleet.vehicles; first += kBatch) {
    EntryWriter writer(fleet);
    const std::size_t end = std::min(first + kBatch, fleet.vehicles);
    for (std::size_t row = first; row < end; row += kLanes)
      tick.decide(columns.at(row), SampledWorld{columns.at(row)}, row, first_lanes(kLanes), writer);
    saves += writer.finish(first);
  }
  return saves;
}
