// Directed cases for what a subject asks of the world: exactly where, and when.
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {
namespace {

std::string box(std::string_view kind, vec3 low, vec3 high) {
  return fmt::format("{} x {} to {} y {} to {} z {} to {}\n", kind, low.x, high.x, low.y, high.y,
                     low.z, high.z);
}

struct Worlds {
  const Tuning& tuning;
  std::string kind;
  float stride = stride_of(tuning);
  float near = tuning.near_ahead;
  float far = tuning.far_ahead;
  float radius = tuning.search_radius;

  /// A question about any other place misses the small box, or meets the one over or under it.
  std::string small_boxes() const {
    constexpr float kHalf = 0.02f;
    std::string regions;
    std::string steps;
    vec3 site{radius / 3, 300, 0};  // no coordinate is 0, or like another
    const auto within = [](float limit) { return pitched(0.8f * std::clamp(limit, -1.0f, 1.0f)); };
    for (const vec3 forward : {kEast, vec3(-0.6f, 0, 0.8f), within(tuning.max_forward_y),
                               within(tuning.min_forward_y)}) {
      for (const float ahead : {0.0f, near / 2, near, (near + far) / 2, far}) {
        for (const float over : {0.0f, 1.0f, -1.0f}) {
          site.z += 4 * stride;
          const vec3 centre = site + forward * ahead + kUp * (over * (stride + 4 * kHalf));
          const vec3 half{kHalf, over == 0 ? kHalf : stride, kHalf};
          regions += box(kind, centre - half, centre + half);
          // Each point's turn to be saved, whether or not the first tick saved its far point.
          for (const float behind :
               {far + 2 * stride, far - near + 1.2f * stride, 1.2f * stride, 1.2f * stride - near,
                1.2f * stride - far, 2 * tuning.clear_distance}) {
            steps += clear_at(site - forward * behind, forward) + tick(site) +
                     reset_at(centre - kEast * (radius - 3 * stride));
          }
          steps += clear_at(site - kEast * 2.0f * radius) + reset_at(centre);
        }
      }
    }
    return regions + steps;
  }

  /// It comes or goes round a vehicle that stays, or that comes back.
  Scripts while_parked() const {
    Scripts scripts;
    for (const char* when : {"from 3 s", "until 3 s", "from 1 s until 2 s"}) {
      for (const float start : {-1.0f, near - 1, far - 1}) {
        for (const float behind : {far + 2 * stride, 1.2f * stride}) {
          for (const std::string& between :
               {std::string(), reset_at(kSouth * 2.0f * radius), std::string("reset\n")}) {
            scripts.push_back(fmt::format(
                "{} x {} to {} {}\n{}park 0 0 0 for 2 s\n{}park 0 0 0 for 6 s\nreset\n", kind,
                start, std::max(near, far) + 1, when, tick(kWest * behind), between));
          }
        }
      }
    }
    return scripts;
  }

  /// From the edges of the map, a rescue that only moves the vehicle a little leaves it.
  std::string at_the_limits() const {
    const float extent = tuning.area_extent;
    std::string text =
        fmt::format("{0} y -inf to {1}\n{0} y {2} to inf\n", kind, kLowest / 2, kHighest / 2);
    for (const float y : {kHighest, kLowest}) {
      for (const float across : {0.0f, extent, -extent, 1.1f * extent}) {
        text += "hub airborne\n" + reset_at({across, y, across}) + clear_at(kOrigin) +
                reset_at({across, y, across});
      }
    }
    return text;
  }

  /// It covers some of a road between the saves and the death, or did until then.
  Scripts over_the_entries() const {
    constexpr int kSaves = 16;
    const float step = 1.1f * stride;
    const float death = kSaves * step;
    const std::string road = fmt::format("pit depth {} x {} to inf\ndrive 0 0 0 at {} for {} s\n",
                                         tuning.max_height + 10, death, step, kSaves);
    Scripts scripts;
    // All but the last stretch, which matters to a subject that asks about the wrong entry.
    for (const float spared : {1.05f, 0.5f, 0.2f}) {
      scripts.push_back(
          fmt::format("{0} x -inf to {1} from {2} s\n{0} z 1 to inf from {2} s\n{3}{4}{4}", kind,
                      death - spared * radius, kSaves, road, reset_at(kEast * death)));
    }
    for (const auto& [from, to] : {std::pair{0.95f, 1.0f},
                                   {0.7f, 1.0f},
                                   {0.7f, 1.2f},
                                   {1.0f, 1.3f},
                                   {0.3f, 0.6f},
                                   {0.05f, 0.3f},
                                   {0.05f, 1.0f},
                                   {0.05f, 9.0f},
                                   {-1.0f, 0.05f},
                                   {-1.0f, 0.5f},
                                   {-1.0f, 9.0f}}) {
      for (const std::string& when :
           {fmt::format("from {} s", kSaves), fmt::format("until {} s", kSaves),
            fmt::format("from {} s until {} s", kSaves, kSaves + 1)}) {
        scripts.push_back(fmt::format(
            "{0} x {1} to {2} {3}\n{4}{5}{5}reset airborne\npark for 4 s\n", kind,
            death - to * radius, death - from * radius, when, road, reset_at(kEast * death)));
      }
    }
    return scripts;
  }
};

}  // namespace

Scripts world_cases(const Tuning& tuning) {
  Scripts scripts;
  for (const std::string& kind : {std::string("wall"), std::string("water"), std::string("void"),
                                  fmt::format("pit depth {}", tuning.max_height + 10)}) {
    const Worlds worlds{tuning, kind};
    for (const Scripts& more : {worlds.while_parked(), worlds.over_the_entries(),
                                Scripts{worlds.small_boxes(), worlds.at_the_limits()}}) {
      scripts.insert(scripts.end(), more.begin(), more.end());
    }
  }
  return scripts;
}

}  // namespace respawn::fuel
