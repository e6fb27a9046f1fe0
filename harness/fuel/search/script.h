// The pieces that directed cases are written with.
#pragma once
#include "harness/fuel/scenario/scenario_text.h"
#include "harness/fuel/search/directed.h"
#include "harness/io/text.h"

namespace respawn::fuel {

inline constexpr vec3 kEast{1, 0, 0};
inline constexpr vec3 kWest{-1, 0, 0};
inline constexpr vec3 kSouth{0, 0, 1};
inline constexpr vec3 kNorth{0, 0, -1};
inline constexpr vec3 kUp{0, 1, 0};
inline constexpr vec3 kOrigin{0, 0, 0};

/// The travel after which a right subject saves again, and the unit in which cases lay out a drive.
inline float stride_of(const Tuning& tuning) {
  return std::max({tuning.spacing, tuning.travel_gate, 1.0f});
}

/// A coordinate that is `clears` clearing distances from the origin, if the area has room for that.
inline float far_away(const Tuning& tuning, float clears) {
  return std::min(clears * tuning.clear_distance, tuning.area_extent * (clears / (clears + 1)));
}

inline std::string tick(vec3 at, std::string_view more = "") {
  return fmt::format("park {} for 1 s {}\n", to_text(at), more);
}

inline std::string tick_facing(vec3 at, vec3 forward) {
  return tick(at, "facing " + to_text(forward));
}

/// In the air, so that the frame's own tick saves nothing.
inline std::string die(vec3 at) { return fmt::format("reset {} airborne\n", to_text(at)); }

/// Clears the list and ticks. A restart would cost a candidate with a large list an allocation.
inline std::string fresh(vec3 at, vec3 forward = kEast) {
  return fmt::format("hub {} facing {}\n", to_text(at), to_text(forward));
}

/// Drives on which a right subject saves once a second.
struct Drives {
  const Tuning& tuning;
  float stride = stride_of(tuning);
  float speed = 1.1f * stride;
  float wide = std::min(90 * stride, std::max(tuning.area_extent / 3, stride));
  /// About as many saves as a reset takes back.
  std::size_t reach =
      static_cast<std::size_t>(std::clamp(tuning.search_radius / stride, 1.0f, 100.0f));

  std::string lap(float at, std::size_t seconds) const {
    return fmt::format("lap radius {} at {} for {} s\n", wide, at, seconds);
  }

  std::string fill(std::size_t saves) const { return lap(speed, saves); }

  /// Each pass moves the list's end on by a little, and by `more`.
  std::string creep(std::size_t passes, std::size_t more = 0) const {
    return fmt::format("repeat {}\n{}reset airborne\nend\n", passes, fill(reach + more));
  }

  std::string drain(std::size_t entries) const {
    return fmt::format("repeat {}\nreset airborne\nend\n{}", entries * 5 / (4 * reach) + 4,
                       fill(30));
  }

  /// One entry near the edge of reach and `entries` more close by, so the search must pass them
  /// all.
  std::string long_search(std::size_t entries) const {
    return fmt::format(
        "park 0 0 -{0} facing 0 0 1 for 1 s\nlap 0 0 -{1} facing 1 0 0 radius {1} at {2} for {3} "
        "s\nreset 0 0 0 airborne\n",
        0.95f * tuning.search_radius, 2 * stride, speed, entries);
  }
};

}  // namespace respawn::fuel
