// The backward farthest-within-the-radius search. Included once per instruction set.
// An entry's age is 0 for the newest, 1 for the one before, and so on.

#if RESPAWN_ONE_LANE

inline std::ptrdiff_t search(const FleetState& fleet, std::size_t vehicle, const glm::vec3& death) {
  const std::size_t capacity = fleet.tuning.capacity, axis = axis_stride(capacity);
  const float* x = fleet.ring(vehicle);
  std::ptrdiff_t farthest = -1;
  float greatest = -1;
  std::size_t slot = fleet.head(vehicle);
  for (std::size_t index = fleet.count(vehicle); index-- > 0;) {
    const float distance = squared_distance({x[slot], x[axis + slot], x[2 * axis + slot]},
                                            {death.x, death.y, death.z});
    if (!(distance < fleet.search_radius_squared)) break;
    if (distance > greatest) {
      greatest = distance;
      farthest = static_cast<std::ptrdiff_t>(index);
    }
    if (++slot == capacity) slot = 0;
  }
  return farthest;
}

#else

/// Loads a whole vector, of which only the first `lanes` mean anything. Under AddressSanitizer the
/// rest may be poisoned, so there it reads only those.
HWY_INLINE Floats load_partial(const float* first, std::size_t lanes) {
  if (!kPoisons || lanes == kLanes) return hn::LoadU(kFloat, first);
  std::array<float, kLanes> copy{};
  std::copy_n(first, lanes, copy.begin());
  return hn::LoadU(kFloat, copy.data());
}

/// One list, seen from a death position.
struct ListView {
  const float* ring;
  std::size_t capacity;
  std::size_t head;
  std::size_t count;
  Vec3s death;
  Floats radius_squared;

  /// The squared distances of the entries from `slot` on. Only the first `lanes` mean anything.
  [[nodiscard]] HWY_INLINE Floats from_slot(std::size_t slot, std::size_t lanes = kLanes) const {
    const float* x = ring + slot;
    const std::size_t axis = axis_stride(capacity);
    return squared_distance(
        {load_partial(x, lanes), load_partial(x + axis, lanes), load_partial(x + 2 * axis, lanes)},
        death);
  }

  /// How many of the first `lanes` the search passes before one stops it.
  [[nodiscard]] HWY_INLINE std::size_t passed(Floats distance, std::size_t lanes) const {
    const Mask stops = hn::Not(hn::Lt(distance, radius_squared));
    // With no stop FindFirstTrue gives -1, which the cast turns into the largest number.
    return std::min(static_cast<std::size_t>(hn::FindFirstTrue(kFloat, stops)), lanes);
  }

  [[nodiscard]] std::size_t wrap(std::size_t slot) const { return slot == capacity ? 0 : slot; }
};

HWY_INLINE ListView view_of(const FleetState& fleet, std::size_t vehicle, const glm::vec3& death) {
  return {fleet.ring(vehicle),
          fleet.tuning.capacity,
          fleet.head(vehicle),
          fleet.count(vehicle),
          {splat(death.x), splat(death.y), splat(death.z)},
          splat(fleet.search_radius_squared)};
}

/// For each lane, the greatest distance so far, and the age of lane 0 in the vector that had it
/// first. A distance of -1 stands for no entry.
struct Farthest {
  Floats distance;
  Ints age;

  HWY_INLINE void consider(Floats candidate, std::size_t first_age) {
    age = select(hn::Gt(candidate, distance), splat_int(first_age), age);
    distance = hn::Max(distance, candidate);
  }

  /// Of equally far entries the newest wins, which is the one of least age.
  [[nodiscard]] HWY_INLINE std::ptrdiff_t age_of_farthest() const {
    const Mask tied = hn::Eq(distance, hn::MaxOfLanes(kFloat, distance));
    const Ints ages = select(tied, hn::Add(age, hn::Iota(kInt, 0)), splat_int(INT32_MAX));
    return hn::GetLane(hn::MinOfLanes(kInt, ages));
  }
};

/// A block is four vectors of entries. Blocks are faster only on a long run of slots.
constexpr std::size_t kBlock = 4 * kLanes;
constexpr std::size_t kMinRunForBlocks = 8 * kBlock;

/// Passes whole blocks from `slot`, up to `max_entries` or the block with the stop, and returns how
/// many entries that was. It keeps one maximum a block, and then looks inside the farthest block.
HWY_INLINE std::size_t pass_blocks(const ListView& list, std::size_t slot, std::size_t age,
                                   std::size_t max_entries, Farthest& farthest) {
  Farthest blocks{splat(-1), splat_int(0)};
  std::size_t passed = 0;
  for (; passed + kBlock <= max_entries; passed += kBlock) {
    const std::size_t at = slot + passed;
    const Floats greatest =
        hn::Max(hn::Max(list.from_slot(at), list.from_slot(at + kLanes)),
                hn::Max(list.from_slot(at + 2 * kLanes), list.from_slot(at + 3 * kLanes)));
    if (HWY_UNLIKELY(any(hn::Ge(greatest, list.radius_squared)))) break;
    blocks.consider(greatest, passed);
  }
  const std::size_t winner = static_cast<std::size_t>(blocks.age_of_farthest()) / kBlock * kBlock;
  for (std::size_t i = winner; i < std::min(winner + kBlock, passed); i += kLanes)
    farthest.consider(list.from_slot(slot + i), age + i);
  return passed;
}

/// Each round takes one partial vector, then blocks if the run is long, then whole vectors. Only
/// the partial vector ends the search: the other two leave a stop for the next round to find.
HWY_NOINLINE inline std::ptrdiff_t search_long(const FleetState& fleet, std::size_t vehicle,
                                               const glm::vec3& death) {
  const ListView list = view_of(fleet, vehicle, death);
  Farthest farthest{splat(-1), splat_int(0)};
  std::size_t slot = list.head;
  std::size_t age = 0;
  while (age < list.count) {
    // A partial vector: up to an aligned slot, the ring's end, the oldest entry or the stop.
    const std::size_t to_aligned = kLanes - (vehicle * fleet.ring_stride + slot) % kLanes;
    const std::size_t lanes =
        std::min(std::min(to_aligned, list.capacity - slot), list.count - age);
    const Floats partial = list.from_slot(slot, lanes);
    const std::size_t passed = list.passed(partial, lanes);
    farthest.consider(hn::IfThenElse(hn::FirstN(kFloat, passed), partial, splat(-1)), age);
    if (passed < lanes) break;
    age += lanes;
    slot = list.wrap(slot + lanes);

    const std::size_t run = std::min(list.count - age, list.capacity - slot);
    if (run >= kMinRunForBlocks) {
      const std::size_t skipped = pass_blocks(list, slot, age, run, farthest);
      age += skipped;
      slot = list.wrap(slot + skipped);
    }
    // Whole vectors go only so far, since the ring may wrap into a run that suits blocks.
    const std::size_t end = std::min(list.count, age + kMinRunForBlocks);
    while (age + kLanes <= end && slot + kLanes <= list.capacity) {
      const Floats whole = list.from_slot(slot);
      if (HWY_UNLIKELY(any(hn::Ge(whole, list.radius_squared)))) break;
      farthest.consider(whole, age);
      age += kLanes;
      slot = list.wrap(slot + kLanes);
    }
  }
  return static_cast<std::ptrdiff_t>(list.count) - 1 - farthest.age_of_farthest();
}

/// Most searches stop within a dozen entries. This settles those that stop in the first vector,
/// with no branch that depends on the lane.
inline std::ptrdiff_t search(const FleetState& fleet, std::size_t vehicle, const glm::vec3& death) {
  const ListView list = view_of(fleet, vehicle, death);
  const std::size_t lanes = std::min(std::min(kLanes, list.capacity - list.head), list.count);
  const Floats distance = list.from_slot(list.head, lanes);
  const std::size_t passed = list.passed(distance, lanes);
  if (HWY_UNLIKELY(passed == lanes && lanes < list.count))
    return search_long(fleet, vehicle, death);
  const Floats in_reach = hn::IfThenElseZero(hn::FirstN(kFloat, passed), distance);
  const auto age =
      hn::FindKnownFirstTrue(kFloat, hn::Eq(in_reach, hn::MaxOfLanes(kFloat, in_reach)));
  return passed == 0 ? -1 : static_cast<std::ptrdiff_t>(list.count - 1 - age);
}

#endif
