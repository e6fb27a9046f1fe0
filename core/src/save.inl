// The save tick, a vector of vehicles at a time. Included once per instruction set.

constexpr std::size_t kBatch = 64;  // vehicles

/// What a batch saves at one of the tick's three points. Writing it to the rings afterwards takes
/// no branch per vehicle.
struct PendingSaves {
  alignas(kCacheLine) std::array<float, kBatch> x, y, z;
  alignas(kCacheLine) std::array<std::int32_t, kBatch> slot;
  std::uint64_t vehicles = 0;  // a bit each
};

using PendingTick = std::array<PendingSaves, 3>;

/// The ends of a vector of lists while a tick works on them.
struct ListEnds {
  Vec3s newest;
  Ints head;
  Ints count;
};

HWY_INLINE Mask is_finite(Rows<const float> input) {
  // 0 * x is NaN exactly when x is not finite, fused or not.
  Floats poison = hn::Mul(input[Frame::kSteepness], all(0));
  poison = hn::MulAdd(input[Frame::kUnderwater], all(0), poison);
  for (std::size_t column = Frame::kPositionX; column <= Frame::kVelocityZ; ++column) {
    poison = hn::MulAdd(input[column], all(0), poison);
  }
  return hn::Eq(poison, all(0));
}

struct PointAhead {
  Vec3s at;
  Mask unsafe;
};

HWY_INLINE PointAhead look_ahead(Rows<const float> input, float distance, Floats ground_y,
                                 Mask blocked, const Tuning& tuning) {
  const Vec3s here = input.vec3(Frame::kPositionX);
  const Vec3s forward = input.vec3(Frame::kForwardX);
  const Vec3s point{hn::Add(here.x, hn::Mul(forward.x, all(distance))),
                    hn::Add(here.y, hn::Mul(forward.y, all(distance))),
                    hn::Add(here.z, hn::Mul(forward.z, all(distance)))};
  const Mask too_high = hn::And(hn::Gt(hn::Sub(point.y, ground_y), all(tuning.max_height)),
                                hn::Gt(sed(point, here), all(tuning.own_spot * tuning.own_spot)));
  return {point, hn::Or(hn::Or(blocked, too_high), out_of_area(point.x, point.z, tuning))};
}

class SaveTick {
 public:
  SaveTick(FleetState& fleet, const Frame& frame)
      : tuning_(fleet.tuning),
        least_spacing_squared_(fleet.least_spacing_squared),
        input_(rows_of(frame)),
        state_(rows_of(fleet.numbers)),
        flags_(frame.flags().data()),
        heads_(fleet.cursors[kHead]),
        counts_(fleet.cursors[kCount]) {}

  /// For one vector of vehicles.
  HWY_INLINE void decide(std::size_t row, PendingTick& pending) const {
    const Rows<const float> input = input_.at(row);
    const Rows<float> state = state_.at(row);
    const Ints flags = load_flags(flags_ + row);
    const Vec3s here = input.vec3(Frame::kPositionX);
    ListEnds list{state.vec3(kNewestX), hn::Load(kInt, heads_ + row),
                  hn::Load(kInt, counts_ + row)};
    Vec3s last_saved = state.vec3(kLastSavedX);

    const Mask finite = is_finite(input);
    const Floats clear_squared = all(tuning_.clear_distance * tuning_.clear_distance);
    const Mask cleared = hn::And(finite, hn::Gt(sed(here, list.newest), clear_squared));
    if (HWY_UNLIKELY(any(cleared))) {
      const Vec3s nowhere{all(kNowhere), all(kNowhere), all(kNowhere)};
      list.count = select(cleared, hn::Zero(kInt), list.count);
      list.newest = select(cleared, nowhere, list.newest);
      last_saved = select(cleared, nowhere, last_saved);
    }

    const Mask good = hn::AndNot(in_bad_state(input, flags, tuning_), finite);
    const Mask here_blocked = has(flags, Frame::kHereBlocked);
    state.store(kLastGoodX, select(hn::AndNot(here_blocked, good), here, state.vec3(kLastGoodX)));

    const Floats gate_squared = all(tuning_.travel_gate * tuning_.travel_gate);
    const Mask trying = hn::AndNot(hn::Lt(sed(here, last_saved), gate_squared), good);
    const PointAhead near = look_ahead(input, tuning_.near_ahead, input[Frame::kNearGroundY],
                                       has(flags, Frame::kNearBlocked), tuning_);
    const PointAhead far = look_ahead(input, tuning_.far_ahead, input[Frame::kFarGroundY],
                                      has(flags, Frame::kFarBlocked), tuning_);
    const std::size_t lane = row % kBatch;
    Mask saved = attempt(here, hn::AndNot(here_blocked, trying), list, pending[0], lane);
    saved =
        hn::Or(saved, attempt(near.at, hn::AndNot(near.unsafe, trying), list, pending[1], lane));
    saved = hn::Or(saved, attempt(far.at, hn::AndNot(far.unsafe, trying), list, pending[2], lane));

    state.store(kLastSavedX, select(saved, here, last_saved));
    state.store(kNewestX, list.newest);
    hn::Store(list.head, kInt, heads_ + row);
    hn::Store(hn::Min(list.count, all_int(tuning_.capacity)), kInt, counts_ + row);
  }

 private:
  HWY_INLINE Mask attempt(const Vec3s& point, Mask allowed, ListEnds& list, PendingSaves& pending,
                          std::size_t lane) const {
    const Mask saving =
        hn::AndNot(hn::Lt(sed(point, list.newest), all(least_spacing_squared_)), allowed);
    const Ints above =
        hn::IfThenElse(hn::Eq(list.head, hn::Zero(kInt)), all_int(tuning_.capacity), list.head);
    list.head = select(saving, hn::Sub(above, all_int(1)), list.head);
    list.count = select(saving, hn::Add(list.count, all_int(1)), list.count);
    list.newest = select(saving, point, list.newest);

    hn::Store(point.x, kFloat, &pending.x[lane]);
    hn::Store(point.y, kFloat, &pending.y[lane]);
    hn::Store(point.z, kFloat, &pending.z[lane]);
    hn::Store(list.head, kInt, &pending.slot[lane]);
    pending.vehicles |= bits_of(saving) << lane;
    return saving;
  }

  Tuning tuning_;
  float least_spacing_squared_;
  Rows<const float> input_;
  Rows<float> state_;
  const std::uint16_t* flags_;
  std::int32_t* heads_;
  std::int32_t* counts_;
};

HWY_INLINE std::size_t append(const PendingSaves& pending, float* rings, std::size_t ring_stride,
                              std::size_t capacity) {
  for (std::uint64_t left = pending.vehicles; left != 0; left &= left - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(left));
    float* x = rings + i * ring_stride + pending.slot[i];
    x[0] = pending.x[i];
    x[capacity] = pending.y[i];
    x[2 * capacity] = pending.z[i];
  }
  return static_cast<std::size_t>(std::popcount(pending.vehicles));
}

/// Stores that miss the cache wait in line, but prefetches overlap.
HWY_INLINE void prefetch_heads(const FleetState& fleet, std::size_t first, std::size_t end) {
  const std::size_t capacity = fleet.tuning.capacity;
  for (std::size_t vehicle = first; vehicle < end; ++vehicle) {
    const float* x = fleet.ring(vehicle) + std::max(fleet.cursors[kHead][vehicle] - 1, 0);
    hwy::Prefetch(x);
    hwy::Prefetch(x + capacity);
    hwy::Prefetch(x + 2 * capacity);
  }
}

inline std::size_t save(FleetState& fleet, const Frame& frame) {
  const SaveTick tick(fleet, frame);
  std::size_t saves = 0;
  for (std::size_t first = 0; first < fleet.vehicles; first += kBatch) {
    PendingTick pending;
    const std::size_t end = std::min(first + kBatch, fleet.vehicles);
    for (std::size_t row = first; row < end; row += kLanes) {
      prefetch_heads(fleet, row, std::min(row + kLanes, end));
      tick.decide(row, pending);
    }
    for (const PendingSaves& point : pending) {
      saves += append(point, fleet.ring(first), fleet.ring_stride, fleet.tuning.capacity);
    }
  }
  return saves;
}
