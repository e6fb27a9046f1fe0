#include <cctype>
#include <map>
#include <unordered_map>

#include "harness/fuel/trace/trace_layout.h"

namespace respawn::fuel {
namespace {

using Units = std::map<std::string, double, std::less<>>;

const Units* units_of(Field field) {
  static const Units times{
      {"s", 1},     {"sec", 1},       {"secs", 1},    {"second", 1},          {"seconds", 1},
      {"ms", 1e-3}, {"millis", 1e-3}, {"msec", 1e-3}, {"milliseconds", 1e-3}, {"us", 1e-6},
      {"ns", 1e-9}, {"min", 60},      {"h", 3600}};
  static const Units lengths{{"m", 1},       {"metre", 1},    {"metres", 1}, {"meter", 1},
                             {"meters", 1},  {"cm", 0.01},    {"mm", 1e-3},  {"km", 1000},
                             {"ft", 0.3048}, {"feet", 0.3048}};
  static const Units speeds{{"ms", 1},        {"mps", 1},       {"ms1", 1},      {"cms", 0.01},
                            {"kmh", 1 / 3.6}, {"kph", 1 / 3.6}, {"mph", 0.44704}};
  if (field == Field::kTime) return &times;
  if (field <= Field::kZ || field == Field::kGroundY) return &lengths;
  return field <= Field::kVelocityZ ? &speeds : nullptr;
}

using Spellings = std::unordered_map<std::string, Heading>;

Spellings all_spellings() {
  Spellings known;
  for (const Field field : kFields.values()) known[name_key(kFields[field])] = {field, "", 0};
  int rank = 0;
  for (const char* name : {"time", "currentracetime", "elapsedtime", "elapsed", "simtime",
                           "sessiontime", "gametime", "seconds", "timestamp"}) {
    known[name] = {Field::kTime, "", ++rank};
  }
  const auto add_vector = [&](Field x, std::initializer_list<std::string> stems) {
    for (const std::string& stem : stems) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Heading heading{static_cast<Field>(index_of(x) + axis), "", 1};
        known.emplace(stem + "xyz"[axis], heading);
        known.emplace("xyz"[axis] + stem, heading);
      }
    }
  };
  add_vector(Field::kX, {"pos", "position", "loc", "location", "worldposition", "world", "coord"});
  add_vector(Field::kVelocityX, {"v", "vel", "velocity", "worldvelocity"});
  add_vector(Field::kForwardX, {"fwd", "forward", "dir", "direction", "worldforwarddir"});
  return known;
}

}  // namespace

std::string name_key(std::string_view text) {
  std::string key = lower_case(text);
  for (const std::string_view micro : {"µ", "μ"}) {
    if (key.find(micro) != std::string::npos) key = replaced(key, micro, "u");
  }
  std::erase_if(key, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return key;
}

Heading read_heading(std::string_view text) {
  static const Spellings known = all_spellings();
  const std::size_t bracket = std::min(text.find_first_of("(["), text.size());
  const std::string key = name_key(text.substr(0, bracket));
  if (const auto exact = known.find(key); exact != known.end()) {
    return {exact->second.field, name_key(text.substr(bracket)), exact->second.rank};
  }
  // A unit may end the name, as in x_m or TimestampMS.
  constexpr std::size_t kLongestUnit = 12;
  for (std::size_t length = 1; length < std::min(key.size(), kLongestUnit + 1); ++length) {
    const std::string unit = key.substr(key.size() - length);
    const auto stem = known.find(key.substr(0, key.size() - length));
    if (stem == known.end()) continue;
    const Units* units = units_of(stem->second.field.value_or(Field::kEvent));
    if (units != nullptr && units->contains(unit)) {
      return {stem->second.field, unit, stem->second.rank + (units->at(unit) == 1 ? 1 : 20)};
    }
  }
  const std::size_t underscore = text.rfind('_');
  std::string unit = name_key(text.substr(bracket));
  if (unit.empty() && underscore != std::string_view::npos) {
    const std::string last = name_key(text.substr(underscore));
    if (units_of(Field::kTime)->contains(last) || units_of(Field::kX)->contains(last)) unit = last;
  }
  return {std::nullopt, unit, 0};
}

std::optional<double> unit_scale(Field field, std::string_view unit) {
  const Units* units = units_of(field);
  if (units == nullptr || unit.empty()) return 1;
  const auto found = units->find(unit);
  return found == units->end() ? std::nullopt : std::optional(found->second);
}

}  // namespace respawn::fuel
