// Writes a tick's entries to the rings. `point` is 0 for the vehicle's own position, 1 for the near
// point ahead and 2 for the far one.

HWY_INLINE void write_entry(float* slot, std::size_t capacity, float x, float y, float z,
                            PackedHeading heading) {
  slot[0] = x;
  slot[axis_stride(capacity)] = y;
  slot[2 * axis_stride(capacity)] = z;
  slot[3 * axis_stride(capacity)] = std::bit_cast<float>(heading);
}

/// The vehicles that one EntryWriter serves: as many as a std::uint64_t has bits.
constexpr std::size_t kBatch = 64;

#if RESPAWN_ONE_LANE

/// Writes each entry at once. With one lane, add() is called only for a vehicle that saves.
class EntryWriter {
 public:
  explicit EntryWriter(FleetState& fleet) : fleet_(fleet) {}

  void set_heading(std::size_t /*row*/, Ints heading) { heading_ = heading; }
  HWY_INLINE void add(std::size_t /*point*/, std::size_t row, Mask /*saving*/, Ints slot,
                      const Vec3s& at) {
    write_entry(fleet_.ring(row) + slot, fleet_.tuning.capacity, at.x, at.y, at.z, heading_);
    ++saves_;
  }
  std::size_t finish(std::size_t /*row*/) { return saves_; }

 private:
  FleetState& fleet_;
  PackedHeading heading_ = 0;
  std::size_t saves_ = 0;
};

#else

/// Gathers the entries of a batch, so that writing them takes no branch per vehicle.
class EntryWriter {
 public:
  explicit EntryWriter(FleetState& fleet) : fleet_(fleet) {}

  HWY_INLINE void set_heading(std::size_t row, Ints heading) {
    store(headings_[row % kBatch], heading);
  }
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
                    pending.z[i], headings_[i]);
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
  alignas(sizeof(Floats)) std::array<PackedHeading, kBatch> headings_;
  FleetState& fleet_;
};

#endif
