#include "harness/fuel/search/run_drawing.h"

#include <glm/common.hpp>
#include <glm/vec2.hpp>

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxCloseUps = 4;
constexpr std::size_t kRecent = 200;

/// Far beyond the map, a point would shrink the rest of a drawing to nothing.
bool drawable(vec3 point) { return std::abs(point.x) < 1e9f && std::abs(point.z) < 1e9f; }

void remember(std::deque<vec3>& recent, vec3 point) {
  if (!recent.empty() && sed(recent.back(), point) < 1) return;
  recent.push_back(point);
  if (recent.size() > kRecent) recent.pop_front();
}

std::vector<vec3> latest_near(const std::deque<vec3>& recent, vec3 centre, float radius) {
  const auto far = [&](vec3 point) { return !(sed(point, centre) < square(radius)); };
  return {std::find_if(recent.rbegin(), recent.rend(), far).base(), recent.end()};
}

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

std::string title_of(const RunDrawing::Death& death) {
  return joined(cause_names(death.causes)) + " at " + describe_time(death.time);
}

class Map {
 public:
  Map(const RunDrawing::Scene& scene, float reach) : scene_(scene), reach_(reach) {
    for (const vec3 point : scene.path) include(point, 8);
    for (const vec3 point : scene.saves) include(point, 8);
    for (const RunDrawing::Death& death : scene.deaths) {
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
    for (const RunDrawing::Death& death : scene_.deaths) {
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

  const RunDrawing::Scene& scene_;
  double reach_;
  dvec2 low_{INFINITY};
  dvec2 high_{-INFINITY};
  double scale_ = 1;
};

}  // namespace

void RunDrawing::add(const FrameResult& result) {
  const FrameInput& input = result.input;
  const vec3 position = input.vehicle.position;
  sizes_.add(input.time, static_cast<double>(result.list_size));
  if (!drawable(position)) return;
  path_.add(position);
  remember(recent_path_, position);
  for (std::size_t i = 0; result.change != nullptr && i < result.change->added; ++i) {
    const vec3 save = result.change->points[i];
    // A parked vehicle saves the same two places in turn, and a sample would keep only one.
    const bool repeats = recent_saves_.size() >= 2 &&
                         (save == recent_saves_.back() || save == recent_saves_.rbegin()[1]);
    if (!drawable(save) || repeats) continue;
    saves_.add(save);
    remember(recent_saves_, save);
  }
  if (!result.respawn || !drawable(result.respawn->position)) return;
  const Death death{input.time, result.death.causes, position, result.respawn->position};
  deaths_.add(death);
  add_close_up(death);
}

void RunDrawing::add_close_up(const Death& death) {
  if (close_ups_.size() == kMaxCloseUps) return;
  if (!close_ups_.empty()) {
    const Death& last = close_ups_.back().deaths.front();
    if (last.causes == death.causes && sed(last.position, death.position) < square(2 * reach_))
      return;
  }
  close_ups_.push_back({latest_near(recent_path_, death.position, 1.6f * reach_),
                        latest_near(recent_saves_, death.position, 1.6f * reach_),
                        {death}});
}

Element RunDrawing::draw_map(Page& page, std::span<const Region> regions) const {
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

void RunDrawing::draw_close_ups(Element grid, std::span<const Region> regions) const {
  for (const Scene& scene : close_ups_) {
    const Death& death = scene.deaths.front();
    Map(scene, reach_)
        .draw(grid, regions,
              fmt::format("{}: reappears {:.0f} m away", title_of(death),
                          distance_between(death.position, death.respawn)));
  }
}

}  // namespace respawn::fuel
