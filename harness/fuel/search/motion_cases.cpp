// Directed cases for motion on every scale.
#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/search/script.h"

namespace respawn::fuel {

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
          const std::string rest =
              fmt::format("{} {} by {} for 12 s\n", motion, to_text(place), by);
          text += fresh(place, forward) + rest + "reset\n" + rest;
          text += fresh(place - forward * (3 * drives.stride), forward) + rest;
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
  // A late tick leaves the next one early, and a pause may last for hours.
  for (const double seconds : {0.35, 0.6, 0.95, 1.95, 70.0, 40'000.0}) {
    scripts.push_back(
        fmt::format("rate 20\nrepeat 3\ndrive at {0} for 3 s\nhitch for {1} s\ndrive at {0} for 2 "
                    "s\npark for 4 s\nhitch for {1} s\npark for 3 s\nreset\nend",
                    30 * drives.stride, seconds));
  }
  return scripts;
}

}  // namespace respawn::fuel
