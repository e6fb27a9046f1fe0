#pragma once
#include <cfenv>
#include <cstdint>

#include "harness/io/names.h"

namespace respawn::fuel {

/// The rules are stated for rounding to nearest. The game sets its x87 unit to round down.
enum class Rounding : std::uint8_t { kNearest, kDown };

inline constexpr auto kRoundings = names_of<Rounding>("nearest", "down");

/// Sets this thread's rounding for as long as it lives. Scopes do not nest.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding) : down_(rounding == Rounding::kDown) {
    if (down_) std::fesetround(FE_DOWNWARD);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() {
    if (down_) std::fesetround(FE_TONEAREST);
  }

 private:
  bool down_;
};

}  // namespace respawn::fuel
