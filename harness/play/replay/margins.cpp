#include "harness/play/replay/margins.h"

namespace respawn::fuel {
namespace {

std::vector<std::size_t> gauges_behind(Causes causes, const Readings& readings,
                                       const Rules& rules) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < kGauges.size(); ++i) {
    if ((kGauges[i].causes & causes) != 0 && kGauges[i].blames(readings[i], rules))
      found.push_back(i);
  }
  return found;
}

/// "max_sideways_speed, vp599"
std::string setting_name(const Gauge& gauge) {
  if (gauge.setting.empty()) return "no setting";
  const int number = setting_of(gauge.setting).number;
  return std::string(gauge.setting) + (number == 0 ? "" : fmt::format(", vp{}", number));
}

std::string limit_of(const Gauge& gauge, const Rules& rules) {
  constexpr auto kSides = names_of<Gauge::Deadly>("over", "at least", "under");
  if (gauge.setting == "min_y" && rules.tuning.min_y == Tuning{}.min_y) return "none";
  if (gauge.setting == "drives_on_water" && rules.params.drives_on_water) return "none";
  return fmt::format("{} {}", kSides[gauge.deadly], gauge.threshold(rules));
}

Json measurement(std::string_view cause, const Gauge& gauge, float value, const Rules& rules) {
  return {{"cause", cause},
          {"setting", gauge.setting.empty() ? Json() : Json(gauge.setting)},
          {"value", as_typed(value)},
          {"threshold", as_typed(gauge.threshold(rules))}};
}

}  // namespace

Readings GaugeReader::read(const FrameResult& frame) {
  const RoundingScope scope(rounding_);
  if (frame.restarted) model_.restart();
  model_.check(frame.input.vehicle, frame.input.dt);
  const Readings readings = model_.readings(frame.input.vehicle);
  if (frame.respawn) model_.zero_timers();
  return readings;
}

std::string explain(Cause cause, const VehicleState& vehicle, const Readings& readings,
                    const Rules& rules) {
  if (cause == kForced) return "the ForceDestroyVehicle command";
  if (cause == kReset) return "the player asked";
  if (cause == kSwitch)
    return "the player changed vehicle while " +
           with_numbers(bad_state(vehicle, rules.tuning), rules.tuning);
  std::vector<std::string> parts;
  for (const std::size_t i : gauges_behind(cause, readings, rules)) {
    const Gauge& gauge = kGauges[i];
    parts.push_back(fmt::format("{}, {} ({})",
                                fmt::format(fmt::runtime(gauge.sentence), readings[i]),
                                limit_of(gauge, rules), setting_name(gauge)));
  }
  return joined(parts, "; ");
}

Json measurements(Causes causes, const Readings& readings, const Rules& rules) {
  Json all = Json::array();
  for (const Cause cause : each_of(causes)) {
    for (const std::size_t i : gauges_behind(cause, readings, rules))
      all.push_back(measurement(name_of(cause), kGauges[i], readings[i], rules));
  }
  return all;
}

void Margins::add(const FrameResult& frame, const Readings& readings, const Rules& rules,
                  bool plotted) {
  for (std::size_t i = 0; i < kGauges.size(); ++i) {
    const Gauge& gauge = kGauges[i];
    Margin& margin = margins_[i];
    const float value = readings[i];
    if (std::isnan(margin.nearest) || gauge.is_past(value, margin.nearest)) {
      margin.nearest = value;
      margin.time = frame.input.time;
    }
    if ((frame.death.causes & gauge.causes) != 0 && gauge.blames(value, rules)) ++margin.deaths;
    if (plotted) margin.curve.add(frame.input.time, std::isfinite(value) ? value : gauge.at_rest);
  }
}

bool Margins::is_notable(std::size_t gauge, const Rules& rules) const {
  const Gauge& rule = kGauges[gauge];
  if (margins_[gauge].deaths > 0) return true;
  // It must have come a hundredth of the way to the threshold, or half the way to the border.
  const float share = rule.causes == kOutOfArea ? 0.5f : 0.01f;
  if (rule.setting == "min_y") return has_floor(rules.tuning);
  return rule.is_past(margins_[gauge].nearest,
                      std::lerp(rule.at_rest, rule.threshold(rules), share));
}

Table Margins::table(const Rules& rules, const Rules& baseline, bool all) const {
  Table table{{{"rule", "measures", "nearest", "at t", "threshold", "setting", "deaths"}}};
  for (std::size_t i = 0; i < kGauges.size(); ++i) {
    if (!all && !is_notable(i, rules)) continue;
    const Gauge& gauge = kGauges[i];
    const auto& [nearest, time, deaths, curve] = margins_[i];
    std::string limit = limit_of(gauge, rules);
    if (const std::string was = limit_of(gauge, baseline); was != limit)
      limit += " (was " + was + ")";
    const bool measured = !std::isnan(nearest);
    table.rows.push_back(
        {std::has_single_bit(gauge.causes) ? joined(cause_names(gauge.causes)) : "landing",
         std::string(gauge.measures), measured ? fmt::format("{:.5g}", nearest) : "-",
         measured ? time_digits(time) : "-", limit, setting_name(gauge), with_commas(deaths)});
  }
  return table;
}

Json Margins::json(const Rules& rules) const {
  Json all = Json::array();
  for (std::size_t i = 0; i < kGauges.size(); ++i) {
    const auto& [nearest, time, deaths, curve] = margins_[i];
    if (std::isnan(nearest)) continue;
    for (const std::string_view cause : cause_names(kGauges[i].causes)) {
      all.push_back(measurement(cause, kGauges[i], nearest, rules));
      all.back().update({{"t", time}, {"deaths", deaths}});
    }
  }
  return all;
}

void Margins::draw(Page& page, const Rules& rules, const Rules& baseline) const {
  for (std::size_t i = 0; i < kGauges.size(); ++i) {
    if (!is_notable(i, rules) && !is_notable(i, baseline)) continue;
    const Gauge& gauge = kGauges[i];
    std::vector<Level> levels{
        {std::string(gauge.setting.empty() ? "deadly" : gauge.setting), gauge.threshold(rules)}};
    if (gauge.threshold(baseline) != gauge.threshold(rules))
      levels.push_back({"the game's", gauge.threshold(baseline)});
    plot(page.body(), gauge.measures, std::array{NamedCurve{"measured", margins_[i].curve}},
         levels);
  }
}

}  // namespace respawn::fuel
