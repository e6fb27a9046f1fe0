// Directed cases whose point is their number: many poses, many saves, every fill level.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "harness/check/directed.h"
#include "harness/check/parked_poses.h"
#include "harness/scenario/scenario_text.h"

namespace respawn::harness {
namespace {

std::string park(const Pose& pose, int seconds) {
  return fmt::format("park {} facing {} for {} s\n", to_text(pose.position), to_text(pose.forward),
                     seconds);
}

std::vector<Pose> most_stretched(const std::vector<Pose>& poses, Rounding rounding,
                                 std::size_t count) {
  const std::vector<float> stretch = stretches(poses, rounding);
  std::vector<std::size_t> order(poses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(order, order.begin() + static_cast<long>(count), std::greater(),
                            [&](std::size_t i) { return std::pair(stretch[i], i); });
  std::vector<Pose> worst;
  worst.reserve(count);
  for (std::size_t i = 0; i < count; ++i) worst.push_back(poses[order[i]]);
  return worst;
}

/// At 11 m/s on a wide circle, a right subject saves once a second.
std::string fill(std::size_t saves) {
  return fmt::format("lap radius 900 at 11 for {} s\n", saves);
}

/// A reset takes back about ten saves, so each pass moves the list's end on by a little.
std::string creep(std::size_t passes, std::size_t saves) {
  return fmt::format("repeat {}\n{}reset airborne\nend\n", passes, fill(saves));
}

std::string drain(std::size_t entries) {
  return fmt::format("repeat {}\nreset airborne\nend\n{}", entries / 8 + 4, fill(30));
}

/// One entry at 95 from the death and `entries` more at about 20, so the search must pass them all.
std::string long_search(std::size_t entries) {
  return fmt::format(
      "park 0 0 -95 facing 0 0 1 for 1 s\nlap 0 0 -20 facing 1 0 0 radius 20 at 11 for {} s\n"
      "reset 0 0 0 airborne\n",
      entries);
}

}  // namespace

Scripts parked_cases(Random& random, Rounding rounding) {
  Scripts scripts;
  // Only from the last half metre of a corner does the point ahead pass 65,536 on both axes, where
  // floats are twice as coarse. Facing out makes the most of the sample.
  Random for_corners = random;
  std::vector<Pose> corners = random_poses(for_corners, 100'000, kAreaExtent - 0.5f, kAreaExtent);
  for (Pose& pose : corners) {
    for (const int axis : {0, 2})
      pose.forward[axis] = std::copysign(pose.forward[axis], pose.position[axis]);
  }
  std::string& in_corners = scripts.emplace_back();
  for (const Pose& pose : most_stretched(corners, rounding, 20))
    in_corners += "hub 0 0 9000\n" + park(pose, 6);

  constexpr std::array<std::pair<float, float>, 6> kBands{{{0, 100},
                                                           {0, 4000},
                                                           {0, kAreaExtent},
                                                           {32768, 65520},
                                                           {65526, kAreaExtent},
                                                           {16384, 32768}}};
  for (const auto& [inner, outer] : kBands) {
    std::string& text = scripts.emplace_back();
    const std::vector<Pose> poses = random_poses(random, 100'000, inner, outer);
    const std::vector<Pose> worst = most_stretched(poses, rounding, 100);
    for (const Pose& pose : worst) text += "hub 0 0 9000\n" + park(pose, 6);
    for (std::size_t i = 0; i < 400; ++i) text += park(poses[i], 6);
    for (std::size_t i = 0; i < 100; ++i) {
      const Pose behind{worst[i].position - worst[i].forward * static_cast<float>(i % 40),
                        worst[i].forward};
      text += park(behind, 1) + park(worst[i], 6) + "reset\n" + park(worst[i], 6);
    }
    text += park(worst.front(), 4000);  // a fix may only have slowed the growth
  }
  return scripts;
}

Scripts endurance_cases() {
  return {"park for 140000 s", fill(270'000) + "reset", "lap radius 900 at 30 for 42000 s\nreset",
          "rock by 12 for 35000 s\nreset"};
}

Scripts capacity_cases(std::size_t capacity) {
  constexpr std::size_t kEveryLevelUpTo = 300;
  const std::size_t margin = std::min<std::size_t>(capacity - 1, 20);
  Scripts scripts;

  std::string by_hub;
  std::string by_distance;
  for (std::size_t level = 1; level <= kEveryLevelUpTo; ++level) {
    by_hub += fill(level) + "hub airborne\n";
    by_distance += fmt::format("teleport {} 0 0\n{}", level % 2 * 9000, fill(level));
  }
  scripts.insert(scripts.end(), {by_hub, by_distance, creep(2200, 10), creep(1100, 11)});

  // A large list is slow to fill, so it gets the wraps themselves and fewer of their neighbours.
  const std::size_t spread = capacity <= 2048 ? 4 : 0;
  for (const std::size_t wrap : {capacity, 2 * capacity}) {
    scripts.push_back(fill(wrap - margin) + creep(4 * margin, 10) + drain(capacity));
    std::string text;
    for (std::size_t level = wrap - std::min(spread + 1, margin); level <= wrap + spread; ++level) {
      for (const std::string_view then :
           {"hub airborne\n", "teleport 9000 0 0\n", "reset airborne\n"}) {
        if (spread == 0 && wrap > capacity) break;
        text += fmt::format("restart\nteleport 0 0 0\n{}{}{}reset\n", fill(level), then, fill(30));
      }
    }
    if (!text.empty()) scripts.push_back(text);
  }
  if (capacity < 65536) {  // a free-running 16-bit counter wraps here, whatever the capacity
    scripts.push_back(fill(65536 - 40) + creep(100, 10) + drain(capacity));
  }

  std::string searches;
  for (std::size_t shorter = 1; shorter <= std::min(spread + 3, margin); ++shorter) {
    searches += "restart\n" + long_search(capacity - shorter);
  }
  // The same across the seam of a ring.
  searches += fmt::format("restart\nteleport 0 0 0\nlap radius 300 at 11 for {} s\n{}",
                          capacity / 2 + 1, long_search(capacity - margin));
  scripts.push_back(searches);
  return scripts;
}

}  // namespace respawn::harness
