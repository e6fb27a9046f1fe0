// A sketch as SVG maps.
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "harness/fuel/search/sketch.h"

namespace respawn::fuel {
namespace {

using glm::dvec2;

constexpr double kSide = 400;
constexpr std::string_view kStyle = R"(
.map { background: var(--panel); } .path, .bar { stroke: var(--faint); } .bar, .death { stroke-width: 2; }
.save { fill: var(--blue); } .death, .reach { stroke: var(--red); } .reach { stroke-dasharray: 4 4; }
.chosen { stroke: var(--green); stroke-width: 2.5; }
.water { fill: var(--blue); opacity: .2; } .wall, .void, .pit { fill: var(--faint); opacity: .25; }
)";

void circle(Element svg, const char* style, dvec2 at, double radius) {
  svg.add("circle", {{"class", style}, {"cx", at.x}, {"cy", at.y}, {"r", radius}});
}

void stroke(Element svg, const char* style, dvec2 from, const std::string& moves) {
  svg.add("path",
          {{"class", style}, {"d", fmt::format("M{:.1f} {:.1f}{}", from.x, from.y, moves)}});
}

void cross(Element svg, dvec2 at) { stroke(svg, "death", at, "m-4-4l8 8m0-8l-8 8"); }

std::string title_of(const Sketch::Death& death) {
  return joined(cause_names(death.causes)) + " at " + describe_time(death.time);
}

class Map {
 public:
  Map(const Sketch::Scene& scene, float reach) : scene_(scene), reach_(reach) {
    for (const vec3 point : scene.path) include(point, 8);
    for (const vec3 point : scene.saves) include(point, 8);
    for (const Sketch::Death& death : scene.deaths) {
      include(death.position, reach);
      include(death.respawn, 8);
    }
    if (low_.x > high_.x) include(vec3(0), 10);
    scale_ = (kSide - 40) / std::max(high_.x - low_.x, high_.y - low_.y);
  }

  void draw(Element grid, std::span<const Region> regions, const std::string& caption) const {
    const Element figure = grid.add("figure");
    const Element svg = figure.add(
        "svg",
        {{"class", "map"}, {"viewBox", "0 0 400 400"}, {"role", "img"}, {"aria-label", "Map"}});
    figure.add("figcaption", {}, caption);
    for (const Region& region : regions) draw(svg, region);
    std::string path;
    for (const vec3 point : scene_.path)
      path += fmt::format("{:.1f},{:.1f} ", at(point).x, at(point).y);
    svg.add("polyline", {{"class", "path"}, {"points", path}});
    for (const vec3 point : scene_.saves)
      circle(svg, "save", at(point), scene_.saves.size() > 200 ? 1.2 : 3);
    for (const Sketch::Death& death : scene_.deaths) {
      const Element group = svg.add("g");
      group.add("title", {}, title_of(death));
      circle(group, "reach", at(death.position), reach_ * scale_);
      circle(group, "chosen", at(death.respawn), reach_ * scale_ > 8 ? 7 : 0);
      cross(group, at(death.position));
    }
    const double metres = round_step(40 / scale_);
    stroke(svg, "bar", {10, 390}, fmt::format("h{:.1f}", metres * scale_));
    svg.add("text", {{"x", 10}, {"y", 383}},
            metres < 1000 ? fmt::format("{:g} m", metres) : fmt::format("{:g} km", metres / 1000));
  }

 private:
  void include(vec3 point, double margin) {
    low_ = glm::min(low_, dvec2(point.x, point.z) - margin);
    high_ = glm::max(high_, dvec2(point.x, point.z) + margin);
  }

  dvec2 at(vec3 point) const {
    return (dvec2(point.x, point.z) - (low_ + high_) / 2.0) * scale_ + kSide / 2;
  }

  void draw(Element svg, const Region& region) const {
    const dvec2 low = glm::clamp(at(region.low), 0.0, kSide);
    const dvec2 size = glm::clamp(at(region.high), 0.0, kSide) - low;
    if (size.x <= 0 || size.y <= 0) return;
    const std::string_view name = kTerrains[region.terrain];
    svg.add("rect",
            {{"class", name}, {"x", low.x}, {"y", low.y}, {"width", size.x}, {"height", size.y}});
    svg.add("text", {{"x", low.x + 4}, {"y", low.y + 14}}, name);
  }

  const Sketch::Scene& scene_;
  double reach_;
  dvec2 low_{INFINITY};
  dvec2 high_{-INFINITY};
  double scale_ = 1;
};

}  // namespace

Element Sketch::draw_map(Page& page, std::span<const Region> regions) const {
  page.style(kStyle);
  const Element key = page.body().add("p", {{"class", "key"}});
  const auto symbol = [&](const std::string& meaning) {
    const Element item = key.add("span");
    const Element svg = item.add("svg", {{"viewBox", "0 0 30 16"}});
    item.add_text(meaning);
    return svg;
  };
  stroke(symbol("path"), "path", {0, 8}, "h30");
  circle(symbol("save"), "save", {22, 8}, 3);
  cross(symbol("death"), {22, 8});
  stroke(symbol(fmt::format("{:g} m from it", reach_)), "reach", {0, 8}, "h30");
  circle(symbol("respawn"), "chosen", {21, 8}, 6);

  const Element grid = page.body().add("div", {{"class", "figures"}});
  const bool thinned = saves_.thinned() || deaths_.thinned();
  Map({path_.items(), saves_.items(), deaths_.items()}, reach_)
      .draw(grid, regions,
            thinned ? "The whole path; saves and deaths are a sample" : "The whole path");
  return grid;
}

void Sketch::draw_close_ups(Element grid, std::span<const Region> regions) const {
  for (const Scene& scene : close_ups_) {
    const Death& death = scene.deaths.front();
    Map(scene, reach_)
        .draw(grid, regions,
              fmt::format("{}: reappears {:.0f} m away", title_of(death),
                          distance_between(death.position, death.respawn)));
  }
}

}  // namespace respawn::fuel
