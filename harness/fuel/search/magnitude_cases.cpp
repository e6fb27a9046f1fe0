// Directed cases that take motion and each number of the rules through all sizes, far from any
// threshold. A subject that keeps a number in too few bits is wrong only in some band.
#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {
namespace {

/// From 1 mm up to `most`, each a twentieth more than the one before.
std::vector<float> sizes_up_to(float most) {
  std::vector<float> sizes{0.001f};
  while (sizes.back() * 1.05f <= most) sizes.push_back(sizes.back() * 1.05f);
  return sizes;
}

Scripts depths(const Tuning& tuning, std::string_view kind, float sign) {
  constexpr std::size_t kRegionsAScript = 40;
  const float stride = stride_of(tuning);
  const std::vector<float> sizes = sizes_up_to(kHighest - kLowest);
  Scripts scripts;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (i % kRegionsAScript == 0) scripts.emplace_back();
    const float z = static_cast<float>(i % kRegionsAScript) * stride;
    scripts.back().insert(0, fmt::format("{} depth {} x 0 to inf z {} to {}\n", kind,
                                         sign * sizes[i], z, z + stride / 2));
    // Each leaves another of the three points to be saved.
    for (const float behind : {3.0f, 0.7f, 0.2f})
      scripts.back() += clear_at({-behind * stride, 0, z}) + tick({0, 0, z});
  }
  return scripts;
}

std::string velocities(const Tuning& tuning, vec3 direction) {
  std::string text = clear_at(kOrigin);
  for (const float speed : sizes_up_to(1e4f)) {
    text += fmt::format("drive at {} for 1 s velocity {}\n", 3 * stride_of(tuning),
                        to_text(direction * speed));
  }
  return text;
}

/// To the newest entry, from a tick and from a death.
std::string distances(const Tuning& tuning, vec3 direction, float most) {
  std::string text;
  for (const float distance : sizes_up_to(most)) {
    if (distance < tuning.spacing) continue;
    const vec3 start = direction * (direction.y > 0 ? 0 : -distance / 2);
    const vec3 end = start + direction * distance;
    // The death comes between two ticks, since a tick there would clear the list.
    text += fmt::format("hub {0} facing 1 0 0\nreset {1}\nhub {0}\nhitch for 0.5 s\n{2}",
                        to_text(start), to_text(end), tick(end));
  }
  return text.empty() ? text : "rate 2\n" + text;
}

}  // namespace

Scripts tremble_cases(const Tuning& tuning) {
  const Drives drives{tuning};
  const float extent = tuning.area_extent;
  Scripts scripts{fmt::format("tremble by {} for 1000 s", kTremble)};
  // From one end of its reach to the other, along the way ahead.
  for (const float sign : {1.0f, -1.0f})
    scripts.push_back(fmt::format("rock by {} for 20 s", sign * 2 * kTremble));
  // On whole numbers a tremble crosses the lines of any grid. Far out, only the height has room for
  // one.
  for (const vec3 place :
       {kOrigin, vec3(0.016f, 0.0002f, -0.031f) * extent, vec3(1, 0, -1) * std::round(extent / 8),
        vec3(extent - 20, 30, 20 - extent)}) {
    std::string& text = scripts.emplace_back();
    for (const vec3 forward : {kEast, vec3(0.6f, 0, -0.8f), pitched(0.6f * tuning.max_forward_y)}) {
      for (const float by : {kTremble, kTremble / 10, kTremble / 1000}) {
        for (const char* motion : {"tremble", "rock"}) {
          const std::string hold = fmt::format("{} {} by {} for ", motion, to_text(place), by);
          // A physics engine's velocity trembles too.
          const std::string rest =
              fmt::format("{0}12 s\nrepeat 3\n{0}2 s velocity {1}\n{0}2 s velocity {2}\nend\n",
                          hold, to_text(vec3(by)), to_text(vec3(-by)));
          text += clear_at(place, forward) + rest + "reset\n" + rest;
          text += clear_at(place - forward * (3 * drives.stride), forward) + rest;
        }
      }
    }
  }
  return scripts;
}

Scripts speed_cases(const Tuning& tuning) {
  const Drives drives{tuning};
  Scripts scripts;
  for (const float strides : {1e-1f, 1e-2f, 1e-3f, 1e-4f, 1e-5f}) {
    // Far enough for a subject that waits for travel to be due a save.
    scripts.push_back(fmt::format("drive 0 0 0 facing 0.6 0 0.8 at {} for {} s\nreset",
                                  strides * drives.stride,
                                  std::max(2000.0f, std::round(2.2f / strides))));
  }
  for (const float strides : {0.03f, 0.3f, 1.0f, 3.0f, 10.0f, 30.0f, 100.0f, 300.0f}) {
    const float speed = strides * drives.stride;
    const float radius =
        std::min(std::max(drives.wide, 5 * speed), std::max(tuning.area_extent / 3, 1.0f));
    // The last is carried along, as on a ferry.
    scripts.push_back(fmt::format(
        "lap radius {0} at {1} for 1500 s\nreset\nlap radius {0} at -{1} for 500 s\nreset\n"
        "lap radius {0} at {1} for 500 s velocity 0 0 0\nreset",
        radius, speed));
  }
  // Two calls may be a frame apart, however short that is.
  for (const double rate : {30, 1000}) {
    std::string& text = scripts.emplace_back(fmt::format("rate {}\n", rate));
    for (const char* first : {"reset", "hub", "destroy"}) {
      for (const char* second : {"reset", "hub"}) {
        text +=
            fmt::format("drive at {} for 3.5 s\n{}\n{}\nreset\n", 9 * drives.stride, first, second);
      }
    }
  }
  // A late tick leaves the next one early, and a pause may last for weeks.
  for (const double seconds : {0.35, 0.6, 0.95, 1.95, 70.0, 4e3, 4e4, 2e5, 1e6, 5e6}) {
    scripts.push_back(
        fmt::format("rate 20\nrepeat 3\ndrive at {0} for 3 s\nhitch for {1} s\ndrive at {0} for 2 "
                    "s\npark for 4 s\nhitch for {1} s\npark for 3 s\nreset\nend",
                    30 * drives.stride, seconds));
  }
  // Every hour of the day and every day of four years.
  scripts.push_back("repeat 1600\n" + drives.fill(3) + "reset\nhitch for 23 h\nend");
  return scripts;
}

Scripts magnitude_cases(const Tuning& tuning) {
  const float across = 2 * (tuning.area_extent - farthest_ahead(tuning));
  Scripts scripts{velocities(tuning, kUp),           velocities(tuning, -kUp),
                  velocities(tuning, kEast),         distances(tuning, kWest, across),
                  distances(tuning, kSouth, across), distances(tuning, {0.6f, 0, -0.8f}, across),
                  distances(tuning, kUp, kHighest)};
  for (const Scripts& more :
       {depths(tuning, "pit", 1), depths(tuning, "pit", -1), depths(tuning, "water", 1)})
    scripts.insert(scripts.end(), more.begin(), more.end());
  return scripts;
}

Scripts extreme_cases(const Tuning& tuning) {
  const float stride = stride_of(tuning);
  const float lake = far_away(tuning, 3);
  const std::string drive_in =
      fmt::format("drive {} 0 0 facing 1 0 0 at {} for 3 s\n", -6 * stride, 2 * stride);
  const std::string recover =
      fmt::format("drive {} 0 0 facing 1 0 0 at {} for 3 s\nreset\n", 10 * stride, 3 * stride) +
      tick(kEast * far_away(tuning, 5));
  Scripts scripts;
  for (const std::string_view value : {"nan", "inf", "-inf", "3e38", "-1e12"}) {
    std::vector<std::string> states{fmt::format("0 0 0 steepness {}", value),
                                    to_text(kSouth * lake)};
    for (const std::string field : {"", "facing", "up", "velocity"}) {
      const std::string start = field.empty() ? "" : fmt::format("{} 0 0 {}", 4 * stride, field);
      states.insert(states.end(),
                    {fmt::format("{} {} 0 0", start, value), fmt::format("{} 0 {} 0", start, value),
                     fmt::format("{} 0 0 {}", start, value)});
    }
    std::string& text = scripts.emplace_back(
        fmt::format("water depth {} z {} to {}\n", value, 0.97f * lake, 1.03f * lake));
    for (const std::string& state : states) {
      for (const std::string& history : {std::string(), drive_in}) {
        for (const std::string& step : {"park " + state + " for 2 s", "reset " + state}) {
          text +=
              fmt::format("restart\nteleport 0 0 0 facing 1 0 0\n{}{}\n{}", history, step, recover);
        }
      }
    }
  }
  return scripts;
}

}  // namespace respawn::fuel
