#pragma once
#if defined(__x86_64__) && __has_include(<fpu_control.h>)
#include <fpu_control.h>
#endif

#include <cfenv>
#include <cstdint>

#include "harness/io/names.h"

namespace respawn::fuel {

/// The rules are stated for rounding to nearest. The game sets its x87 unit to 53 bits, rounding
/// down.
enum class Rounding : std::uint8_t { kNearest, kDown };

inline constexpr auto kRoundings = names_of<Rounding>("nearest", "down");

/// Sets this thread's rounding for as long as it lives. Scopes do not nest.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding) : down_(rounding == Rounding::kDown) {
    if (down_) set(FE_DOWNWARD);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() {
    if (down_) set(FE_TONEAREST);
  }

 private:
  static void set(int direction) {
    std::fesetround(direction);
#ifdef _FPU_DOUBLE
    const fpu_control_t word = direction == FE_TONEAREST
                                   ? _FPU_DEFAULT
                                   : (_FPU_DEFAULT & ~_FPU_EXTENDED) | _FPU_DOUBLE | _FPU_RC_DOWN;
    _FPU_SETCW(word);
#endif
  }

  bool down_;
};

}  // namespace respawn::fuel
