#include "harness/play/trace/column_names.h"

#include <cctype>
#include <map>
#include <numbers>
#include <unordered_map>

#include "harness/io/csv.h"

namespace respawn::fuel {
namespace {

using Units = std::map<std::string, double, std::less<>>;

Units units_from(std::initializer_list<std::pair<std::string_view, double>> spellings) {
  Units units;
  for (const auto& [names, scale] : spellings) {
    for (const std::string_view name : split(names, ' ')) units.emplace(name, scale);
  }
  return units;
}

/// A slash is a p, so that m/s is never taken for milliseconds.
const Units& units_of(Field field) {
  static const Units times = units_from({{"s sec secs second seconds", 1},
                                         {"ms millis msec milliseconds", 1e-3},
                                         {"us micros usec microseconds", 1e-6},
                                         {"ns nanos nsec nanoseconds", 1e-9},
                                         {"min", 60},
                                         {"h", 3600},
                                         {"d days", 86400}});
  static const Units lengths = units_from({{"m metre metres meter meters", 1},
                                           {"cm centimetres centimeters", 0.01},
                                           {"mm millimetres millimeters", 1e-3},
                                           {"dm", 0.1},
                                           {"km", 1000},
                                           {"ft feet", 0.3048}});
  static const Units speeds = units_from({{"ms mps ms1 mpsec", 1},
                                          {"cms cmps", 0.01},
                                          {"mmps", 1e-3},
                                          {"dmps", 0.1},
                                          {"kmps", 1000},
                                          {"ftps fps", 0.3048},
                                          {"kmh kph kmph", 1 / 3.6},
                                          {"mph", 0.44704}});
  static const Units angles = units_from(
      {{"deg degree degrees dd", 1}, {"rad radians", 180 / std::numbers::pi}, {"e7 dege7", 1e-7}});
  static const Units shares = units_from({{"pct percent", 0.01}});
  static const Units none;
  if (field == Field::kTime) return times;
  if (is_length(field) || field == Field::kUnderwater) return lengths;
  if (is_angle(field)) return angles;
  if (field == Field::kDamage) return shares;
  return is_axis(field, Field::kVelocityX) ? speeds : none;
}

/// Whether the heading is one of `stems` and then one of `endings`.
bool is_made_of(std::string_view heading, std::string_view stems, std::string_view endings) {
  const std::string key = name_key(heading);
  const std::vector<std::string_view> ends = split(endings, '|');
  return std::ranges::any_of(split(stems, '|'), [&](std::string_view stem) {
    return key.starts_with(stem) && std::ranges::count(ends, key.substr(stem.size())) > 0;
  });
}

using Spellings = std::unordered_map<std::string, Heading>;

Spellings all_spellings() {
  Spellings known;
  for (const Field field : kFields.values()) known[name_key(kFields[field])] = {field, "", 0};
  int rank = 0;
  for (const char* name :
       {"time", "currentracetime", "elapsedtime", "elapsed", "simtime", "sessiontime", "gametime",
        "seconds", "timestamp", "datetime", "utc", "utctime", "timeutc", "gpstime", "unixtime"}) {
    known[name] = {Field::kTime, "", ++rank};
  }
  for (const auto& [field, names] :
       {std::pair{Field::kLongitude, "longitude lon lng long"},
        {Field::kLatitude, "latitude lat"},
        {Field::kAltitude, "altitude alt altitudemsl altmsl elevation ele height"}}) {
    for (const std::string_view name : split(names, ' ')) {
      known.emplace(name, Heading{field, "", ++rank});
      known.emplace("gps" + std::string(name), Heading{field, "", ++rank});
    }
  }
  const auto add_vector = [&](Field x, std::initializer_list<std::string> stems) {
    for (const std::string& stem : stems) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Heading heading{axis_of(x, axis), "", 1};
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
  if (key == "\xB0") return "deg";  // in Latin-1
  for (const auto& [sign, word] : {std::pair{"µ", "u"}, {"μ", "u"}, {"%", "pct"}, {"°", "deg"}}) {
    if (key.find(sign) != std::string::npos) key = replaced(key, sign, word);
  }
  std::erase_if(key, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return key;
}

Heading read_heading(std::string_view text) {
  static const Spellings known = all_spellings();
  const std::size_t bracket = std::min(text.find_first_of("(["), text.size());
  const std::string key = name_key(text.substr(0, bracket));
  const std::string_view inside = text.substr(std::min(bracket + 1, text.size()));
  const std::string bracketed(trim(inside.substr(0, inside.find_last_of(")]"))));
  if (const auto exact = known.find(key); exact != known.end())
    return {exact->second.field, bracketed, exact->second.rank};
  // A unit may end the name, as in x_m or TimestampMS.
  constexpr std::size_t kLongestUnit = 12;
  for (std::size_t length = 1; length < std::min(key.size(), kLongestUnit + 1); ++length) {
    const std::string unit = key.substr(key.size() - length);
    const auto stem = known.find(key.substr(0, key.size() - length));
    if (stem == known.end()) continue;
    const Units& units = units_of(stem->second.field.value_or(Field::kEvent));
    if (units.contains(unit))
      return {stem->second.field, unit, stem->second.rank + (units.at(unit) == 1 ? 1 : 20)};
  }
  // Of a heading that only --columns gives a meaning, as slope_deg or "Hull %". In "Pos D", the
  // last letter is an axis.
  const std::size_t cut = std::min(text.find_last_of("_ %"), text.size());
  const std::string last = name_key(text.substr(cut));
  if (!bracketed.empty() || (last.size() == 1 && text[cut] == ' ')) return {{}, bracketed};
  const bool is_unit = is_known_unit(last);
  // So steepness_deg is refused for its unit, and not passed over. Any other heading for it wins.
  const auto stem = known.find(name_key(text.substr(0, cut)));
  if (is_unit && last.size() > 2 && stem != known.end()) return {stem->second.field, last, 100};
  return {std::nullopt, is_unit ? last : ""};
}

bool is_known_unit(std::string_view word) {
  const auto has_it = [&](Field field) { return unit_scale(field, word).has_value(); };
  return !word.empty() &&
         std::ranges::any_of(std::array{Field::kTime, Field::kX, Field::kLatitude, Field::kDamage},
                             has_it);
}

bool is_no_unit(std::string_view unit) {
  constexpr std::string_view kWords =
      "1|01|10|11|na|none|unit|unitless|dimensionless|ratio|fraction|norm|normalised|normalized|"
      "cos|world|bool|boolean|flag|truefalse|yesno|onoff|int|float|enum|name|text|string";
  return is_blank(unit) || unit.find_first_not_of("[]()-. ") == std::string_view::npos ||
         is_made_of(unit, kWords, "");
}

std::optional<double> unit_scale(Field field, std::string_view unit) {
  if (unit.empty()) return 1;
  const Units& units = units_of(field);
  const auto found = units.find(name_key(replaced(unit, "/", "p")));
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

bool names_a_vehicle(std::string_view heading) {
  return is_made_of(heading, "vehicle|veh|car|driver|player|actor|agent|entity|object|obj",
                    "|id|index|idx|no|num|number|name") ||
         is_made_of(heading, "track|trip|traj|trajectory|device|taxi|bus|user|person", "id");
}

bool names_a_run(std::string_view heading) {
  return is_made_of(heading, "lap|currentlap|run|session|episode|trial|race|israceon",
                    "|id|index|idx|no|num|number|count");
}

}  // namespace respawn::fuel
