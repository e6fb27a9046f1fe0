#include "harness/play/trace/column_names.h"

#include <cctype>
#include <unordered_map>

#include "harness/io/csv.h"
#include "harness/io/units.h"

namespace respawn::fuel {
namespace {

// The ranks of headings that end in a unit, so that time_s wins over time_ms, and either over
// time_deg.
constexpr int kRankIfConverted = 20;
constexpr int kRankIfWrongUnit = 100;

/// `key` is a name_key().
std::optional<double> factor_for(Field field, std::string_view key) {
  if (field == Field::kTime) return unit_factor(Quantity::kTime, key);
  if (is_length(field) || field == Field::kUnderwater) return unit_factor(Quantity::kLength, key);
  if (is_axis(field, Field::kVelocityX)) return unit_factor(Quantity::kSpeed, key);
  if (is_angle(field)) return unit_factor(Quantity::kAngle, key);
  if (field == Field::kDamage) return unit_factor(Quantity::kRatio, key);
  return std::nullopt;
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
  for (const auto& [sign, word] : {std::pair{"µ", "u"}, {"μ", "u"}, {"%", "pct"}, {"°", "deg"}})
    key = replaced(key, sign, word);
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
    const std::optional<double> factor = factor_for(stem->second.field.value(), unit);
    if (!factor) continue;
    return {stem->second.field, unit, stem->second.rank + (*factor == 1 ? 1 : kRankIfConverted)};
  }
  // A heading that only --columns gives a meaning may end in a unit too, as slope_deg and "Hull %"
  // do. But the last letter of "Pos D" is an axis.
  const std::size_t cut = std::min(text.find_last_of("_ %"), text.size());
  const std::string last = name_key(text.substr(cut));
  if (!bracketed.empty() || (last.size() == 1 && text[cut] == ' ')) return {{}, bracketed};
  const bool is_unit = is_known_unit(last);
  // This has steepness_deg refused for its unit, where it would else be passed over.
  const auto stem = known.find(name_key(text.substr(0, cut)));
  if (is_unit && last.size() > 2 && stem != known.end())
    return {stem->second.field, last, kRankIfWrongUnit};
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
  // A slash becomes a p, so that m/s is never taken for milliseconds.
  return factor_for(field, name_key(replaced(unit, "/", "p")));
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
