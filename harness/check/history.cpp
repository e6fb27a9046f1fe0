#include "harness/check/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

namespace respawn::harness {
namespace {

constexpr std::size_t kRemembered = 1024;
constexpr float kIdleRadius = 2;
constexpr std::size_t kIdleSaves = 4;

}  // namespace

bool IdleWindow::add(vec3 position, std::size_t saves) {
  const bool stayed =
      !ticks_.empty() && sed(position, ticks_.back().position) <= square(2 * kIdleRadius);
  if (!stayed) ticks_.clear();
  if (stayed && ticks_.back().position == position) {
    ticks_.back().saves += saves;
  } else {
    ticks_.push_back({position, saves});
  }
  if (ticks_.size() > kRemembered) ticks_.pop_front();
  return stayed;
}

std::optional<Complaint> IdleWindow::too_many_saves() const {
  vec3 low = ticks_.back().position;
  vec3 high = low;
  std::size_t saves = 0;
  auto tick = ticks_.rbegin();
  for (; tick != ticks_.rend() && saves <= kIdleSaves; ++tick) {
    if (sed(tick->position, ticks_.back().position) > square(2 * kIdleRadius)) return std::nullopt;
    low = glm::min(low, tick->position);
    high = glm::max(high, tick->position);
    saves += tick->saves;
  }
  const vec3 centre = (low + high) * 0.5f;
  const auto within = [&](const Tick& other) {
    return exact_sed(other.position, centre) <= square(kIdleRadius);
  };
  if (saves <= kIdleSaves || !std::all_of(ticks_.rbegin(), tick, within)) return std::nullopt;
  return Complaint{fmt::format("at most 4 entries while within 2 m of {}", describe(centre)),
                   fmt::format("{} entries are saved without leaving the spot", saves)};
}

void Whereabouts::add(vec3 position) {
  if (!is_finite(position) || (!latest_.empty() && latest_.back() == position)) return;
  if (latest_.size() == kRemembered) {
    for (const vec3 older : latest_) {
      low_ = glm::min(low_, older);
      high_ = glm::max(high_, older);
    }
    latest_.clear();
  }
  latest_.push_back(position);
}

bool Whereabouts::all_farther_than(double distance, vec3 position) const {
  const auto far = [&](vec3 place) { return exact_sed(place, position) > distance * distance; };
  return std::all_of(latest_.rbegin(), latest_.rend(), far) &&
         (low_.x > high_.x || far(glm::clamp(position, low_, high_)));
}

}  // namespace respawn::harness
