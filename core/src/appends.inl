// Writes a tick's entries to the rings. `point` is 0 for the vehicle's own position, 1 for the near
// point ahead and 2 for the far one.

HWY_INLINE void write_entry(float* slot, std::size_t capacity, float x, float y, float z) {
  slot[0] = x;
  slot[axis_stride(capacity)] = y;
  slot[2 * axis_stride(capacity)] = z;
}

/// The vehicles that one EntryWriter serves: as many as a std::uint64_t has bits.
constexpr std::size_t kBatch = 64;

#if RESPAWN_ONE_LANE

/// Writes each entry at once. With one lane, add() is called only for a vehicle that saves.
class EntryWriter {
 public:
  explicit EntryWriter(FleetState& fleet) : fleet_(fleet) {}

  HWY_INLINE void add(std::size_t /*point*/, std::size_t row, Mask /*saving*/, Ints slot,
                      const Vec3s& at) {
    write_entry(fleet_.ring(row) + slot, fleet_.tuning.capacity, at.x, at.y, at.z);
    ++saves_;
  }
  std::size_t finish(std::size_t /*row*/) { return saves_; }

 private:
  FleetState& fleet_;
  std::size_t saves_ = 0;
};

#else

/// Gathers the entries of a batch, so that writing them takes no branch per vehicle.
class EntryWriter {
 public:
  explicit EntryWriter(FleetState& fleet) : fleet_(fleet) {}

  HWY_INLINE void add(std::size_t point, std::size_t row, Mask saving, Ints slot, const Vec3s& at) {
    Pending& pending = pending_[point];
    const std::size_t i = row % kBatch;
    store(pending.x[i], at.x);
    store(pending.y[i], at.y);
    store(pending.z[i], at.z);
    store(pending.slot[i], slot);
    pending.vehicles |= bits_of(saving) << i;
  }

  /// `row` is any of the batch. Returns the entries written.
  HWY_INLINE std::size_t finish(std::size_t row) {
    const std::size_t capacity = fleet_.tuning.capacity, stride = fleet_.ring_stride;
    float* rings = fleet_.ring(row - row % kBatch);
    std::size_t saves = 0;
    for (const Pending& pending : pending_) {
      for (std::uint64_t remaining = pending.vehicles; remaining != 0;
           remaining &= remaining - 1, ++saves) {
        const auto i = static_cast<std::size_t>(std::countr_zero(remaining));
        write_entry(rings + i * stride + pending.slot[i], capacity, pending.x[i], pending.y[i],
                    pending.z[i]);
      }
    }
    return saves;
  }

 private:
  struct Pending {
    alignas(sizeof(Floats)) std::array<float, kBatch> x, y, z;
    alignas(sizeof(Floats)) std::array<std::int32_t, kBatch> slot;
    std::uint64_t vehicles = 0;  // bit i is set if vehicle i of the batch saves this point
  };

  std::array<Pending, 3> pending_;
  FleetState& fleet_;
};

#endif

/// Fetches the slots that the next entries will take. Stores that miss the cache complete one after
/// another, while prefetches overlap.
HWY_INLINE void prefetch_next_slots(const FleetState& fleet, std::size_t row) {
  const std::size_t axis = axis_stride(fleet.tuning.capacity);
  for (std::size_t vehicle = row; vehicle < row + kLanes; ++vehicle) {
    const float* x = fleet.ring(vehicle) + fleet.head(vehicle) - 1;
    prefetch(x);
    prefetch(x + axis);
    prefetch(x + 2 * axis);
  }
}
