// A vector of vehicles as the rules see it, from a Frame's columns or from the game's structs.

struct Vec3s {
  Floats x, y, z;
};

HWY_INLINE Vec3s load(const Places& places, std::size_t lane) {
  return {load(places.x[lane]), load(places.y[lane]), load(places.z[lane])};
}
HWY_INLINE void store(Places& places, std::size_t lane, const Vec3s& values) {
  store(places.x[lane], values.x);
  store(places.y[lane], values.y);
  store(places.z[lane], values.z);
}
HWY_INLINE Vec3s select(Mask mask, const Vec3s& yes, const Vec3s& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

HWY_INLINE void store_where(Mask mask, Places& places, std::size_t lane, const Vec3s& values) {
  if (kLanes > 1 || any(mask)) store(places, lane, select(mask, values, load(places, lane)));
}

HWY_INLINE Floats squared(float distance) { return all(distance * distance); }

// The model's order of operations, and nothing fused, so that both round alike.
HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Floats sed(const Vec3s& a, const Vec3s& b) {
  const Vec3s apart{a.x - b.x, a.y - b.y, a.z - b.z};
  return dot(apart, apart);
}
HWY_INLINE Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y};
}

/// Only into L2, which can wait for many more lines at once than L1.
HWY_INLINE void prefetch(const void* first, std::size_t bytes = 1) {
  constexpr int kForReading = 0, kIntoL2 = 2;
  for (std::size_t byte = 0; byte < bytes; byte += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(first) + byte, kForReading, kIntoL2);
}

constexpr std::size_t kPrefetchedAhead = 64;  // vehicles

struct FromColumns {
  const float* first;
  std::size_t stride;
  const std::uint16_t* flags;

  [[nodiscard]] HWY_INLINE FromColumns at(std::size_t row) const {
    return {first + row, stride, flags + row};
  }
  HWY_INLINE Floats operator[](std::size_t column) const { return load(first[column * stride]); }
  /// Any of these Frame::Flags.
  [[nodiscard]] HWY_INLINE Mask has(unsigned which) const {
    return is_positive(load(*flags) & all_int(which));
  }
  [[nodiscard]] HWY_INLINE Mask lacks(unsigned which) const {
    return is_zero(load(*flags) & all_int(which));
  }
};

HWY_INLINE FromColumns columns_of(const Frame& frame) {
  const float* first = frame.column(Frame::kPositionX).data();
  return {first, static_cast<std::size_t>(frame.column(Frame::kPositionY).data() - first),
          frame.flags().data()};
}

/// A VehicleState's words are a Frame's first columns, then two of booleans.
struct FromStructs : StateWords {
  HWY_INLINE FromStructs(const VehicleState* states, std::size_t last) : StateWords(states, last) {}

  [[nodiscard]] HWY_INLINE Mask has(unsigned which) const { return is_positive(booleans(which)); }
  [[nodiscard]] HWY_INLINE Mask lacks(unsigned which) const { return is_zero(booleans(which)); }

 private:
  [[nodiscard]] HWY_INLINE Ints booleans(unsigned which) const {
    const auto bit_to_byte = [](unsigned bits) { return (bits & 15U) * 0x204081U & 0x1010101U; };
    return (as_ints((*this)[kBooleans]) & all_int(bit_to_byte(which))) |
           (as_ints((*this)[kBooleans + 1]) & all_int(bit_to_byte(which >> 4U)));
  }

  static constexpr std::size_t kBooleans = Frame::kDamage + 1;
  static_assert(offsetof(VehicleState, on_ground) == kBooleans * sizeof(float) &&
                offsetof(VehicleState, switching) == kBooleans * sizeof(float) + 6 &&
                std::endian::native == std::endian::little);
};

HWY_INLINE Vec3s vec3(const auto& input, std::size_t x) {
  return {input[x], input[x + 1], input[x + 2]};
}

HWY_INLINE Mask past_the_border(const Vec3s& at, const Tuning& tuning) {
  return rarely(abs(at.x) > all(tuning.area_extent)) || rarely(abs(at.z) > all(tuning.area_extent));
}

HWY_INLINE Mask out_of_area(const Vec3s& at, const Tuning& tuning) {
  return past_the_border(at, tuning) || rarely(at.y < all(tuning.min_y));
}

HWY_INLINE Mask in_bad_state(const auto& input, const Tuning& tuning) {
  return input.lacks(Frame::kAllWheelsDown) || input[Frame::kUnderwater] > all(0) ||
         input[Frame::kUpY] < all(0) || input[Frame::kVelocityY] < all(tuning.min_velocity_y) ||
         input[Frame::kSteepness] < all(tuning.min_steepness) ||
         input[Frame::kForwardY] > all(tuning.max_forward_y) ||
         input[Frame::kForwardY] < all(tuning.min_forward_y) ||
         out_of_area(vec3(input, Frame::kPositionX), tuning);
}
