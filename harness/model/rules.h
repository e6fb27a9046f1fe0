#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

#include "harness/io/names.h"

namespace respawn::harness {

enum class Defect : std::uint8_t {
  kSizeOverflow,
  kStationarySave,
  kBadFirstSave,
  kUncheckedProjection,
  kRespawnLoop,
  kNanPoison,
  kDoubleDeath,
};

inline constexpr auto kDefects =
    names_of<Defect>("size-overflow", "stationary-save", "bad-first-save", "unchecked-projection",
                     "respawn-loop", "nan-poison", "double-death");

/// The notes on the game call four dot products squared distances. kSed takes them at their word.
enum class Angles : std::uint8_t { kDot, kSed };

/// One version of FUEL's rules. The default is `fixed`.
struct Rules {
  EnumSet<Defect> defects;
  float epsilon = 0;  ///< Above 0, the epsilon fixes stationary-save instead of the travel gate.
  std::uint32_t capacity = 256;
  Angles angles = Angles::kDot;

  [[nodiscard]] bool has(Defect defect) const { return defects.has(defect); }
  bool operator==(const Rules&) const = default;
};

inline constexpr float kSafeEpsilon = 0.02f;
inline constexpr std::array<std::string_view, 3> kRuleSets{"original", "epsilon", "fixed"};

/// One of kRuleSets, or a defect's name for `fixed` with that defect alone switched on.
inline std::optional<Rules> rules_named(std::string_view name) {
  Rules rules;
  if (name == "fixed") return rules;
  if (const std::optional<Defect> alone = kDefects.find(name)) {
    rules.defects.add(*alone);
    return rules;
  }
  rules.defects = EnumSet(kDefects);
  if (name == "original") return rules;
  if (name != "epsilon") return std::nullopt;
  rules.defects.remove(Defect::kSizeOverflow);
  rules.defects.remove(Defect::kStationarySave);
  rules.epsilon = kSafeEpsilon;
  return rules;
}

}  // namespace respawn::harness
