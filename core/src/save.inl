// The save tick, a vector of vehicles at a time.

/// The world's answers, as a Frame's survey left them.
struct Surveyed {
  FromColumns input;

  [[nodiscard]] HWY_INLINE Mask free_here(Mask asking, const Vec3s& /*here*/) const {
    return unless(input.has(Frame::kHereBlocked), asking);
  }
  /// `ahead` is 0 for the near point and 1 for the far one.
  HWY_INLINE Mask free_ahead(Mask asking, std::size_t ahead, const Vec3s& /*point*/,
                             Floats& ground_y) const {
    ground_y = input[Frame::kNearGroundY + ahead];
    return unless(input.has(unsigned{Frame::kNearBlocked} << ahead), asking);
  }
};

/// The same from the World itself, which is asked only what can still change the outcome.
class Asked {
 public:
  explicit Asked(const World& world) : world_(world) {}

  HWY_INLINE Mask free_here(Mask asking, const Vec3s& here) {
    store(here_, 0, here);
    std::uint64_t free = 0;
    for (std::uint64_t left = bits_of(asking); left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const glm::vec3 at = here_.get(lane);
      if (!world_.exists(at)) continue;
      exists_ |= std::uint64_t{1} << lane;
      free |= std::uint64_t{!world_.is_colliding(at, at)} << lane;
    }
    return mask_of(free);
  }

  HWY_INLINE Mask free_ahead(Mask asking, std::size_t /*ahead*/, const Vec3s& point,
                             Floats& ground_y) {
    Places points;
    store(points, 0, point);
    std::uint64_t free = 0;
    for (std::uint64_t left = bits_of(asking) & exists_; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const glm::vec3 at = points.get(lane);
      if (world_.is_water(at) || world_.is_colliding(here_.get(lane), at)) continue;
      free |= std::uint64_t{1} << lane;
      points.y[lane] = world_.ground_y(at);
    }
    ground_y = load(points.y[0]);
    return mask_of(free);
  }

 private:
  Places here_;
  const World& world_;
  std::uint64_t exists_ = 0;
};

constexpr std::size_t kBatch = 64;  // vehicles

/// What a batch saves at one of the tick's three points. Writing it to the rings afterwards takes
/// no branch per vehicle.
struct PendingSaves {
  alignas(sizeof(Floats)) std::array<float, kBatch> x, y, z;
  alignas(sizeof(Floats)) std::array<std::int32_t, kBatch> slot;
  std::uint64_t vehicles = 0;  // a bit each
};

using PendingTick = std::array<PendingSaves, 3>;

/// Zero times anything stays zero, unless that is not finite.
HWY_INLINE Mask is_finite(const auto& input) {
  const auto times = [&](Floats zero, std::size_t x) HWY_ATTR {
    return zero * input[x] * input[x + 1] * input[x + 2];
  };
  const Floats a = times(all(0), Frame::kPositionX), b = times(all(0), Frame::kForwardX);
  return times(a, Frame::kUpX) * input[Frame::kSteepness] ==
         times(b, Frame::kVelocityX) * input[Frame::kUnderwater];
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
                         PendingTick& pending) const {
    ListEnds& ends = ends_[group_of(row)];
    const std::size_t lane = lane_of(row);
    const Vec3s here = vec3(input, Frame::kPositionX);
    const Mask finite = present && is_finite(input);
    const Floats clear_squared = all(tuning_.clear_distance * tuning_.clear_distance);
    Floats from_newest = sed(here, load(ends.newest, lane));
    const Mask cleared = finite && from_newest > clear_squared;
    if (HWY_UNLIKELY(any(cleared))) {
      const Vec3s nowhere{all(kNowhere), all(kNowhere), all(kNowhere)};
      from_newest = select(cleared, all(kNowhere), from_newest);
      store(counts_[row], only(!cleared, load(counts_[row])));
      store(ends.newest, lane, select(cleared, nowhere, load(ends.newest, lane)));
      store(ends.last_saved, lane, select(cleared, nowhere, load(ends.last_saved, lane)));
    }

    const Mask good = unless(in_bad_state(input, tuning_), finite);
    if (!any(good)) return;
    const Mask free_here = world.free_here(good, here);
    store(ends.last_good, lane, select(free_here, here, load(ends.last_good, lane)));
    const Floats gate_squared = all(tuning_.travel_gate * tuning_.travel_gate);
    const Mask trying = unless(sed(here, load(ends.last_saved, lane)) < gate_squared, good);
    if (!any(trying)) return;

    // Each distance is taken to every point that could be the newest by then, so none waits.
    const Vec3s newest = load(ends.newest, lane), forward = vec3(input, Frame::kForwardX);
    const Vec3s near = along(here, forward, tuning_.near_ahead);
    const Vec3s far = along(here, forward, tuning_.far_ahead);
    const Mask at_here = spaced(from_newest, trying && free_here);
    const Mask at_near = allowed(world, 0, near, here, spaced(select(at_here, sed(near, here), sed(near, newest)), trying));
    const Mask at_far = allowed(world, 1, far, here, spaced(select(at_near, sed(far, near), select(at_here, sed(far, here), sed(far, newest))), trying));

    List list{load(heads_[row]), load(counts_[row])};
    append(here, at_here, list, pending[0], row % kBatch);
    append(near, at_near, list, pending[1], row % kBatch);
    append(far, at_far, list, pending[2], row % kBatch);
    store(ends.last_saved, lane,
          select(at_here || at_near || at_far, here, load(ends.last_saved, lane)));
    store(ends.newest, lane, select(at_far, far, select(at_near, near, select(at_here, here, newest))));
    store(heads_[row], list.head);
    store(counts_[row], min(list.count, all_int(tuning_.capacity)));
  }

 private:
  struct List {
    Ints head, count;
  };
  static HWY_INLINE Vec3s along(const Vec3s& here, const Vec3s& forward, float by) {
    const Floats distance = all(by);
    return {here.x + forward.x * distance, here.y + forward.y * distance,
                      here.z + forward.z * distance};
  }

  [[nodiscard]] HWY_INLINE Mask spaced(Floats distance, Mask trying) const {
    return unless(distance < all(least_spacing_squared_), trying);
  }

  HWY_INLINE Mask allowed(auto& world, std::size_t ahead, const Vec3s& point, const Vec3s& here, Mask wanted) const {
    if (kLanes == 1 && !any(wanted)) return wanted;
    Floats ground_y;
    const Mask free = world.free_ahead(unless(out_of_area(point, tuning_), wanted),
                                       ahead, point, ground_y);
    const Mask too_high = point.y - ground_y > all(tuning_.max_height) &&
                          sed(point, here) > all(tuning_.own_spot * tuning_.own_spot);
    return unless(too_high, free);
  }

  HWY_INLINE void append(const Vec3s& point, Mask saving, List& list, PendingSaves& pending,
                         std::size_t place) const {
    if (kLanes == 1 && !any(saving)) return;
    const Ints above = select(is_zero(list.head), all_int(tuning_.capacity), list.head);
    list.head = select(saving, above - all_int(1), list.head);
    list.count = list.count + only(saving, all_int(1));
    store(pending.x[place], point.x);
    store(pending.y[place], point.y);
    store(pending.z[place], point.z);
    store(pending.slot[place], list.head);
    pending.vehicles |= bits_of(saving) << place;
  }

  Tuning tuning_;  // a copy: the compiler must assume that a vector store may change the fleet's
  float least_spacing_squared_;
  ListEnds* ends_;
  std::int32_t* heads_;
  std::int32_t* counts_;
};

HWY_INLINE std::size_t write_rings(FleetState& fleet, std::size_t first, const PendingTick& tick) {
  const std::size_t capacity = fleet.tuning.capacity, stride = fleet.ring_stride;
  float* rings = fleet.ring(first);
  std::size_t saves = 0;
  for (const PendingSaves& pending : tick) {
    for (std::uint64_t left = pending.vehicles; left != 0; left &= left - 1, ++saves) {
      const auto i = static_cast<std::size_t>(std::countr_zero(left));
      float* x = rings + i * stride + pending.slot[i];
      x[0] = pending.x[i];
      x[capacity] = pending.y[i];
      x[2 * capacity] = pending.z[i];
    }
  }
  return saves;
}

/// Stores that miss the cache wait in line, but prefetches overlap.
HWY_INLINE void prefetch_heads(const FleetState& fleet, std::size_t row) {
  const std::size_t capacity = fleet.tuning.capacity;
  const std::int32_t* heads = fleet.cursors[kHead] + row;
  const float* ring = fleet.ring(row);
  for (std::size_t lane = 0; lane < kLanes; ++lane, ring += fleet.ring_stride) {
    const float* x = ring + heads[lane];
    hwy::Prefetch(x);
    hwy::Prefetch(x + capacity);
    hwy::Prefetch(x + 2 * capacity);
  }
}

inline std::size_t save(FleetState& fleet, const Frame& frame) {
  const SaveTick tick(fleet);
  const FromColumns columns = columns_of(frame);
  std::size_t saves = 0;
  for (std::size_t first = 0; first < fleet.vehicles; first += kBatch) {
    PendingTick pending;
    const std::size_t end = std::min(first + kBatch, fleet.vehicles);
    for (std::size_t row = first; row < end; row += kLanes) {
      tick.decide(columns.at(row), Surveyed{columns.at(row)}, row, first_lanes(kLanes), pending);
    }
    saves += write_rings(fleet, first, pending);
  }
  return saves;
}
