// The types and operations of lanes.inl for one vehicle at a time. A Mask is a bool here, so every
// && and || in the kernels is an early exit.

constexpr std::size_t kLanes = 1;

using Floats = float;
using Ints = std::int32_t;
using Mask = bool;

using std::abs, std::min;

inline Floats splat(float value) { return value; }
inline Ints splat_int(std::size_t value) { return static_cast<Ints>(value); }

inline Floats load(float value) { return value; }
inline Ints load(Ints value) { return value; }
template <class T, class Value>
void store(T& place, Value value) {
  place = static_cast<T>(value);
}

inline Mask and_not(Mask yes, Mask no) { return yes && !no; }
HWY_INLINE Mask unlikely(Mask mask) { return HWY_UNLIKELY(mask); }
inline bool any(Mask mask) { return mask; }
inline Mask first_lanes(std::size_t count) { return count > 0; }
inline std::uint64_t bits_of(Mask mask) { return mask ? 1 : 0; }
inline Mask mask_of(std::uint64_t bits) { return bits != 0; }

template <class T>
T select(Mask mask, T yes, T no) {
  return mask ? yes : no;
}
template <class T>
T zero_unless(Mask mask, T value) {
  return mask ? value : 0;
}

inline Mask is_zero(Ints value) { return value == 0; }
inline Mask is_positive(Ints value) { return value > 0; }
template <int kBits>
Ints shift_left(Ints value) {
  return value << kBits;
}
inline Ints as_ints(Floats bits) { return std::bit_cast<Ints>(bits); }

class StateWords {
 public:
  StateWords(const VehicleState* state, std::size_t /*last*/) : state_(state) {}
  Floats operator[](std::size_t word) const {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(state_) + word * sizeof value, sizeof value);
    return value;
  }

 private:
  const VehicleState* state_;
};
