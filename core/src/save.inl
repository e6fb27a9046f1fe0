// The save tick, a vector of vehicles at a time.

/// Zero times anything stays zero, unless that is not finite.
HWY_INLINE Mask is_finite(const auto& input) {
  const auto times = [&](Floats zero, std::size_t x)
                         HWY_ATTR { return zero * input[x] * input[x + 1] * input[x + 2]; };
  const Floats a = times(all(0), Frame::kPositionX), b = times(all(0), Frame::kForwardX);
  return times(a, Frame::kUpX) * input[Frame::kSteepness] ==
         times(b, Frame::kVelocityX) * input[Frame::kUnderwater];
}

HWY_INLINE Vec3s along(const Vec3s& from, const Vec3s& direction, float distance) {
  return {from.x + direction.x * all(distance), from.y + direction.y * all(distance),
          from.z + direction.z * all(distance)};
}

class SaveTick {
 public:
  explicit SaveTick(FleetState& fleet)
      : tuning_(fleet.tuning),
        least_spacing_squared_(fleet.least_spacing_squared),
        ends_(fleet.ends.data()),
        heads_(fleet.cursors[kHead]),
        counts_(fleet.cursors[kCount]) {}

  /// For the vector of vehicles from `row` on, of which those that are `present` take part.
  HWY_INLINE void decide(const auto& input, auto&& world, std::size_t row, Mask present,
                         Appends& appends) const {
    ListEnds& ends = ends_[group_of(row)];
    const std::size_t lane = lane_of(row);
    const Vec3s here = vec3(input, Frame::kPositionX);
    const Mask finite = present && is_finite(input);
    Floats here_apart = sed(here, load(ends.newest, lane));
    const Mask cleared = finite && here_apart > squared(tuning_.clear_distance);
    if (HWY_UNLIKELY(any(cleared))) {
      const Vec3s nowhere{all(kNowhere), all(kNowhere), all(kNowhere)};
      here_apart = select(cleared, all(kNowhere), here_apart);
      store(counts_[row], only(!cleared, load(counts_[row])));
      store_where(cleared, ends.newest, lane, nowhere);
      store_where(cleared, ends.last_saved, lane, nowhere);
    }

    const Mask good = unless(in_bad_state(input, tuning_), finite);
    if (!any(good)) return;
    const Mask free_here = world.free_here(good, here);
    store_where(free_here, ends.last_good, lane, here);
    const Mask trying =
        unless(sed(here, load(ends.last_saved, lane)) < squared(tuning_.travel_gate), good);
    if (!any(trying)) return;

    // A point is measured against each that could be the newest by then, so no distance waits.
    const Vec3s newest = load(ends.newest, lane), forward = vec3(input, Frame::kForwardX);
    const Vec3s nearer = along(here, forward, tuning_.near_ahead);
    const Vec3s farther = along(here, forward, tuning_.far_ahead);
    const Mask at_here = spaced(here_apart, trying && free_here);
    const Floats near_apart = select(at_here, sed(nearer, here), sed(nearer, newest));
    const Mask at_near = safe_ahead(world, 0, nearer, here, spaced(near_apart, trying));
    const Floats far_apart = select(at_near, sed(farther, nearer),
                                    select(at_here, sed(farther, here), sed(farther, newest)));
    const Mask at_far = safe_ahead(world, 1, farther, here, spaced(far_apart, trying));

    List list{newest, load(heads_[row]), load(counts_[row])};
    append(list, at_here, here, appends, 0, row);
    append(list, at_near, nearer, appends, 1, row);
    append(list, at_far, farther, appends, 2, row);
    store_where(at_here || at_near || at_far, ends.last_saved, lane, here);
    store(ends.newest, lane, list.newest);
    store(heads_[row], list.head);
    store(counts_[row], min(list.count, all_int(tuning_.capacity)));
  }

 private:
  struct List {
    Vec3s newest;
    Ints head, count;
  };

  [[nodiscard]] HWY_INLINE Mask spaced(Floats from_newest, Mask trying) const {
    return unless(from_newest < all(least_spacing_squared_), trying);
  }

  HWY_INLINE Mask safe_ahead(auto& world, std::size_t ahead, const Vec3s& point, const Vec3s& here,
                             Mask wanted) const {
    if (kLanes == 1 && !any(wanted)) return wanted;
    Floats ground_y;
    const Mask free =
        world.free_ahead(unless(out_of_area(point, tuning_), wanted), ahead, point, ground_y);
    const Mask too_high = point.y - ground_y > all(tuning_.max_height) &&
                          sed(point, here) > squared(tuning_.own_spot);
    return unless(too_high, free);
  }

  HWY_INLINE void append(List& list, Mask saving, const Vec3s& at, Appends& appends,
                         std::size_t point, std::size_t row) const {
    if (kLanes == 1 && !any(saving)) return;
    const Ints above = select(is_zero(list.head), all_int(tuning_.capacity), list.head);
    list.head = select(saving, above - all_int(1), list.head);
    list.count = list.count + only(saving, all_int(1));
    list.newest = select(saving, at, list.newest);
    appends.add(point, row, saving, list.head, at);
  }

  // Copies: the compiler must assume that a vector store may change the fleet's.
  Tuning tuning_;
  float least_spacing_squared_;
  ListEnds* ends_;
  std::int32_t* heads_;
  std::int32_t* counts_;
};

inline std::size_t save(FleetState& fleet, const Frame& frame) {
  const SaveTick tick(fleet);
  const FromColumns columns = columns_of(frame);
  std::size_t saves = 0;
  for (std::size_t first = 0; first < fleet.vehicles; first += kBatch) {
    Appends appends(fleet);
    const std::size_t end = std::min(first + kBatch, fleet.vehicles);
    for (std::size_t row = first; row < end; row += kLanes) {
      if (kLanes > 1 && row + kLanes <= end) prefetch_next_slots(fleet, row);
      tick.decide(columns.at(row), Surveyed{columns.at(row)}, row, first_lanes(kLanes), appends);
    }
    saves += appends.finish(first);
  }
  return saves;
}
