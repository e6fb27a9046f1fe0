// A vector of vehicles as the rules see it, from a Frame's columns or from the game's structs.

struct Vec3s {
  Floats x, y, z;
};

HWY_INLINE Vec3s load(const Positions& positions, std::size_t lane) {
  return {load(positions.x[lane]), load(positions.y[lane]), load(positions.z[lane])};
}
HWY_INLINE void store(Positions& positions, std::size_t lane, const Vec3s& values) {
  store(positions.x[lane], values.x);
  store(positions.y[lane], values.y);
  store(positions.z[lane], values.z);
}
HWY_INLINE Vec3s select(Mask mask, const Vec3s& yes, const Vec3s& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

/// A vector always blends and stores, which is cheaper than a branch. One lane skips the store.
HWY_INLINE void store_where(Mask mask, Positions& positions, std::size_t lane,
                            const Vec3s& values) {
  if (kLanes > 1 || any(mask)) store(positions, lane, select(mask, values, load(positions, lane)));
}
HWY_INLINE void store_where(Mask mask, auto& first, auto values) {
  if (kLanes > 1 || any(mask)) store(first, select(mask, values, load(first)));
}

HWY_INLINE Floats squared(float distance) { return splat(distance * distance); }

// The model's order of operations, and nothing fused, so that both round alike.
HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Floats squared_distance(const Vec3s& a, const Vec3s& b) {
  const Vec3s difference{a.x - b.x, a.y - b.y, a.z - b.z};
  return dot(difference, difference);
}
HWY_INLINE Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y};
}

/// Calls `visit` with the number of each set bit, from the lowest up.
HWY_INLINE void for_each_bit(std::uint64_t bits, const auto& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

HWY_INLINE void prefetch(const void* first, std::size_t bytes) {
  for (std::size_t byte = 0; byte < bytes; byte += kCacheLine)
    hwy::Prefetch(static_cast<const char*>(first) + byte);
}

constexpr std::size_t kPrefetchDistance = 128;  // vehicles

/// The kernels' `input` is a FromColumns or a FromStructs. Both give a Frame::Column by [], and
/// test Frame::Flags with has() and lacks().
struct FromColumns {
  const float* first;
  std::size_t stride;
  const std::uint16_t* flags;

  [[nodiscard]] HWY_INLINE FromColumns at(std::size_t row) const {
    return {first + row, stride, flags + row};
  }
  HWY_INLINE Floats operator[](std::size_t column) const { return load(first[column * stride]); }
  /// Whether any of these flags is set.
  [[nodiscard]] HWY_INLINE Mask has(unsigned which) const {
    return is_positive(load(*flags) & splat_int(which));
  }
  [[nodiscard]] HWY_INLINE Mask lacks(unsigned which) const {
    return is_zero(load(*flags) & splat_int(which));
  }
};

HWY_INLINE FromColumns columns_of(const Frame& frame) {
  const float* first = frame.column(Frame::kPositionX).data();
  return {first, static_cast<std::size_t>(frame.column(Frame::kPositionY).data() - first),
          frame.flags().data()};
}

/// A VehicleState's floats are in the order of a Frame's columns. Its booleans follow in two words,
/// one to a byte, in the order of the Frame's flags.
struct FromStructs : StateWords {
  HWY_INLINE FromStructs(const VehicleState* states, std::size_t last) : StateWords(states, last) {}

  [[nodiscard]] HWY_INLINE Mask has(unsigned which) const { return !lacks(which); }
  [[nodiscard]] HWY_INLINE Mask lacks(unsigned which) const {
    // Fills byte i for each bit i of the low four, since in C any bit makes a boolean true. The
    // first product has the four shifted by 0, 7, 14 and 21, and the mask keeps one bit of each.
    const auto bytes_for = [](unsigned bits) {
      return (((bits & 0xFU) * 0x00204081U) & 0x01010101U) * 0xFFU;
    };
    return is_zero((as_ints((*this)[kBooleans]) & splat_int(bytes_for(which))) |
                   (as_ints((*this)[kBooleans + 1]) & splat_int(bytes_for(which >> 4U))));
  }

 private:
  static constexpr std::size_t kBooleans = Frame::kDamage + 1;
  static_assert(offsetof(VehicleState, on_ground) == kBooleans * sizeof(float) &&
                offsetof(VehicleState, switching) == kBooleans * sizeof(float) + 6 &&
                std::endian::native == std::endian::little);
};

/// Three columns, from column `x` on.
HWY_INLINE Vec3s vec3(const auto& input, std::size_t x) {
  return {input[x], input[x + 1], input[x + 2]};
}

HWY_INLINE Mask outside_extent(const Vec3s& at, const Tuning& tuning) {
  return unlikely(abs(at.x) > splat(tuning.area_extent)) ||
         unlikely(abs(at.z) > splat(tuning.area_extent));
}

HWY_INLINE Mask out_of_area(const Vec3s& at, const Tuning& tuning) {
  return outside_extent(at, tuning) || unlikely(at.y < splat(tuning.min_y));
}

HWY_INLINE Mask in_bad_state(const auto& input, const Tuning& tuning) {
  return input.lacks(Frame::kAllWheelsDown) || input[Frame::kUnderwater] > splat(0) ||
         input[Frame::kUpY] < splat(0) || input[Frame::kVelocityY] < splat(tuning.min_velocity_y) ||
         input[Frame::kSteepness] < splat(tuning.min_steepness) ||
         input[Frame::kForwardY] > splat(tuning.max_forward_y) ||
         input[Frame::kForwardY] < splat(tuning.min_forward_y) ||
         out_of_area(vec3(input, Frame::kPositionX), tuning);
}
