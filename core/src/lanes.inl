// Vector types and the checks that the kernels share. Included once per instruction set.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMaxLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ShortTag = hn::Rebind<std::uint16_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

constexpr FloatTag kFloat;
constexpr IntTag kInt;
constexpr ShortTag kShort;
constexpr std::size_t kLanes = hn::MaxLanes(kFloat);

struct Vec3s {
  Floats x, y, z;
};

HWY_INLINE Floats all(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Ints all_int(std::size_t value) {
  return hn::Set(kInt, static_cast<std::int32_t>(value));
}
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloat, mask); }

/// Bit 0 is the first lane.
HWY_INLINE std::uint64_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(kFloat, mask, bytes.data());
  return bytes[0] | std::uint64_t{bytes[1]} << 8U;
}

HWY_INLINE Ints select(Mask mask, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(kInt, mask), yes, no);
}
HWY_INLINE Vec3s select(Mask mask, const Vec3s& yes, const Vec3s& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

// The model's order of operations, and no MulAdd, so that both round alike.
HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) {
  return hn::Add(hn::Add(hn::Mul(a.x, b.x), hn::Mul(a.y, b.y)), hn::Mul(a.z, b.z));
}
HWY_INLINE Floats sed(const Vec3s& a, const Vec3s& b) {
  const Vec3s apart{hn::Sub(a.x, b.x), hn::Sub(a.y, b.y), hn::Sub(a.z, b.z)};
  return dot(apart, apart);
}
HWY_INLINE Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {hn::Sub(hn::Mul(a.y, b.z), hn::Mul(b.y, a.z)),
          hn::Sub(hn::Mul(a.z, b.x), hn::Mul(b.z, a.x)),
          hn::Sub(hn::Mul(a.x, b.y), hn::Mul(b.x, a.y))};
}

/// One vector of rows from a set of columns. T is float or const float.
template <class T>
struct Rows {
  T* first;
  std::size_t stride;

  [[nodiscard]] HWY_INLINE Rows at(std::size_t row) const { return {first + row, stride}; }
  HWY_INLINE Floats operator[](std::size_t column) const {
    return hn::Load(kFloat, first + column * stride);
  }
  [[nodiscard]] HWY_INLINE Vec3s vec3(std::size_t x) const {
    return {(*this)[x], (*this)[x + 1], (*this)[x + 2]};
  }
  HWY_INLINE void store(std::size_t column, Floats value) const {
    hn::Store(value, kFloat, first + column * stride);
  }
  HWY_INLINE void store(std::size_t x, const Vec3s& value) const {
    store(x, value.x);
    store(x + 1, value.y);
    store(x + 2, value.z);
  }
};

HWY_INLINE Rows<float> rows_of(Columns<float>& columns) { return {columns[0], columns.stride()}; }
HWY_INLINE Rows<const float> rows_of(const Frame& frame) {
  const float* first = frame.column(Frame::kPositionX).data();
  return {first, static_cast<std::size_t>(frame.column(Frame::kPositionY).data() - first)};
}

HWY_INLINE Ints load_flags(const std::uint16_t* flags) {
  return hn::PromoteTo(kInt, hn::Load(kShort, flags));
}
HWY_INLINE Mask has(Ints flags, std::size_t flag) {
  return hn::RebindMask(kFloat, hn::TestBit(flags, all_int(flag)));
}

HWY_INLINE Mask out_of_area(Floats x, Floats z, const Tuning& tuning) {
  const Floats extent = all(tuning.area_extent);
  return hn::Or(hn::Gt(hn::Abs(x), extent), hn::Gt(hn::Abs(z), extent));
}

HWY_INLINE Mask in_bad_state(Rows<const float> input, Ints flags, const Tuning& tuning) {
  Mask bad = out_of_area(input[Frame::kPositionX], input[Frame::kPositionZ], tuning);
  bad = hn::Or(bad, hn::Lt(input[Frame::kUpY], all(0)));
  bad = hn::Or(bad, hn::Not(has(flags, Frame::kAllWheelsDown)));
  bad = hn::Or(bad, hn::Lt(input[Frame::kVelocityY], all(tuning.min_velocity_y)));
  bad = hn::Or(bad, hn::Lt(input[Frame::kSteepness], all(tuning.min_steepness)));
  bad = hn::Or(bad, hn::Gt(input[Frame::kForwardY], all(tuning.max_forward_y)));
  bad = hn::Or(bad, hn::Lt(input[Frame::kForwardY], all(tuning.min_forward_y)));
  return hn::Or(bad, hn::Gt(input[Frame::kUnderwater], all(0)));
}
