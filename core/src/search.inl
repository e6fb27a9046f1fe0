// The backward farthest-within-the-radius search. Included once per instruction set.
// An entry's age is 0 for the newest, 1 for the one before, and so on.

/// One list, seen from a death position.
struct Distances {
  const float* ring;
  std::size_t capacity;
  std::size_t head;
  std::size_t count;
  Vec3s death;
  Floats radius_squared;

  [[nodiscard]] HWY_INLINE Floats from_slot(std::size_t slot) const {
    const float* x = ring + slot;
    return sed({hn::LoadU(kFloat, x), hn::LoadU(kFloat, x + capacity),
                hn::LoadU(kFloat, x + 2 * capacity)},
               death);
  }

  /// How many of the first `lanes` the search passes before one stops it.
  [[nodiscard]] HWY_INLINE std::size_t passed(Floats distance, std::size_t lanes) const {
    const Mask stops = hn::Not(hn::Lt(distance, radius_squared));
    return std::min(static_cast<std::size_t>(hn::FindFirstTrue(kFloat, stops)), lanes);
  }

  [[nodiscard]] HWY_INLINE std::size_t wrap(std::size_t slot) const {
    return slot == capacity ? 0 : slot;
  }
};

HWY_INLINE Distances distances(const FleetState& fleet, std::size_t vehicle,
                               const glm::vec3& death) {
  return {fleet.ring(vehicle),
          fleet.tuning.capacity,
          static_cast<std::size_t>(fleet.cursors[kHead][vehicle]),
          static_cast<std::size_t>(fleet.cursors[kCount][vehicle]),
          {all(death.x), all(death.y), all(death.z)},
          all(fleet.search_radius_squared)};
}

/// Per lane, the greatest distance so far and the age of the vector that had it first.
struct Farthest {
  Floats distance;
  Ints age;

  HWY_INLINE void offer(Floats candidate, std::size_t first_age) {
    age = select(hn::Gt(candidate, distance), all_int(first_age), age);
    distance = hn::Max(distance, candidate);
  }

  [[nodiscard]] HWY_INLINE std::ptrdiff_t winning_age() const {
    const Mask tied = hn::Eq(distance, hn::MaxOfLanes(kFloat, distance));
    const Ints ages = select(tied, hn::Add(age, hn::Iota(kInt, 0)), all_int(INT32_MAX));
    return hn::GetLane(hn::MinOfLanes(kInt, ages));
  }
};

HWY_NOINLINE inline std::ptrdiff_t search_long(const FleetState& fleet, std::size_t vehicle,
                                               const glm::vec3& death) {
  const Distances list = distances(fleet, vehicle, death);
  Farthest farthest{all(-1), all_int(0)};
  std::size_t slot = list.head;
  std::size_t age = 0;
  while (age < list.count) {
    // A partial vector: up to an aligned slot, the ring's seam, the oldest entry or the stop.
    const std::size_t lanes =
        std::min(std::min(kLanes - slot % kLanes, list.capacity - slot), list.count - age);
    const Floats partial = list.from_slot(slot);
    const std::size_t passed = list.passed(partial, lanes);
    farthest.offer(hn::IfThenElse(hn::FirstN(kFloat, passed), partial, all(-1)), age);
    if (passed < lanes) break;
    age += lanes;
    slot = list.wrap(slot + lanes);

    while (age + kLanes <= list.count && slot + kLanes <= list.capacity) {
      const Floats whole = list.from_slot(slot);
      if (HWY_UNLIKELY(any(hn::Ge(whole, list.radius_squared)))) break;
      farthest.offer(whole, age);
      age += kLanes;
      slot = list.wrap(slot + kLanes);
    }
  }
  return static_cast<std::ptrdiff_t>(list.count) - 1 - farthest.winning_age();
}

/// Most searches end within a dozen entries: one vector, and no branch that depends on where.
inline std::ptrdiff_t search(const FleetState& fleet, std::size_t vehicle, const glm::vec3& death) {
  const Distances list = distances(fleet, vehicle, death);
  const std::size_t lanes = std::min(std::min(kLanes, list.capacity - list.head), list.count);
  const Floats distance = list.from_slot(list.head);
  const std::size_t passed = list.passed(distance, lanes);
  if (HWY_UNLIKELY(passed == lanes && lanes < list.count)) {
    return search_long(fleet, vehicle, death);
  }
  const Floats in_reach = hn::IfThenElseZero(hn::FirstN(kFloat, passed), distance);
  const auto age =
      hn::FindKnownFirstTrue(kFloat, hn::Eq(in_reach, hn::MaxOfLanes(kFloat, in_reach)));
  return passed == 0 ? -1 : static_cast<std::ptrdiff_t>(list.count - 1 - age);
}
