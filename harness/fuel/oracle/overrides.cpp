#include "harness/fuel/oracle/overrides.h"

#include "harness/fuel/oracle/run.h"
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

constexpr float kMaxDriveSeconds = 600;

/// Empty if the drive and its reset go as they must. Only the whole drive needs to have saved
/// twice.
std::string fault_of_drive(const Rules& rules, const std::string& scenario, bool is_whole) {
  const Tuning& tuning = rules.tuning;
  const char* refusal = nullptr;  // why a tick could not save the vehicle's own position
  Causes other_deaths = 0;
  int saving_ticks = 0;
  bool found_entry = false;
  const auto on_frame = [&](const FrameResult& frame) {
    other_deaths |= frame.death.causes & ~Causes{kReset};
    found_entry = frame.respawn && frame.respawn->source == Respawn::Source::kList;
  };
  const auto on_call = [&](const Call& call) {
    if (call.added() > 0) ++saving_ticks;
    if (call.kind == Call::kSave && call.tick->points[0].refused != nullptr)
      refusal = call.tick->points[0].refused;
  };
  ModelSubject model(rules);
  run(model, parse_scenario(scenario), {{InvariantSet()}, Rounding::kNearest, on_frame, on_call});

  if (other_deaths != 0)
    return fmt::format("the vehicle dies ({})", joined(cause_names(other_deaths)));
  if (refusal != nullptr) return "nothing is saved, because " + with_numbers(refusal, tuning);
  const std::string apart = fmt::format("spacing={}, travel_gate={} and save_interval={}",
                                        tuning.spacing, tuning.travel_gate, tuning.save_interval);
  if (!found_entry) {
    return fmt::format(
        "the reset finds no entry: search_radius={} is too small for far_ahead={}, {}",
        tuning.search_radius, tuning.far_ahead, apart);
  }
  return is_whole && saving_ticks < 2 ? "only the first tick saves, given " + apart : "";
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

Invariants invariants_with_plain_drive() {
  static const std::vector<Invariant> rows = [] {
    std::vector<Invariant> all(kInvariantTable.begin(), kInvariantTable.end());
    all.push_back({"plain-drive", "with these numbers a drive saves, and a reset finds it", true});
    return all;
  }();
  return rows;
}

CheckResult judge_plain_drive(const Rules& rules) {
  const Tuning& tuning = rules.tuning;
  // At 10 m/s, or slower in a game whose distances are all smaller than FUEL's.
  const float speed = std::clamp(
      std::max({tuning.spacing, tuning.travel_gate, farthest_ahead(tuning)}), 0.01f, 10.0f);
  const float height = std::max(0.0f, std::ceil(tuning.min_y + 1));
  const auto seconds =
      static_cast<int>(std::clamp(0.9f * tuning.area_extent / speed, 1.0f, kMaxDriveSeconds));
  for (int until = 1; until <= seconds; ++until) {
    const std::string scenario = fmt::format(
        "scenario 1\ndrive 0 {} 0 facing 1 0 0 at {} for {} s\nreset\n", height, speed, until);
    const std::string fault = fault_of_drive(rules, scenario, until == seconds);
    if (fault.empty()) continue;
    // `replay` does not judge the numbers, so only the whole command repeats this.
    return Finding{.expected = "a drive on level ground saves, and a reset after it finds an entry",
                   .happened = "with the numbers of --set, " + fault,
                   .counterexample = scenario,
                   .replays = false};
  }
  return kHolds;
}

}  // namespace respawn::fuel
