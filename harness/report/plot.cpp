#include "harness/report/plot.h"

#include <algorithm>
#include <cmath>

#include "harness/io/text.h"

namespace respawn {
namespace {

struct Axes {
  double start = INFINITY;
  double end = -INFINITY;
  double top = 1;

  explicit Axes(std::span<const NamedCurve> curves) {
    for (const NamedCurve& named : curves) {
      for (const auto& [time, count] : named.curve.points()) {
        start = std::min(start, time);
        end = std::max(end, time);
        top = std::max(top, count);
      }
    }
    if (!(end > start)) end = (start = std::isfinite(start) ? start : 0) + 1;
  }

  double x_of(double time) const { return 64 + 776 * (time - start) / (end - start); }
  double y_of(double count) const { return 256 - 228 * count / top; }

  void draw(Element svg, std::string_view counted) const {
    const auto label = [&](double x, double y, const char* anchor, std::string_view text) {
      svg.add("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}}, text);
    };
    label(56, 14, "end", counted);
    const auto rise = static_cast<std::uint64_t>(round_step(std::max(1.0, top / 5)));
    for (std::uint64_t count = 0; static_cast<double>(count) <= top; count += rise) {
      const double y = y_of(static_cast<double>(count));
      svg.add("path", {{"class", "grid"}, {"d", fmt::format("M64 {:.1f}H840", y)}});
      label(56, y + 4, "end", with_commas(count));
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

void plot(Element parent, std::string_view counted, std::span<const NamedCurve> curves) {
  const Element figure = parent.add("figure", {{"class", "wide"}});
  const Element svg = figure.add("svg", {{"viewBox", "0 0 860 290"},
                                         {"role", "img"},
                                         {"aria-label", fmt::format("{} over time", counted)}});
  const Element key = figure.add("figcaption", {{"class", "key"}}, "");
  const Axes axes(curves);
  axes.draw(svg, counted);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    std::string points;
    double peak = 0;
    for (const auto& [time, count] : curves[i].curve.points()) {
      points += fmt::format("{:.1f},{:.1f} ", axes.x_of(time), axes.y_of(count));
      peak = std::max(peak, count);
    }
    const std::string style = fmt::format("curve c{}", i);
    svg.add("polyline", {{"class", style}, {"points", points}});
    const Element item = key.add("span");
    item.add("svg", {{"viewBox", "0 0 30 10"}}).add("path", {{"class", style}, {"d", "M0 5h30"}});
    item.add_text(curves[i].name + ", peak " + with_commas(static_cast<std::uint64_t>(peak)));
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
