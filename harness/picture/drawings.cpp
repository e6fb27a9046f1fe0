#include "harness/picture/drawings.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn::harness {
namespace {

using glm::dvec2;

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least) return multiple * power;
  }
  return 10 * power;
}

class SizeChart {
 public:
  explicit SizeChart(std::span<const NamedCurve> curves) : curves_(curves) {
    for (const NamedCurve& named : curves) {
      for (const auto& [time, size] : named.curve) {
        start_ = std::min(start_, time);
        end_ = std::max(end_, time);
        top_ = std::max(top_, size);
      }
    }
    if (!(end_ > start_)) end_ = (start_ = std::isfinite(start_) ? start_ : 0) + 1;
  }

  [[nodiscard]] std::string draw() const {
    std::string svg = R"(<figure class="wide"><svg viewBox="0 0 860 290" role="img" )"
                      R"(aria-label="List size over time">)" +
                      axes();
    std::string key;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      double peak = 0;
      svg += fmt::format(R"(<polyline class="curve c{}" points=")", i);
      for (const auto& [time, size] : curves_[i].curve) {
        svg += fmt::format("{:.1f},{:.1f} ", x_of(time), y_of(size));
        peak = std::max(peak, size);
      }
      svg += R"("/>)";
      key += fmt::format(
          R"(<span><svg viewBox="0 0 30 10"><path class="curve c{}" d="M0 5h30"/></svg>{}, peak {}</span>)",
          i, escape_markup(curves_[i].name), with_commas(static_cast<std::uint64_t>(peak)));
    }
    return fmt::format(R"({}</svg><figcaption class="key">{}</figcaption></figure>)", svg, key);
  }

 private:
  [[nodiscard]] double x_of(double time) const {
    return 64 + 776 * (time - start_) / (end_ - start_);
  }
  [[nodiscard]] double y_of(double size) const { return 256 - 228 * size / top_; }

  [[nodiscard]] std::string axes() const {
    std::string svg = R"(<text x="56" y="14" text-anchor="end">entries</text>)";
    const auto rise = static_cast<std::uint64_t>(round_step(std::max(1.0, top_ / 5)));
    for (std::uint64_t size = 0; static_cast<double>(size) <= top_; size += rise) {
      svg += fmt::format(
          R"(<path class="grid" d="M64 {0:.1f}H840"/><text x="56" y="{0:.1f}" dy="4" text-anchor="end">{1}</text>)",
          y_of(static_cast<double>(size)), with_commas(size));
    }
    const double unit = end_ - start_ > 7200 ? 3600 : 1;
    const double stride = round_step((end_ - start_) / unit / 10);
    for (int mark = 0; mark <= 10; ++mark) {
      const double time = (std::ceil(start_ / unit / stride) + mark) * stride;
      if (time * unit > end_ + (end_ - start_) / 1000) break;
      svg += fmt::format(R"(<text x="{:.1f}" y="278" text-anchor="middle">{:.10g} {}</text>)",
                         x_of(time * unit), time, unit == 1 ? "s" : "h");
    }
    return svg;
  }

  std::span<const NamedCurve> curves_;
  double start_ = INFINITY;
  double end_ = -INFINITY;
  double top_ = 1;
};

class MapView {
 public:
  static constexpr double kSide = 400;

  explicit MapView(const Sketch::Scene& scene) {
    for (const vec3 point : scene.path) include(point, 8);
    for (const vec3 point : scene.saves) include(point, 8);
    for (const Sketch::Death& death : scene.deaths) {
      include(death.position, 100);
      include(death.respawn, 8);
    }
    if (low_.x > high_.x) include(vec3(0), 10);
    scale_ = (kSide - 40) / std::max(high_.x - low_.x, high_.y - low_.y);
  }

  [[nodiscard]] dvec2 at(vec3 point) const {
    return (dvec2(point.x, point.z) - (low_ + high_) / 2.0) * scale_ + kSide / 2;
  }

  [[nodiscard]] std::string draw(const Region& region) const {
    const dvec2 low = glm::clamp(at(region.low), 0.0, kSide);
    const dvec2 size = glm::clamp(at(region.high), 0.0, kSide) - low;
    if (size.x <= 0 || size.y <= 0) return "";
    return fmt::format(
        R"(<rect class="{0}" x="{1:.1f}" y="{2:.1f}" width="{3:.1f}" height="{4:.1f}"/><text x="{1:.1f}" y="{2:.1f}" dx="4" dy="14">{0}</text>)",
        kTerrains[region.terrain], low.x, low.y, size.x, size.y);
  }

  [[nodiscard]] std::string draw(const Sketch::Death& death) const {
    const dvec2 died = at(death.position);
    const dvec2 back = at(death.respawn);
    return fmt::format(
        R"(<g><title>{0} at {1}</title><circle class="reach" cx="{2:.1f}" cy="{3:.1f}" r="{4:.1f}"/>)"
        R"(<circle class="chosen" cx="{5:.1f}" cy="{6:.1f}" r="{7}"/>)"
        R"(<path class="death" d="M{2:.1f} {3:.1f}m-4-4l8 8m0-8l-8 8"/></g>)",
        fmt::join(cause_names(death.causes), ", "), describe_time(death.time), died.x, died.y,
        100 * scale_, back.x, back.y, 100 * scale_ > 8 ? 7 : 0);
  }

  [[nodiscard]] std::string scale_bar() const {
    const double metres = round_step(40 / scale_);
    return fmt::format(
        R"(<path class="bar" d="M10 390h{:.1f}"/><text x="10" y="383">{:g} {}</text>)",
        metres * scale_, metres < 1000 ? metres : metres / 1000, metres < 1000 ? "m" : "km");
  }

 private:
  void include(vec3 point, double margin) {
    low_ = glm::min(low_, dvec2(point.x, point.z) - margin);
    high_ = glm::max(high_, dvec2(point.x, point.z) + margin);
  }

  dvec2 low_{INFINITY};
  dvec2 high_{-INFINITY};
  double scale_ = 1;
};

}  // namespace

std::string draw_sizes(std::span<const NamedCurve> curves) { return SizeChart(curves).draw(); }

std::string draw_map(const Sketch::Scene& scene, std::string_view caption,
                     std::span<const Region> regions) {
  const MapView view(scene);
  std::string svg =
      R"(<figure><svg class="map" viewBox="0 0 400 400" role="img" aria-label="Map">)";
  for (const Region& region : regions) svg += view.draw(region);
  svg += R"(<polyline class="path" points=")";
  for (const vec3 point : scene.path) {
    svg += fmt::format("{:.1f},{:.1f} ", view.at(point).x, view.at(point).y);
  }
  svg += R"("/>)";
  for (const vec3 point : scene.saves) {
    svg += fmt::format(R"(<circle class="save" cx="{:.1f}" cy="{:.1f}" r="{}"/>)", view.at(point).x,
                       view.at(point).y, scene.saves.size() > 200 ? 1.2 : 3);
  }
  for (const Sketch::Death& death : scene.deaths) svg += view.draw(death);
  return fmt::format("{}{}</svg><figcaption>{}{}</figcaption></figure>", svg, view.scale_bar(),
                     escape_markup(caption),
                     scene.thinned ? "; saves and deaths are a sample" : "");
}

std::string_view map_key() {
  return R"(<p class="key"><span><svg viewBox="0 0 30 16"><path class="path" d="M0 8h30"/></svg>path</span>)"
         R"(<span><svg viewBox="0 0 30 16"><circle class="save" cx="22" cy="8" r="3"/></svg>save</span>)"
         R"(<span><svg viewBox="0 0 30 16"><path class="death" d="M18 4l8 8m0-8l-8 8"/></svg>death</span>)"
         R"(<span><svg viewBox="0 0 30 16"><path class="reach" d="M0 8h30"/></svg>100 m from it</span>)"
         R"(<span><svg viewBox="0 0 30 16"><circle class="chosen" cx="21" cy="8" r="6"/></svg>respawn</span></p>)";
}

std::string draw_maps(const Sketch& sketch, std::span<const Region> regions) {
  std::string figures = draw_map(sketch.overview(), "The whole path", regions);
  for (const Sketch::Scene& scene : sketch.close_ups()) {
    const Sketch::Death& death = scene.deaths.front();
    figures += draw_map(
        scene,
        fmt::format("{} at {}: reappears {:.0f} m away", fmt::join(cause_names(death.causes), ", "),
                    describe_time(death.time), distance_between(death.position, death.respawn)),
        regions);
  }
  return fmt::format(R"({}<div class="figures">{}</div>)", map_key(), figures);
}

}  // namespace respawn::harness
