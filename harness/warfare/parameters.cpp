#include "harness/warfare/parameters.h"

#include <fmt/format.h>

#include <cmath>

namespace respawn::warfare {

using enum Defect;

std::optional<std::string> ParameterInfo::refusal(double value) const {
  const auto holds = [&](const Range& each) {
    return value >= each.low && value <= each.high && std::fmod(value - each.low, each.step) == 0;
  };
  const auto text = [](const Range& each) {
    return fmt::format("{} to {}{}", each.low, each.high,
                       each.step > 1 ? fmt::format(" by {}", each.step) : "");
  };
  if (holds(range) || (more && holds(*more))) return std::nullopt;
  return fmt::format("{} is {}, out of its range of {}{}", key, value, text(range),
                     more ? ", or " + text(*more) : "");
}

bool can_reach(const Parameters& settings, Defect defect) {
  switch (defect) {
    case kMode5GearLoss:
      return settings.penalty == 5;
    case kAmbulancePreviewMismatch:
    case kEnemyAmbulance:
      return settings.mobile > 0;
    case kOrphanedMashMarker:
      return settings.mash > 0;
    case kClassicHotCamp:
      return settings.camps_mode == 1 && settings.camps_rule > 0;
    case kAiStaleCandidates:
      return settings.ai_teams > 0 && (settings.camps_mode > 0 || settings.mobile > 0);
    case kAiLoadoutTier:
    case kSquadIgnoresTakeover:
      return settings.ai_teams > 0;
    case kAssistNeverPaid:
      return settings.bounty > 0;
    default:
      return true;
  }
}

std::string_view also_needs(Defect defect) {
  if (defect == kZeroCampTown) return "threeway";
  if (defect == kOrphanedMashMarker) return "a class with the officer role";
  const bool about_ai =
      Defects{kAiLoadoutTier, kAiStaleCandidates, kSquadIgnoresTakeover}.has(defect);
  return about_ai ? "an AI respawn path that is started" : "";
}

}  // namespace respawn::warfare
