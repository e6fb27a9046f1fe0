#include "harness/report/plot.h"

#include <algorithm>
#include <cmath>

#include "harness/io/text.h"

namespace respawn {
namespace {

struct Axes {
  double start = INFINITY;
  double end = -INFINITY;
  double bottom = 0;
  double top = 1;
  bool counts;

  Axes(std::span<const NamedCurve> curves, std::span<const Level> levels) : counts(levels.empty()) {
    for (const NamedCurve& named : curves) {
      for (const auto& [time, value] : named.curve.points()) {
        start = std::min(start, time);
        end = std::max(end, time);
        include(value);
      }
    }
    if (!std::isfinite(start)) start = 0;
    if (!(end > start)) end = start + 1;
    const double farthest = 10 * (top - bottom);  // beyond it, a level would flatten the curves
    for (const Level& level : levels) {
      if (std::abs(level.value) <= farthest) include(level.value);
    }
  }

  void include(double value) {
    bottom = std::min(bottom, value);
    top = std::max(top, value);
  }

  double x_of(double time) const { return 64 + 776 * (time - start) / (end - start); }
  double y_of(double value) const { return 256 - 228 * (value - bottom) / (top - bottom); }
  std::string line_at(double value) const { return fmt::format("M64 {:.1f}H840", y_of(value)); }

  void draw(Element svg, std::string_view quantity) const {
    const auto label = [&](double x, double y, const char* anchor, std::string_view text) {
      svg.add("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}}, text);
    };
    label(12, 14, "start", quantity);
    const double rise = round_step(std::max(counts ? 1.0 : 0.0, (top - bottom) / 5));
    for (int mark = 0; mark <= 5; ++mark) {
      const double value = (std::ceil(bottom / rise) + mark) * rise + 0.0;  // or -0 would print so
      if (value > top + rise / 1000) break;
      svg.add("path", {{"class", "grid"}, {"d", line_at(value)}});
      label(56, y_of(value) + 4, "end",
            counts ? with_commas(static_cast<std::uint64_t>(value)) : fmt::format("{:g}", value));
    }
    const double unit = end - start > 7200 ? 3600 : 1;
    const double stride = round_step((end - start) / unit / 10);
    for (int mark = 0; mark <= 10; ++mark) {
      const double time = (std::ceil(start / unit / stride) + mark) * stride;
      if (time * unit > end + (end - start) / 1000) break;
      label(x_of(time * unit), 278, "middle",
            fmt::format("{:.10g} {}", time, unit == 1 ? "s" : "h"));
    }
  }
};

}  // namespace

std::vector<Curve::Point> Curve::points() const {
  std::vector<Point> points;
  for (const auto& [low, high] : stretches_.items()) {
    points.push_back(std::min(low, high));
    if (low != high) points.push_back(std::max(low, high));
  }
  if (!points.empty()) points.push_back(last_);
  return points;
}

void plot(Element parent, std::string_view quantity, std::span<const NamedCurve> curves,
          std::span<const Level> levels) {
  const Element figure = parent.add("figure", {{"class", "wide"}});
  const Element svg = figure.add("svg", {{"viewBox", "0 0 860 290"},
                                         {"role", "img"},
                                         {"aria-label", fmt::format("{} over time", quantity)}});
  const Element key = figure.add("figcaption", {{"class", "key"}}, "");
  const Axes axes(curves, levels);
  axes.draw(svg, quantity);
  auto keyed_style = [&, number = 0](const std::string& meaning) mutable {
    const std::string style = fmt::format("curve c{}", number++);
    const Element item = key.add("span");
    item.add("svg", {{"viewBox", "0 0 30 10"}}).add("path", {{"class", style}, {"d", "M0 5h30"}});
    item.add_text(meaning);
    return style;
  };
  for (const auto& [name, curve] : curves) {
    std::string points;
    double peak = 0;
    for (const auto& [time, value] : curve.points()) {
      points += fmt::format("{:.1f},{:.1f} ", axes.x_of(time), axes.y_of(value));
      peak = std::max(peak, value);
    }
    const std::string meaning =
        axes.counts ? name + ", peak " + with_commas(static_cast<std::uint64_t>(peak)) : name;
    svg.add("polyline", {{"class", keyed_style(meaning)}, {"points", points}});
  }
  for (const auto& [name, value] : levels) {
    const bool shown = value >= axes.bottom && value <= axes.top;
    const std::string style =
        keyed_style(fmt::format("{}: {:g}{}", name, value, shown ? "" : ", off the scale"));
    if (shown) svg.add("path", {{"class", style}, {"d", axes.line_at(value)}});
  }
}

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least) return multiple * power;
  }
  return 10 * power;
}

}  // namespace respawn
