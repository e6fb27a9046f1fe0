#include "harness/picture/sketch.h"

#include <algorithm>

namespace respawn::harness {
namespace {

constexpr std::size_t kMostStretches = 600;
constexpr std::size_t kMostCloseUps = 4;
constexpr std::size_t kRecent = 200;
constexpr float kCloseUpRadius = 160;

/// Far beyond the map, a point would shrink the rest of a drawing to nothing.
bool drawable(vec3 point) { return std::abs(point.x) < 1e9f && std::abs(point.z) < 1e9f; }

void remember(std::deque<vec3>& recent, vec3 point) {
  if (!recent.empty() && sed(recent.back(), point) < 1) return;
  recent.push_back(point);
  if (recent.size() > kRecent) recent.pop_front();
}

std::vector<vec3> latest_near(const std::deque<vec3>& recent, vec3 centre) {
  const auto far = [&](vec3 point) { return !(sed(point, centre) < square(kCloseUpRadius)); };
  return {std::find_if(recent.rbegin(), recent.rend(), far).base(), recent.end()};
}

}  // namespace

void SizeHistory::Stretch::absorb(const Stretch& later) {
  if (later.low[1] < low[1]) low = later.low;
  if (later.high[1] > high[1]) high = later.high;
}

void SizeHistory::add(double time, std::size_t size) {
  last_ = {time, static_cast<double>(size)};
  if (seen_++ % stride_ != 0) {
    stretches_.back().absorb({last_, last_});
    return;
  }
  if (stretches_.size() == kMostStretches) {
    for (std::size_t i = 0; i < kMostStretches / 2; ++i) {
      stretches_[i] = stretches_[2 * i];
      stretches_[i].absorb(stretches_[2 * i + 1]);
    }
    stretches_.resize(kMostStretches / 2);
    stride_ *= 2;
  }
  stretches_.push_back({last_, last_});
}

SizeCurve SizeHistory::curve() const {
  SizeCurve points;
  for (const Stretch& stretch : stretches_) {
    points.push_back(std::min(stretch.low, stretch.high));
    if (stretch.low != stretch.high) points.push_back(std::max(stretch.low, stretch.high));
  }
  if (seen_ > 0) points.push_back(last_);
  return points;
}

void Sketch::observe(const Moment& moment, const World& /*world*/, const FrameResult& result) {
  const vec3 position = moment.vehicle.position;
  sizes_.add(moment.time, result.list_size);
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
  const Death death{moment.time, result.death.causes, position, result.respawn->position};
  deaths_.add(death);
  add_close_up(death);
}

void Sketch::add_close_up(const Death& death) {
  if (close_ups_.size() == kMostCloseUps) return;
  if (!close_ups_.empty()) {
    const Death& last = close_ups_.back().deaths.front();
    if (last.causes == death.causes && sed(last.position, death.position) < square(200)) return;
  }
  close_ups_.push_back({latest_near(recent_path_, death.position),
                        latest_near(recent_saves_, death.position),
                        {death}});
}

Sketch::Scene Sketch::overview() const {
  return {path_.items(), saves_.items(), deaths_.items(), saves_.thinned() || deaths_.thinned()};
}

}  // namespace respawn::harness
