#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "harness/model/rules.h"

namespace respawn::harness {

enum class Invariant : std::uint8_t {
  kInBounds,
  kParkedFlat,
  kSaveRules,
  kClearRules,
  kSearchRules,
  kIdleFlat,
  kSafeSaves,
  kSafeRespawn,
  kFinite,
  kOneDeath,
};

using Invariants = EnumSet<Invariant>;

inline constexpr auto kInvariants =
    names_of<Invariant>("in-bounds", "parked-flat", "save-rules", "clear-rules", "search-rules",
                        "idle-flat", "safe-saves", "safe-respawn", "finite", "one-death");

inline constexpr auto kClaims =
    names_of<Invariant>("no crash, and no entry lost or changed", "a parked vehicle stops saving",
                        "it saves what the game would", "it clears when the game would",
                        "it respawns where the game would", "rocking and spinning stop saving",
                        "every entry is a safe place", "no respawn in water or out of area",
                        "a NaN does not poison the list", "one cutscene a death");

inline constexpr Invariants kAllInvariants{kInvariants};
inline constexpr Invariants kRequiredInvariants{Invariant::kInBounds, Invariant::kParkedFlat,
                                                Invariant::kSaveRules, Invariant::kClearRules,
                                                Invariant::kSearchRules};

/// The invariant that a defect breaks when it alone is switched on.
Invariant broken_by(Defect defect);

/// What a rule set's defects say that it breaks.
Invariants predicted_breaks(const Rules& rules);

/// From "a,b". Throws InputError, naming `source`, for an unknown name.
Invariants parse_invariants(std::string_view list, const std::string& source);

template <class T>
struct PerInvariant {
  std::array<T, kInvariants.names.size()> values{};

  T& operator[](Invariant invariant) { return values[static_cast<std::size_t>(invariant)]; }
  const T& operator[](Invariant invariant) const {
    return values[static_cast<std::size_t>(invariant)];
  }
};

struct Violation {
  double time = 0;
  std::size_t line = 0;
  std::string expected;
  std::string happened;
};

/// What one run showed.
struct Outcome {
  PerInvariant<std::optional<Violation>> violations;  ///< The first of each.
  PerInvariant<std::uint64_t> checks;                 ///< Steps at which each could have broken.
  std::uint64_t frames = 0;
  std::uint64_t saves = 0;
  std::size_t list_size = 0;
  std::size_t peak_size = 0;
  bool dropped_entries = false;
  bool hung = false;

  [[nodiscard]] Invariants broken() const;
};

}  // namespace respawn::harness
