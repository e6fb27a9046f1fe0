// Directed cases that make one list old, by every count that a subject might keep.
#include "harness/fuel/directed/script.h"
#include "harness/fuel/invariants/tolerance.h"

namespace respawn::fuel {
namespace {

std::string repeated(std::size_t times, const std::string& steps) {
  return fmt::format("repeat {}\n{}end\n", times, steps);
}

/// A restart would make the list young again.
void clear_for_restart(std::vector<Step>& steps) {
  for (Step& step : steps) {
    if (step.action == Action::kRestart) step = {.action = Action::kHub, .airborne = true};
    clear_for_restart(step.body);
  }
}

}  // namespace

Scripts age_cases(const Tuning& tuning, const Horizon& horizon, std::size_t capacity,
                  bool full_is_slow) {
  const Drives drives{tuning};
  const std::size_t events = horizon.events;
  const std::size_t few = std::min<std::size_t>(capacity, 5000);
  const std::string rest = "park for 4 s\n";
  const std::string trembling = fmt::format("tremble by {} for 4 s\n", kTremble);
  const std::string reset = "reset airborne\n";
  const std::string fast = drives.lap(3 * drives.stride, 3);
  const std::string leap = fmt::format("lap radius {} at {} for 1 s\n", far_away(tuning, 10) / 2,
                                       1.2f * tuning.clear_distance);
  const std::string home = "teleport 0 0 0\n";
  const std::string outside = die(kEast * (1.1f * tuning.area_extent));

  // Every cycle saves, parks and respawns, since a count may mislead only while it is negative.
  Scripts scripts{
      full_is_slow
          ? repeated(horizon.ticks / (capacity / 2) + 1, drives.fill(capacity / 2) + "hub\n")
          : drives.fill(horizon.ticks),
      fast +
          fmt::format("park for {0} s\n{1}tremble by {2} for {3} s\n{1}park for {3} s airborne\n",
                      horizon.ticks, fast, kTremble, events),
      drives.fill(few) + repeated(events, fast + rest + reset + "hub\n") +
          repeated(events, "hub airborne\n"),
      drives.fill(few) + repeated(events, leap + trembling + fast + reset),
      repeated(events, drives.lap(3 * drives.stride, full_is_slow ? 3 : 5) + rest + reset) +
          repeated(events, drives.lap(1.5f * tuning.search_radius, 1) + reset) +
          repeated(events, outside) + home};

  // Each way of emptying it, from a little past full, so that a ring's start comes to lie
  // everywhere.
  const std::size_t cycles = std::clamp<std::size_t>(horizon.ticks / (16 * capacity), 1, 1100);
  scripts.push_back(repeated(cycles, home + drives.fill(capacity + 1) + rest + "hub airborne\n" +
                                         drives.fill(capacity + 2) + reset + leap +
                                         drives.fill(capacity + 4) + drives.drain(capacity)));

  // First what needs the list as it is, since the other directed cases begin by clearing it.
  for (std::string& script : scripts) {
    script += home + drives.fill(std::min<std::size_t>(few, 300)) + "park for 8 s\n" +
              drives.creep(40, 1) + trembling + drives.drain(few);
  }
  return scripts;
}

Scenario followed_by(Scenario first, std::span<const Scenario> others) {
  double start = frames_in(first.steps, first.rate);
  for (Scenario next : others) {
    if (next.rate != first.rate) continue;
    first.steps.push_back(
        {.action = Action::kHub, .position = kOrigin, .facing = kEast, .airborne = true});
    start += 1;
    clear_for_restart(next.steps);
    const double length = frames_in(next.steps, next.rate);
    for (Region region : next.regions) {
      region.from += start / first.rate;
      region.until = start / first.rate + std::min(region.until, length / first.rate);
      if (region.from < region.until) first.regions.push_back(region);
    }
    std::ranges::move(next.steps, std::back_inserter(first.steps));
    start += length;
  }
  return first;
}

}  // namespace respawn::fuel
