#include "harness/fuel/oracle/overrides.h"

#include "harness/io/text.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel {
namespace {

const Setting& setting_named(std::string_view typed) {
  const std::string name = replaced(lower_case(typed), "-", "_");
  Table known{{{"setting", "default", "or"}}};
  std::vector<std::string_view> names;
  for (const Setting& setting : kSettings) {
    const std::string number = setting.number == 0 ? "" : fmt::format("vp{}", setting.number);
    if (name == setting.name || (!name.empty() && name == number)) return setting;
    known.rows.push_back({std::string(setting.name), to_text(setting, {}), number});
    names.push_back(setting.name);
  }
  const std::string hint = suggestion(typed, names);
  const std::string table = known.to_text();
  throw InputError("--set", fmt::format("unknown setting {}; {}\n{}", in_quotes(typed),
                                        hint.ends_with('?') ? hint : "these are known:",
                                        table.substr(0, table.size() - 1)));
}

float value_of(const Setting& setting, std::string_view text) {
  const auto refusal = [&](std::string_view needs) {
    return InputError("--set",
                      fmt::format("{} needs {}, not {}", setting.name, needs, in_quotes(text)));
  };
  if (setting.name == "min_y" && lower_case(text) == "none") return Tuning{}.min_y;
  const float value = parse_number<float>(text).value_or(NAN);
  if (setting.name == "drives_on_water") {
    const float truth = parse_truth(text).value_or(value);
    if (truth != 0 && truth != 1) throw refusal("0 or 1");
    return truth;
  }
  if (std::isnan(value))
    throw refusal(text.find('=') != std::string_view::npos ? "a --set of its own"
                                                           : "a number, such as 4 or 0.5");
  if (setting.name != "capacity") return value;
  if (value != std::floor(value)) throw refusal("a whole number");
  return std::clamp(value, 0.0f, 1e9f);  // for core to refuse
}

}  // namespace

Overrides::Overrides(std::span<const std::string> assignments) {
  for (const std::string_view text : assignments) {
    const std::size_t sign = text.find('=');
    const Setting& setting = setting_named(trim(text.substr(0, sign)));
    if (sign == std::string_view::npos)
      throw InputError("--set", fmt::format("{0} needs a value, as in {0}={1}", setting.name,
                                            to_text(setting, {})));
    setting.set(values_, value_of(setting, trim(text.substr(sign + 1))));
    if (!has(setting.name)) named_.push_back(&setting);
  }
  try {
    const Fleet accepted(0, values_.tuning);
  } catch (const std::invalid_argument& refusal) {
    throw InputError("--set", replaced(refusal.what(), "Tuning::", ""));
  }
}

bool Overrides::has(std::string_view name) const {
  return std::ranges::count(named_, name, &Setting::name) > 0;
}

Rules Overrides::applied_to(Rules rules) const {
  for (const Setting* setting : named_) setting->set(rules, setting->get(values_));
  return rules;
}

std::vector<std::string_view> Overrides::ignored_by(const Rules& rules) const {
  std::vector<std::string_view> names;
  for (const Setting* setting : named_) {
    const std::string_view name = setting->name;
    if (setting->get(rules) != setting->get(values_) ||
        (rules.has(Defect::kSizeOverflow) && name == "capacity") ||
        (rules.has(Defect::kStationarySave) && (name == "travel_gate" || name == "epsilon")))
      names.push_back(name);
  }
  return names;
}

std::string Overrides::words() const {
  std::string text;
  for (const Setting* setting : named_)
    text += fmt::format(" --set {}={}", setting->name, to_text(*setting, values_));
  return text;
}

Json Overrides::json() const {
  Json all = Json::object();
  for (const Setting* setting : named_)
    all[std::string(setting->name)] = as_typed(static_cast<float>(setting->get(values_)));
  return all;
}

}  // namespace respawn::fuel
