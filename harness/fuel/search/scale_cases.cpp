// Directed cases whose point is their number: many poses, many saves, every fill level.
#include <algorithm>
#include <glm/common.hpp>
#include <numbers>
#include <numeric>

#include "harness/fuel/model/list_model.h"
#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {
namespace {

std::string park(const Pose& pose, int seconds) {
  return fmt::format("park {} facing {} for {} s\n", to_text(pose.position), to_text(pose.forward),
                     seconds);
}

std::vector<Pose> most_stretched(const std::vector<Pose>& poses, const std::vector<float>& stretch,
                                 std::size_t count) {
  std::vector<std::size_t> order(poses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(order, order.begin() + static_cast<long>(count), std::greater(),
                            [&](std::size_t i) { return std::pair(stretch[i], i); });
  std::vector<Pose> worst(count);
  for (std::size_t i = 0; i < count; ++i) worst[i] = poses[order[i]];
  return worst;
}

}  // namespace

std::vector<Pose> random_poses(Random& random, std::size_t count, float inner, float outer,
                               const Tuning& tuning) {
  const auto coordinate = [&] {
    const double sign = random.one_in(2) ? 1 : -1;
    return sign * random.between(inner, outer);
  };
  // The whole hundredths within the limits.
  const double lowest_rise = std::clamp(std::ceil(100.0 * tuning.min_forward_y) / 100, -1.0, 1.0);
  const double highest_rise =
      std::clamp(std::ceil(100.0 * tuning.max_forward_y - 1) / 100, lowest_rise, 1.0);
  std::vector<Pose> poses(count);
  for (Pose& pose : poses) {
    const double x = coordinate();
    const double z = coordinate();
    const double y = random.between(std::max(kLowest, -outer), std::min(kHighest, outer));
    const double heading = random.between(0, 2 * std::numbers::pi);
    const double rise = random.one_in(2) ? 0 : random.between(lowest_rise, highest_rise);
    const double level = std::sqrt(1 - rise * rise);
    pose = {glm::dvec3(x, y, z),
            glm::dvec3(level * std::cos(heading), rise, level * std::sin(heading))};
  }
  return poses;
}

std::vector<float> stretches(const std::vector<Pose>& poses, const Tuning& tuning,
                             Rounding rounding) {
  const RoundingScope scope(rounding);
  std::vector<float> found;
  found.reserve(poses.size());
  for (const Pose& pose : poses) {
    const auto points = save_points({.position = pose.position, .forward = pose.forward}, tuning);
    found.push_back(std::max(sed(points[1], points[0]), sed(points[2], points[0])));
  }
  return found;
}

Scripts parked_cases(const Tuning& tuning, Random& random, Rounding rounding) {
  const float extent = tuning.area_extent;
  const std::string hub = fmt::format("hub 0 0 {}\n", far_away(tuning, 9));
  // On FUEL's map, only from the last half metre of a corner does the point ahead pass 65,536 on
  // both axes, where floats are twice as coarse. Facing out makes the most of the sample.
  Random for_corners = random;
  std::vector<Pose> corners = random_poses(for_corners, 100'000, extent - 0.5f, extent, tuning);
  for (Pose& pose : corners) {
    for (const int axis : {0, 2})
      pose.forward[axis] = std::copysign(pose.forward[axis], pose.position[axis]);
  }
  Scripts scripts(1);
  for (const Pose& pose : most_stretched(corners, stretches(corners, tuning, rounding), 20))
    scripts[0] += hub + park(pose, 6);

  // A tremble adds to the rounding, wherever floats are fine enough to show one.
  scripts.emplace_back();
  for (int power = 7; power < 15 && std::exp2(power + 1) <= extent; ++power) {
    const float inner = std::ldexp(1.0f, power);
    const std::vector<Pose> poses = random_poses(for_corners, 2000, inner, 2 * inner, tuning);
    for (const Pose& pose : most_stretched(poses, stretches(poses, tuning, rounding), 50)) {
      scripts.back() +=
          hub + fmt::format("rock {} facing {} by {} for 10 s\n", to_text(pose.position),
                            to_text(pose.forward), -1.9f * kTremble);
    }
  }

  const float coarsest = std::exp2(std::floor(std::log2(extent)));
  for (const auto& [inner, outer] : {std::pair{0.0f, 100.0f},
                                     {0, 4000},
                                     {0, extent},
                                     {coarsest, extent - tuning.far_ahead},
                                     {extent - 4, extent},
                                     {coarsest / 2, coarsest}}) {
    std::string& text = scripts.emplace_back();
    const std::vector<Pose> poses =
        random_poses(random, 100'000, inner, std::min(outer, extent), tuning);
    const std::vector<Pose> worst = most_stretched(poses, stretches(poses, tuning, rounding), 100);
    for (const Pose& pose : worst) text += hub + park(pose, 6);
    for (std::size_t i = 0; i < 400; ++i) text += park(poses[i], 6);
    for (std::size_t i = 0; i < 100; ++i) {
      const float back = static_cast<float>(i % 40) * (stride_of(tuning) / 10);
      const Pose behind{worst[i].position - worst[i].forward * back, worst[i].forward};
      text += park(behind, 1) + park(worst[i], 6) + "reset\n" + park(worst[i], 6);
    }
    text += park(worst.front(), 4000);  // a fix may only have slowed the growth
  }
  return scripts;
}

Scripts endurance_cases(const Tuning& tuning) {
  const Drives drives{tuning};
  return {"park for 140000 s", drives.fill(std::max(270'000U, tuning.capacity + 100)) + "reset",
          fmt::format("lap radius {} at {} for 42000 s\nreset", drives.wide, 3 * drives.stride),
          fmt::format("rock by {} for 35000 s\nreset", 1.2f * drives.stride)};
}

std::string tour_of_the_map(const Tuning& tuning) {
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
    return fmt::format(
        "repeat {0}\ndrive at {1} for {2} s\nreset airborne\nend\nlap radius {3} at {1} for {4} "
        "s\n",
        legs, speed, kLeg, turn, turn_seconds);
  };
  return fmt::format("teleport {} 0 {}\nrepeat {}\n{}{}end\n", -0.7f * extent, -0.95f * extent,
                     kRows / 2, row(radius), row(-radius));
}

Scenario wandering(const Tuning& tuning, Random& random) {
  constexpr std::size_t kJumps = 50'000, kSteps = 75'000;
  const auto between = [&](double low, double high) {
    return static_cast<float>(random.between(low, high));
  };
  Scenario scenario;
  std::vector<Step>& steps = scenario.steps;
  Pose from{kOrigin, kEast};
  vec3 numbers_from(0);
  while (steps.size() < kSteps) {
    const Pose to = random_poses(random, 1, 0, tuning.clear_distance / 4, tuning)[0];
    const vec3 numbers_to{between(0, 70), between(0.7, 1), between(0, 1)};
    const auto ticks = steps.size() < kJumps ? 1 : static_cast<int>(random.log_uniform(2, 600));
    if (random.one_in(8)) steps.push_back({Action::kReset});
    for (int tick = 1; tick <= ticks; ++tick) {
      const float share = static_cast<float>(tick) / static_cast<float>(ticks);
      const vec3 numbers = glm::mix(numbers_from, numbers_to, share);
      steps.push_back({.action = Action::kDrive,
                       .position = glm::mix(from.position, to.position, share),
                       .facing = glm::mix(from.forward, to.forward, share),
                       .speed = numbers[0],
                       .seconds = 1,
                       .steepness = numbers[1],
                       .damage = numbers[2]});
    }
    from = to;
    numbers_from = numbers_to;
  }
  return scenario;
}

Scripts capacity_cases(const Tuning& tuning, std::size_t capacity) {
  constexpr std::size_t kEveryLevelUpTo = 300;
  const Drives drives{tuning};
  const std::string leave = fmt::format("teleport {} 0 0\n", far_away(tuning, 9));
  const std::size_t margin = std::min<std::size_t>(capacity - 1, 20);

  std::string by_hub;
  std::string by_distance;
  for (std::size_t level = 1; level <= kEveryLevelUpTo; ++level) {
    by_hub += drives.fill(level) + "hub airborne\n";
    by_distance += (level % 2 == 1 ? leave : "teleport 0 0 0\n") + drives.fill(level);
  }
  Scripts scripts{by_hub, by_distance, drives.creep(2200), drives.creep(1100, 1)};

  // A large list is slow to fill, so it gets the wraps themselves and fewer of their neighbours.
  const std::size_t spread = capacity <= 2048 ? 4 : 0;
  for (const std::size_t wrap : {capacity, 2 * capacity}) {
    scripts.push_back(drives.fill(wrap - margin) + drives.creep(4 * margin) +
                      drives.drain(capacity));
    if (spread == 0 && wrap > capacity) break;
    std::string& text = scripts.emplace_back();
    for (std::size_t level = wrap - std::min(spread + 1, margin); level <= wrap + spread; ++level) {
      for (const char* then : {"hub airborne\n", leave.c_str(), "reset airborne\n"}) {
        text += fmt::format("restart\nteleport 0 0 0\n{}{}{}reset\n", drives.fill(level), then,
                            drives.fill(30));
      }
    }
  }

  std::string& searches = scripts.emplace_back();
  for (std::size_t shorter = 1; shorter <= std::min(spread + 3, margin); ++shorter) {
    searches += "restart\n" + drives.long_search(capacity - shorter);
  }
  // The same across the place where a ring wraps.
  searches +=
      fmt::format("restart\nteleport 0 0 0\nlap radius {} at {} for {} s\n{}", drives.wide / 3,
                  drives.speed, capacity / 2 + 1, drives.long_search(capacity - margin));
  // And with every entry unsafe by then.
  for (const char* kind : {"water", "wall", "void"}) {
    scripts.push_back(
        fmt::format("{} from {} s\n{}", kind, capacity, drives.long_search(capacity - 1)));
  }
  return scripts;
}

}  // namespace respawn::fuel
