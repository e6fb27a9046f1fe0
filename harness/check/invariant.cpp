#include "harness/check/invariant.h"

#include "harness/io/input_error.h"
#include "harness/io/text.h"

namespace respawn::harness {

using enum Invariant;

Invariant broken_by(Defect defect) {
  constexpr std::array kByDefect{kInBounds,    kParkedFlat, kSafeSaves, kSafeSaves,
                                 kSafeRespawn, kFinite,     kOneDeath};
  static_assert(kByDefect.size() == kDefects.names.size());
  return kByDefect[static_cast<std::size_t>(defect)];
}

Invariants predicted_breaks(const Rules& rules) {
  Invariants broken;
  for (const Defect defect : kDefects.values()) {
    if (rules.has(defect)) broken.add(broken_by(defect));
  }
  // Only the travel gate stops a vehicle that rocks or spins from saving.
  if (rules.has(Defect::kStationarySave) || rules.epsilon > 0) broken.add(kIdleFlat);
  if (broken.has(kSafeSaves)) broken.add(kSafeRespawn);
  return broken;
}

Invariants parse_invariants(std::string_view list, const std::string& source) {
  Invariants chosen;
  for (const std::string_view part : split(list, ',')) {
    const std::string_view name = trim(part);
    const std::optional<Invariant> invariant = kInvariants.find(name);
    if (!invariant) {
      throw InputError(source, "unknown invariant " + in_quotes(name) + "; " +
                                   suggestion(name, kInvariants.names));
    }
    chosen.add(*invariant);
  }
  return chosen;
}

Invariants Outcome::broken() const {
  Invariants found;
  for (const Invariant invariant : kInvariants.values()) {
    if (violations[invariant]) found.add(invariant);
  }
  return found;
}

}  // namespace respawn::harness
