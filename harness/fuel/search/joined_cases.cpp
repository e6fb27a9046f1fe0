// Directed cases that are played on a list with a past.
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {
namespace {

/// Plays `next` from `start` seconds on. Returns when it ends.
double append(Scenario& whole, double start, Scenario next) {
  for_each_step(next.steps, [](Step& step) {
    // A restart would reset the subject's counts.
    if (step.action == Action::kRestart) step = {.action = Action::kHub, .airborne = true};
  });
  const double length = frames_in(next.steps, next.rate) / next.rate;
  for (Region region : next.regions) {
    region.from += start;
    region.until = start + std::min(region.until, length);
    if (region.from < region.until) whole.regions.push_back(region);
  }
  std::ranges::move(next.steps, std::back_inserter(whole.steps));
  return start + length;
}

}  // namespace

Scenario followed_by(Scenario first, std::span<const Scenario> others) {
  double start = frames_in(first.steps, first.rate) / first.rate;
  for (Region& region : first.regions) region.until = std::min(region.until, start);
  for (const Scenario& next : others) {
    if (next.rate != first.rate) continue;
    first.steps.push_back(
        {.action = Action::kHub, .position = kOrigin, .facing = kEast, .airborne = true});
    start = append(first, start + 1.0 / first.rate, next);
  }
  return first;
}

Scenario at_many_places(const Scenario& scenario, const Tuning& tuning) {
  constexpr int kSide = 33;
  const float apart = std::min(0.3f * tuning.clear_distance, tuning.area_extent / 100);
  Scenario whole{scenario.rate};
  double start = 0;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      Scenario moved = scenario;
      // To and fro, so that no step is long enough for a clear.
      translate(moved, vec3(row % 2 == 0 ? column : kSide - 1 - column, 0, row) * apart);
      start = append(whole, start, std::move(moved));
    }
  }
  return whole;
}

std::vector<Scenario> on_a_wrapped_list(std::span<const Scenario> cases, const Tuning& tuning,
                                        std::size_t capacity) {
  constexpr std::size_t kMaxFrames = 400'000;
  const Drives drives{tuning};
  const std::size_t count = std::clamp<std::size_t>(kMaxFrames / capacity, 1, cases.size());
  std::vector<Scenario> scenarios;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t saves = capacity + 1 + i * 37 % capacity;
    // Beside the origin: out of reach of a search there, and too near for a clear.
    Scenario& whole = scenarios.emplace_back(parse_scenario(fmt::format(
        "lap 0 0 {} radius {} at {} for {} s\nteleport 0 0 0 facing 1 0 0",
        3 * tuning.search_radius, std::max(tuning.clear_distance / 5, 1.0f), drives.speed, saves)));
    append(whole, static_cast<double>(saves), cases[i * cases.size() / count]);
  }
  return scenarios;
}

}  // namespace respawn::fuel
