// The types and operations that the kernels are written in, on Highway's vectors with one vehicle
// in each lane. one_lane.inl defines the same names for plain numbers.

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kMaxLanes> kFloat;
constexpr hn::RebindToSigned<decltype(kFloat)> kInt;
constexpr hn::Rebind<std::uint16_t, decltype(kFloat)> kShort;
constexpr std::size_t kLanes = hn::MaxLanes(kFloat);
constexpr std::size_t kStateWords = sizeof(VehicleState) / sizeof(float);

using Floats = hn::Vec<decltype(kFloat)>;
using Ints = hn::Vec<decltype(kInt)>;
using Mask = hn::Mask<decltype(kFloat)>;

/// The same value in every lane.
HWY_INLINE Floats splat(float value) { return hn::Set(kFloat, value); }
HWY_INLINE Ints splat_int(std::size_t value) {
  return hn::Set(kInt, static_cast<std::int32_t>(value));
}

HWY_INLINE Floats load(const float& first) { return hn::Load(kFloat, &first); }
HWY_INLINE Ints load(const std::int32_t& first) { return hn::Load(kInt, &first); }
HWY_INLINE Ints load(const std::uint16_t& first) {
  return hn::PromoteTo(kInt, hn::Load(kShort, &first));
}
HWY_INLINE void store(float& first, Floats values) { hn::Store(values, kFloat, &first); }
HWY_INLINE void store(std::int32_t& first, Ints values) { hn::Store(values, kInt, &first); }
HWY_INLINE void store(std::uint16_t& first, Ints values) {
  hn::Store(hn::DemoteTo(kShort, values), kShort, &first);
}

HWY_INLINE Mask operator&&(Mask a, Mask b) { return hn::And(a, b); }
HWY_INLINE Mask operator||(Mask a, Mask b) { return hn::Or(a, b); }
HWY_INLINE Mask operator!(Mask mask) { return hn::Not(mask); }
HWY_INLINE Mask and_not(Mask yes, Mask no) { return hn::AndNot(no, yes); }
/// A hint for the branches of one_lane.inl. A vector has no branch here.
HWY_INLINE Mask unlikely(Mask mask) { return mask; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloat, mask); }
HWY_INLINE Mask first_lanes(std::size_t count) { return hn::FirstN(kFloat, count); }

/// Bit 0 is the first lane.
HWY_INLINE std::uint64_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(kFloat, mask, bytes.data());
  return bytes[0] | std::uint64_t{bytes[1]} << 8U;
}
HWY_INLINE Mask mask_of(std::uint64_t bits) {
  return hn::LoadMaskBits(kFloat, std::bit_cast<std::array<std::uint8_t, 8>>(bits).data());
}

HWY_INLINE Floats select(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Ints select(Mask mask, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(kInt, mask), yes, no);
}
HWY_INLINE Floats zero_unless(Mask mask, Floats values) { return hn::IfThenElseZero(mask, values); }
HWY_INLINE Ints zero_unless(Mask mask, Ints values) {
  return hn::IfThenElseZero(hn::RebindMask(kInt, mask), values);
}

HWY_INLINE Floats abs(Floats values) { return hn::Abs(values); }
HWY_INLINE Ints min(Ints a, Ints b) { return hn::Min(a, b); }
HWY_INLINE Mask is_zero(Ints values) { return hn::RebindMask(kFloat, values == hn::Zero(kInt)); }
HWY_INLINE Mask is_positive(Ints values) { return hn::RebindMask(kFloat, values > hn::Zero(kInt)); }
template <int kBits>
HWY_INLINE Ints shift_left(Ints values) {
  return hn::ShiftLeft<kBits>(values);
}
HWY_INLINE Ints as_ints(Floats bits) { return hn::BitCast(kInt, bits); }

/// A word is 32 bits of a VehicleState. This loads four words, from `word` on, of the structs `at`,
/// `at + 4` and so on: one struct for each 128-bit block. Struct `last` stands in for any after it.
template <class D>
HWY_INLINE hn::Vec<D> load_quads(D tag, const float* word, std::size_t at, std::size_t last) {
  if constexpr (hn::MaxLanes(D{}) == 4) {
    return hn::LoadU(tag, word + std::min(at, last) * kStateWords);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_quads(half, word, at + hn::MaxLanes(half), last),
                       load_quads(half, word, at, last));
  }
}

/// Four words from `word` on, each as a vector with one struct to a lane. It is the usual 4-by-4
/// transpose in each 128-bit block: interleave single words, then pairs of them.
HWY_INLINE std::array<Floats, 4> transposed(const float* word, std::size_t last) {
  const hn::Repartition<std::uint64_t, decltype(kFloat)> pairs;
  const Ints a = as_ints(load_quads(kFloat, word, 0, last)),
             b = as_ints(load_quads(kFloat, word, 1, last));
  const Ints c = as_ints(load_quads(kFloat, word, 2, last)),
             d = as_ints(load_quads(kFloat, word, 3, last));
  const auto ab01 = hn::BitCast(pairs, hn::InterleaveLower(kInt, a, b));
  const auto cd01 = hn::BitCast(pairs, hn::InterleaveLower(kInt, c, d));
  const auto ab23 = hn::BitCast(pairs, hn::InterleaveUpper(kInt, a, b));
  const auto cd23 = hn::BitCast(pairs, hn::InterleaveUpper(kInt, c, d));
  return {hn::BitCast(kFloat, hn::InterleaveLower(pairs, ab01, cd01)),
          hn::BitCast(kFloat, hn::InterleaveUpper(pairs, ab01, cd01)),
          hn::BitCast(kFloat, hn::InterleaveLower(pairs, ab23, cd23)),
          hn::BitCast(kFloat, hn::InterleaveUpper(pairs, ab23, cd23))};
}

/// The words of a vector of VehicleStates. The compiler drops those that nothing reads.
class StateWords {
 public:
  HWY_INLINE StateWords(const VehicleState* states, std::size_t last)
      : StateWords(reinterpret_cast<const float*>(states), last) {}
  HWY_INLINE Floats operator[](std::size_t word) const { return quads_[word / 4][word % 4]; }

 private:
  HWY_INLINE StateWords(const float* word, std::size_t last)
      : quads_{transposed(word, last), transposed(word + 4, last), transposed(word + 8, last),
               transposed(word + 12, last), transposed(word + 16, last)} {}

  std::array<std::array<Floats, 4>, kStateWords / 4> quads_;
};
