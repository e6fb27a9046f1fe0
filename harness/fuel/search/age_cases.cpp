// Directed cases that make one list old, by every count that a subject might keep.
#include <numbers>

#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/scenario/reshape.h"
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {
namespace {

std::string repeated(std::size_t times, const std::string& steps) {
  return fmt::format("repeat {}\n{}end\n", times, steps);
}

/// To and fro over the whole map, dying all the way, for whatever a subject keeps by place.
std::string tour(const Tuning& tuning) {
  constexpr std::size_t kRows = 200;
  constexpr std::size_t kLeg = 12;
  const float extent = tuning.area_extent;
  const float speed = 2.5f * stride_of(tuning);
  const auto legs =
      static_cast<std::size_t>(std::clamp(1.8f * extent / (kLeg * speed), 1.0f, 400.0f));
  const float turn_seconds = std::clamp(
      std::ceil(0.9f * extent / kRows * std::numbers::pi_v<float> / speed), 1.0f, 1000.0f);
  const float radius = turn_seconds * speed / std::numbers::pi_v<float>;
  const auto row = [&](float turn) {
    return repeated(legs, fmt::format("drive at {} for {} s\nreset airborne\n", speed, kLeg)) +
           fmt::format("lap radius {} at {} for {} s\n", turn, speed, turn_seconds);
  };
  return fmt::format("teleport {} 0 {}\n", -0.7f * extent, -0.95f * extent) +
         repeated(kRows / 2, row(radius) + row(-radius));
}

/// Each reason to refuse a point, for that many seconds.
std::string refusals(const Tuning& tuning, std::size_t seconds) {
  const Drives drives{tuning};
  const std::string lap =
      fmt::format("lap radius {} at {} for {} s", 20 * drives.stride, 3 * drives.stride, seconds);
  std::string regions;
  std::string steps;
  std::size_t start = 0;
  for (const std::string& kind :
       {std::string("wall"), std::string("void"),
        fmt::format("pit depth {}", 2 * tuning.max_height), std::string("water")}) {
    regions += fmt::format("{} from {} s until {} s\n", kind, start + 100, start + seconds);
    steps += lap + "\n";
    start += seconds;
  }
  constexpr std::size_t kSaves = 4;  // drowning has emptied the list
  steps += drives.fill(kSaves);
  start += kSaves;
  for (const char* state :
       {"airborne", "wheel-up", "steepness 0", "up 0 -1 0", "velocity 0 -1e4 0"}) {
    steps += fmt::format("{} {}\n", lap, state);
    start += seconds;
  }
  steps += fmt::format("park facing 0 1 0 for {} s\n", seconds);
  start += seconds;
  // The points ahead are in a lake that is too high to drive into. This crowds the list, so it
  // follows the states that kill.
  regions += fmt::format("water y 1 to inf from {} s until {} s\n", start, start + seconds);
  return regions + steps +
         fmt::format("rock 0 0 0 facing {} by {} for {} s\nteleport 0 0 0 facing 1 0 0\n",
                     to_text(pitched(0.8f * tuning.max_forward_y)), 3 * drives.stride, seconds);
}

/// Deaths among a few entries that are no longer safe, in each way.
std::string deaths_in_hazards(const Tuning& tuning, std::size_t deaths) {
  constexpr std::size_t kSaves = 4;
  std::string regions;
  std::string steps;
  std::size_t start = kSaves + 1;
  for (const char* kind : {"wall", "void", "water"}) {
    regions += fmt::format("{} from {} s until {} s\n", kind, start, start + deaths);
    steps += "hub airborne\n" + Drives{tuning}.fill(kSaves) + repeated(deaths, "reset airborne\n");
    start += deaths + kSaves + 1;
  }
  return regions + steps;
}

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

Scripts age_cases(const Tuning& tuning, const AgeingLimits& limits, std::size_t capacity,
                  bool full_is_slow) {
  const Drives drives{tuning};
  const std::size_t events = limits.events;
  const std::size_t few = std::min<std::size_t>(capacity, 5000);
  const std::string rest = "park for 4 s\n";
  const std::string trembling = fmt::format("tremble by {} for 4 s\n", kTremble);
  const std::string reset = "reset airborne\n";
  const std::string fast = drives.lap(3 * drives.stride, 3);
  const std::string leap =
      fmt::format("lap radius {} at {} for 1 s\n", std::max(far_away(tuning, 10) / 2, 1.0f),
                  1.2f * tuning.clear_distance);
  const std::string home = "teleport 0 0 0\n";
  const std::string outside = reset_at(kEast * (1.1f * tuning.area_extent));

  // Each ends with what needs the list as it is, since the other directed cases begin by clearing.
  Scripts scripts;
  const std::size_t latest = std::min<std::size_t>(few, 300);
  const auto add = [&](const std::string& life, std::size_t drained) {
    scripts.push_back(life + home + drives.fill(latest) + "park for 8 s\n" + drives.creep(40, 1) +
                      trembling + drives.drain(drained));
  };
  // Where all of a large list is in reach, each respawn passes it whole and takes back little.
  const std::size_t drained_if_all_in_reach = capacity > few ? latest : few;

  // The long drive stays within reach, so that its search passes the whole list.
  if (full_is_slow) {
    add(repeated(limits.ticks / (capacity / 2) + 1, drives.fill(capacity / 2) + "hub\n"), few);
  } else {
    add(fmt::format("lap radius {} at {} for {} s\nreset\n", 4 * drives.stride, drives.speed,
                    limits.ticks),
        drained_if_all_in_reach);
  }
  add(fast + fmt::format("park for {0} s\n{1}tremble by {2} for {3} s\n", limits.ticks, fast,
                         kTremble, events),
      few);
  // Every cycle saves, parks and respawns, since a count may mislead only while it is negative.
  add(drives.fill(few) + repeated(events, fast + rest + reset + "hub\n") +
          repeated(events, "hub airborne\n"),
      few);
  add(drives.fill(few) + repeated(events, leap + trembling + fast + reset), few);
  add(repeated(events, drives.lap(3 * drives.stride, full_is_slow ? 3 : 5) + rest + reset) +
          repeated(events, drives.lap(1.5f * tuning.search_radius, 1) + reset) +
          repeated(events, outside) + home,
      few);

  // Each way of emptying it, from a little past full, so that a ring's start comes to lie
  // everywhere.
  const std::size_t cycles =
      std::clamp<std::size_t>(limits.ticks / (16 * capacity), 1, events / 120);
  add(repeated(cycles, home + drives.fill(capacity + 1) + rest + "hub airborne\n" +
                           drives.fill(capacity + 2) + reset + leap + drives.fill(capacity + 4) +
                           drives.drain(capacity)),
      few);

  add(refusals(tuning, events), drained_if_all_in_reach);
  add(tour(tuning), few);
  add(deaths_in_hazards(tuning, events), few);
  add(fmt::format("park for {0} s velocity inf 0 0\npark nan 0 0 for {0} s\n", events), few);
  return scripts;
}

Scenario followed_by(Scenario first, std::span<const Scenario> others) {
  double start = frames_in(first.steps, {});
  for (const Scenario& next : others) {
    if (next.rate != Rate{}) continue;
    first.steps.push_back(
        {.action = Action::kHub, .position = kOrigin, .facing = kEast, .airborne = true});
    start = append(first, start + 1, next);
  }
  return first;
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
