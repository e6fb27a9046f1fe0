#pragma once
#include "harness/warfare/situation.h"

namespace respawn::warfare {

struct DefectVerdict {
  Defect defect{};
  Json reproduction;  ///< Breaks its invariant with this defect alone, and on `original`. Or null.
  Json breaks_on_fixed;  ///< Null, unless the fix is wrong.

  [[nodiscard]] bool as_expected() const {
    return !reproduction.is_null() && breaks_on_fixed.is_null();
  }
};

struct Verdicts {
  std::vector<DefectVerdict> defects;
  std::size_t situations = 0;
};

/// Searches seeded random situations for each defect, and shrinks what it finds.
Verdicts verify(std::uint64_t seed);

}  // namespace respawn::warfare
