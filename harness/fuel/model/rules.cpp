#include "harness/fuel/model/rules.h"

#include "harness/io/text.h"

namespace respawn::fuel {

Rules rules_named(std::string_view name, Rules fixed) {
  if (const std::optional<Defect> alone = kDefects.find(name)) {
    fixed.defects = {*alone};
  } else if (name == "original") {
    fixed.defects = EnumSet(kDefects);
  } else if (name == "epsilon") {
    fixed.defects = EnumSet(kDefects);
    fixed.defects.remove(Defect::kSizeOverflow);
    fixed.defects.remove(Defect::kStationarySave);
    fixed.tuning.travel_gate = 0;
    if (fixed.tuning.epsilon == 0) fixed.tuning.epsilon = kSafeEpsilon;
  } else if (name != "fixed") {
    std::vector<std::string_view> known(kRuleSets.begin(), kRuleSets.end());
    known.insert(known.end(), kDefects.names.begin(), kDefects.names.end());
    throw InputError(unknown("rules", name, known));
  }
  return fixed;
}

std::string to_text(const Setting& setting, const Rules& rules) {
  if (setting.name == "min_y" && rules.tuning.min_y == Tuning{}.min_y) return "none";
  return fmt::format("{}", static_cast<float>(setting.get(rules)));
}

std::string changed_settings(const Rules& rules) {
  std::vector<std::string> changed;
  for (const Setting& setting : kSettings) {
    if (setting.get(rules) == setting.get({})) continue;
    changed.push_back(fmt::format("{}={}", setting.name, to_text(setting, rules)));
  }
  return joined(changed, " ");
}

}  // namespace respawn::fuel
