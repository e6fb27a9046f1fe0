// Directed cases that take each number of the rules through all its sizes, far from its threshold.
// A subject that keeps one in too few bits is wrong only in some band.
#include "harness/fuel/search/script.h"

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
      scripts.back() += fresh({-behind * stride, 0, z}) + tick({0, 0, z});
  }
  return scripts;
}

std::string velocities(const Tuning& tuning, vec3 direction) {
  std::string text = fresh(kOrigin);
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

}  // namespace respawn::fuel
