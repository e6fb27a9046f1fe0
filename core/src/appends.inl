// Writes a tick's entries to the rings. `point` is 0 for the vehicle's own position, 1 for the near
// point ahead and 2 for the far one.

/// The vehicles that one EntryWriter serves: as many as a std::uint64_t has bits.
constexpr std::size_t kBatch = 64;

/// Gathers the entries of a batch, so that writing them takes no branch per vehicle.
class EntryWriter {
 public:
  explicit EntryWriter(FleetState& fleet) : fleet_(fleet) {}

  HWY_INLINE void set_heading(std::size_t row, Ints to) { store(headings_[row % kBatch], to); }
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
    const std::size_t axis = axis_stride(fleet_.tuning.capacity), stride = fleet_.ring_stride;
    float* rings = fleet_.ring(row - row % kBatch);
    std::size_t saves = 0;
    for (const Pending& pending : pending_) {
      for_each_bit(pending.vehicles, [&](std::size_t i) {
        float* slot = rings + i * stride + pending.slot[i];
        slot[0] = pending.x[i];
        slot[axis] = pending.y[i];
        slot[2 * axis] = pending.z[i];
        slot[3 * axis] = std::bit_cast<float>(headings_[i]);
        ++saves;
      });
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
