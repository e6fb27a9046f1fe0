#include "harness/fuel/search/sketch.h"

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

}  // namespace

void Sketch::add(const FrameResult& result) {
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

void Sketch::add_close_up(const Death& death) {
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

}  // namespace respawn::fuel
