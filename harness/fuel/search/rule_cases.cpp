// Directed cases for the rules of one tick or one respawn. They pack many cases into a scenario,
// with a hub between two; the shrinker takes the failing one out.
#include "harness/fuel/oracle/tolerance.h"
#include "harness/fuel/search/directed.h"

namespace respawn::fuel {
namespace {

/// An estimate of a distance errs most along an axis or a diagonal.
constexpr std::array kDirections{kEast,
                                 kWest,
                                 kSouth,
                                 kNorth,
                                 kUp,
                                 vec3(0, -1, 0),
                                 vec3(0.6f, 0, 0.8f),
                                 vec3(-0.8f, 0, -0.6f),
                                 vec3(0.6f, 0.8f, 0),
                                 vec3(0.48f, -0.6f, 0.64f),
                                 vec3(0.70710678f, 0, -0.70710678f),
                                 vec3(-0.57735027f, 0.57735027f, -0.57735027f)};

/// Just past what the invariants tolerate beside a distance.
constexpr auto kJustPastTolerance = static_cast<float>(3 * kTolerance);

std::array<float, 7> around(float threshold) {
  return {threshold,
          std::nextafter(threshold, kInfinity),
          std::nextafter(threshold, -kInfinity),
          threshold + 0.01f,
          threshold - 0.01f,
          threshold + 0.2f,
          threshold - 0.2f};
}

/// A timer may be set never to run out.
float playable(float seconds) { return std::clamp(seconds, 0.0f, 1000.0f); }

/// Each limit that kills, met on landing, and for as long as each timer allows.
std::string deaths(const Tuning& tuning, const VehicleParams& params) {
  const float longest =
      playable(std::max({tuning.side_time_slow, tuning.side_time_fast, tuning.close_time}));
  std::string text = "rate 4\n";
  for (std::size_t i = 0; i < around(0).size(); ++i) {
    const vec3 roll = pitched(around(params.max_landing_roll)[i]);
    for (const std::string& state :
         {"up " + to_text(pitched(around(params.min_uprightness)[i])),
          "up " + to_text(pitched(around(tuning.flipped_dot)[i])),
          "up " + to_text(pitched(around(1 - tuning.side_sed / 2)[i])),
          "up " + to_text({0, roll.x, roll.y}),
          "facing " + to_text(pitched(around(params.max_landing_pitch)[i])),
          "velocity " + to_text(kSouth * around(params.max_sideways_speed)[i]),
          "too-close up 0 0 1 velocity " + to_text(kEast * around(tuning.slow_speed)[i])}) {
      text += fmt::format(
          "restart\njump 0 0 0 facing 1 0 0 for {} s\npark for {} s {}\n",
          std::max(0.25f, playable(params.landing_air_time) + (i % 3 == 0 ? 0.0f : 0.25f)),
          longest + 0.5f, state);
    }
  }
  return text;
}

struct Cases {
  const Tuning& tuning;
  float spacing = tuning.spacing;
  float near = tuning.near_ahead;
  float far = tuning.far_ahead;
  float radius = tuning.search_radius;
  float clear = tuning.clear_distance;
  float extent = tuning.area_extent;
  float stride = stride_of(tuning);

  // Moving on this far from a first tick makes that point the first to be saved.
  float to_own = far + 2 * spacing;
  float to_near = far - near + 1.2f * spacing;
  float to_far = 1.2f * spacing;

  /// Over a pit no point ahead is saved, so a script can lay out a list entry by entry.
  std::string own_positions_only = fmt::format("pit depth {}\n", tuning.max_height + 10);

  /// So far from every case that the next tick starts from an empty list.
  std::string empty_list = clear_at(vec3(1, 0, 1) * far_away(tuning, 30));

  Scripts known_defects() const {
    const float on_side = std::max(1.0f, std::floor(playable(tuning.side_time_slow)));
    return {"park for 60 s",
            "rock by 0.03 for 60 s",
            fmt::format("drive at {} for 3 s\nspin by 180 for 60 s", 2 * stride),
            "water\npark for 1 s",
            fmt::format("water x {} to inf\npark for 1 s\nreset {} 0 0", 0.8f * far,
                        1.5f * far - radius),
            fmt::format("water x {} to inf\npark for 1 s\npark {} 0 0 for 10 s", 5 * radius,
                        6 * radius),
            fmt::format("void x {} to inf\npark for 1 s\nreset", 0.8f * far),
            fmt::format("park for 1 s\n{0}{0}", reset_at(kEast * (2 * radius))),
            "rate 60\npark for 2 s\nhitch for 9 s\npark for 0.01 s too-close",
            fmt::format("park nan 0 0 for 1 s\ndrive 0 0 0 at {} for 3 s", 3 * stride),
            fmt::format("roll over for {0} s\nroll over for {1} s\nroll over for 1 s damage 1",
                        on_side + 2, on_side),
            fmt::format("drive at {} for 15 s\nrepeat 20\nreset\nend", 2 * stride),
            fmt::format("drive at {} for 3000 s\nrepeat 40\nreset\nend", 2 * stride)};
  }

  std::string speeds() const {
    std::string text;
    for (const float tenths : {20.0f, 0.05f, 0.5f, 1.0f, 3.0f, 5.0f, 6.0f, 9.0f, 10.0f, 10.5f,
                               15.0f, 45.0f, 99.0f, 300.0f, -4.0f, -15.0f}) {
      text += fmt::format(
          "restart\ndrive 0 0 0 facing 0.6 0 0.8 at {0} for {1} s\npark for 9 s\nreset\n"
          "lap radius {2} at {0} for 40 s\nspin by 137 for 12 s\nreset\nrock by 3 for 12 s\n"
          "park for 9 s velocity {0} 0 0\n",
          tenths * (stride / 10), std::max(40.0f, 40 / std::abs(tenths)), 1.5f * stride);
    }
    return text;
  }

  /// Each of a tick's three points at each distance from either entry that the first tick may
  /// leave.
  std::string spacings() const {
    const auto allowed = static_cast<float>(allowed_spacing(tuning));
    std::string text;
    for (const float distance :
         {spacing, 0.9f * spacing, spacing - 0.1f, spacing - kJustPastTolerance,
          spacing + kJustPastTolerance, allowed + 0.004f, allowed + 0.1f, allowed + 0.5f,
          1.2f * spacing, 1.9f * spacing, 0.6f * spacing}) {
      for (const vec3 direction : kDirections) {
        for (const vec3 entry : {kOrigin, kEast * far}) {
          for (const vec3 forward : {kEast, kWest, kSouth}) {
            for (const float ahead : {0.0f, near, far}) {
              text += clear_at(kOrigin) +
                      tick_facing(entry + direction * distance - forward * ahead, forward);
            }
          }
        }
      }
    }
    return text;
  }

  std::string states() const {
    std::vector<std::string> conditions{
        "airborne",         "wheel-up",        "up 0 -1 0",
        "up 1 -0 0",        "velocity 0 60 0", "velocity 90 0 -90",
        "velocity 0 -90 0", "steepness 0",     "steepness 0.9 normal 0.6 0.8 0"};
    for (std::size_t i = 0; i < around(0).size(); ++i) {
      conditions.insert(conditions.end(),
                        {"up " + to_text(pitched(around(0)[i])),
                         fmt::format("velocity 0 {} 0", around(tuning.min_velocity_y)[i]),
                         fmt::format("steepness {}", around(tuning.min_steepness)[i]),
                         "facing " + to_text(pitched(around(tuning.max_forward_y)[i])),
                         "facing " + to_text(pitched(around(tuning.min_forward_y)[i]))});
    }
    std::string text;
    for (const std::string& condition : conditions) {
      for (const float x : {to_own, to_near, to_far}) {
        text += clear_at(kOrigin) + tick(kEast * x, condition) + tick_facing(kEast * x, kEast);
      }
      text += "restart\n" + tick(kOrigin, condition) + tick_facing(kOrigin, kEast);
    }
    return text;
  }

  std::string area_edges() const {
    std::string text;
    for (const vec3 out : {kEast, kWest, kSouth, kNorth}) {
      for (const float short_by : {0.0f, near, far}) {
        for (const float edge : around(extent - short_by)) {
          for (const float behind : {to_own, to_near, to_far, 3 * radius}) {
            text += clear_at(out * (edge - behind), out) + tick(out * edge) +
                    reset_at(out * (edge + radius / 2));
          }
        }
      }
    }
    return text;
  }

  /// Each of a tick's points on and beside the floor, and falls with and without an entry in reach.
  std::string floor_edges() const {
    std::string text;
    for (const vec3 forward : {kEast, pitched(0.8f * tuning.min_forward_y)}) {
      for (const float short_by : {0.0f, near, far}) {
        for (const float edge : around(tuning.min_y - forward.y * short_by)) {
          for (const float behind : {to_own, to_near, to_far, 3 * radius}) {
            text += clear_at({-behind, edge + 1, 0}) + tick_facing(kUp * edge, forward) +
                    reset_at(kUp * (edge - radius / 2)) + reset_at(kUp * (edge - 2 * radius));
          }
        }
      }
    }
    return text;
  }

  std::string clears() const {
    const float aside = far_away(tuning, 5);
    std::string text = fmt::format(
        "water x {0} to {1} z {2} to {3}\nvoid x {0} to {1} z {4} to {5}\n", clear - far, 3 * clear,
        0.8f * aside, 1.2f * aside, -1.2f * aside, -0.8f * aside);
    const vec3 home = kUp * (kHighest / 2);
    for (const float distance :
         {clear, clear + kJustPastTolerance, clear - kJustPastTolerance, clear + 1, clear - 1,
          clear + far - 1, clear - far + 1, 1.1f * clear, 2 * clear, clear / 2, 1.2f * radius}) {
      for (const vec3 direction : kDirections) {
        for (const vec3 entry : {home, home + kEast * far}) {
          text += clear_at(home) + tick(entry + direction * distance);
          text += clear_at(home) + tick(entry + direction * distance, "airborne") + tick(home);
        }
      }
    }
    for (const float z : {aside, -aside}) text += clear_at({0, 0, z}) + tick({1.5f * clear, 0, z});
    text += clear_at(kEast * (extent - clear / 2)) + tick(kEast * (extent + clear));
    for (const float x : {clear - 1, clear + far - 1}) {  // the gate must not hide the clear
      text += clear_at(kOrigin) + tick(kEast * x) + reset_at(kEast * (x + 0.6f * radius)) +
              tick(kEast * (x + 3));
    }
    for (const std::string_view event : {"hub", "helipad", "mission", "hub airborne"}) {
      text += fmt::format("{0}{1}\n{1}\npark for 5 s\ndrive at {2} for 90 s\n{1}\nreset\nreset\n",
                          clear_at(kOrigin), event, 3 * stride);
    }
    return text;
  }

  /// One region at the vehicle, at a point ahead, between two of them or behind, reached after each
  /// history that leaves another of the three points to be saved.
  std::string terrain(const std::string& kind) const {
    std::string regions;
    std::string steps;
    float z = 0;
    for (const auto& [from, to] : {std::pair{-1.0f, 1.0f},
                                   {0.4f * near, 0.6f * near},
                                   {0.8f * near, 1.2f * near},
                                   {0.7f * far, 0.8f * far},
                                   {0.85f * far, 1.1f * far},
                                   {1.2f * far, 4 * far},
                                   {-1.5f, -1},
                                   {0.3f * far, 4 * far},
                                   {-1, 4 * far}}) {
      regions +=
          fmt::format("{} x {} to {} z {} to {}\n", kind, from, to, z - radius / 2, z + radius / 2);
      for (const vec3 forward :
           {kEast, pitched(0.8f * tuning.max_forward_y), pitched(-0.8f * tuning.max_forward_y)}) {
        for (const float behind :
             {to_own, to_near, to_far, 0.7f * spacing, 0.2f * spacing, 2 * radius, 2 * clear}) {
          steps += clear_at({-behind, 0, z}) + tick_facing({0, 0, z}, forward) + "park for 4 s\n" +
                   reset_at({1.5f * far - radius, 0, z});
        }
        steps += clear_at({0, 0, z}, forward) + "park for 4 s\n";
      }
      z += 2 * radius;
    }
    return regions + steps;
  }

  std::string search_radius() const {
    std::string text = own_positions_only;
    const vec3 death = kUp * (2 * radius);
    for (const float distance :
         {radius, radius - kJustPastTolerance, radius + kJustPastTolerance, radius - 1, radius + 1,
          0.9f * radius, 1.4f * radius, 1.1f * spacing, 0.0f}) {
      for (const vec3 direction : kDirections) {
        const std::string probe = tick(death + direction * distance);
        const std::string close = tick(death - direction * (radius / 5));
        const std::string distant = tick(death - direction * (0.95f * radius));
        for (const std::string& list :
             {probe, close + probe, probe + close, distant + probe + close}) {
          text += empty_list + list + reset_at(death) + reset_at(death);
        }
      }
    }
    return text;
  }

  /// The farthest entry at every place of lists that straddle vector widths, far or barely
  /// farthest.
  std::string search_order() const {
    std::string text = own_positions_only;
    for (const std::size_t length : {1U, 2U, 3U, 4U, 5U, 8U, 9U, 16U, 17U, 33U}) {
      for (std::size_t farthest = 0; farthest < length; ++farthest) {
        for (const float distance : {0.9f * radius, radius / 2 + 0.01f, radius / 2}) {
          text += empty_list;
          for (std::size_t i = 0; i < length; ++i) {
            const float usual = i % 3 == 0 ? radius / 2 : radius / 5;
            text += tick(kDirections[i % 4] * (i == farthest ? distance : usual));
          }
          text += reset_at(kOrigin);
        }
      }
    }
    return text;
  }

  /// What a subject remembers beside its list must follow a respawn.
  std::string after_respawns() const {
    const float gated = 0.3f * stride;
    std::string text;
    for (const float gap : {1.5f * radius, 0.4f * radius}) {
      for (const float x : {0.0f, gated, to_far, to_near, far + 1.5f * spacing, gap, gap + gated,
                            gap + to_far, gap + to_own}) {
        for (const vec3 forward : {kEast, kWest, kSouth}) {
          for (const float death : {gap + 0.9f * radius, gap + 4 * radius}) {
            text += clear_at(kOrigin) + tick(kEast * gap) + tick(kEast * (gap + to_own)) +
                    reset_at(kEast * death) + tick_facing(kEast * x, forward) +
                    "park for 4 s\nreset\n";
          }
        }
      }
    }
    return text;
  }

  /// Every order of four calls, some with no tick between them.
  std::string between_ticks() const {
    const std::array<std::string, 4> calls{"hub\n", "reset\n", reset_at(kEast * (0.5f * radius)),
                                           fmt::format("drive at {} for 1 s\n", 2 * stride)};
    std::string text = "rate 8\n";
    for (std::size_t order = 0; order < 256; ++order) {
      text += fmt::format("restart\ndrive 0 0 0 at {} for 4.125 s\n", 2 * stride);
      // Each two bits of `order` pick a call.
      for (std::size_t place = 0; place < 8; place += 2) text += calls.at(order >> place & 3U);
      text += "reset\npark for 0.25 s\n";
    }
    return text;
  }

  std::string nothing_in_reach() const {
    const float away = 3.5f * radius;
    std::string text = fmt::format(
        "water x {0} to {1}\nwater x {2} to {3}\nwall x -{1} to -{0}\nvoid z {0} to {1}\n",
        3 * radius, 4 * radius, 3 * clear, 4 * clear);
    const auto reset = [](vec3 at, const char* state = "") {
      return fmt::format("reset {} {}", to_text(at), state);
    };
    for (const std::string& death :
         {reset(kEast * away), reset(kEast * 3.5f * clear), reset(kEast * 1.07f * extent),
          reset(kNorth * 1.07f * extent), reset(kWest * away), reset(kSouth * away),
          reset(kEast * 2.0f * radius, "airborne"), reset(kEast * 2.0f * radius, "up 0 -1 0"),
          fmt::format("switch {} 0 0 steepness {}", 2 * clear, tuning.min_steepness - 0.3f),
          reset(kUp * 3.0f * radius, "airborne")}) {
      for (const std::string& history : std::initializer_list<std::string>{
               "", "park 0 0 0 for 2 s\n", "park 0 0 0 for 2 s\nhub airborne\n",
               "park 0 0 0 for 1 s\nreset airborne\nreset airborne\n",
               fmt::format("drive 0 0 0 at {} for 5 s\n", 2 * stride) + tick(kWest * away) +
                   tick(kSouth * away)}) {
        text += fmt::format("restart\n{0}{1}\n{1}\npark for 3 s\n", history, death);
      }
    }
    return text;
  }

  /// A second death that is a repeat, or misses being one in each way, with each kind of way out.
  std::string repeats() const {
    // Each reset falls between two ticks, so a vehicle in a good state has saved nothing there.
    const auto reset = [](vec3 at, const char* state) {
      return fmt::format("park {0} for 0.5 s airborne\nreset {0} {1}\n", to_text(at), state);
    };
    // The reset takes the tick's entry back, which leaves only the last good position.
    const auto good_at = [&](vec3 at) { return tick(at) + reset(at, ""); };
    const vec3 stuck = kEast * (3 * radius);
    const std::string road = fmt::format("drive 0 0 0 at {} for 3 s\n", 2 * stride);
    std::string text = "rate 2\n" + own_positions_only;
    for (const std::string& history : {road, road + good_at(stuck + kNorth * (spacing / 2)),
                                       good_at(stuck + kNorth * (1.1f * spacing))}) {
      for (const std::string& between : {std::string(), tick(stuck, "wheel-up"), road,
                                         std::string("hub airborne\nhub airborne\n")}) {
        for (const float away : {0.0f, spacing - kJustPastTolerance, spacing}) {
          for (const char* state : {"wheel-up", "steepness 0", ""}) {
            text += "restart\n" + history + reset(stuck, "airborne") + between +
                    reset(stuck + kSouth * away, state);
          }
        }
      }
    }
    return text;
  }
};

}  // namespace

Scripts rule_cases(const Rules& rules) {
  const Tuning& tuning = rules.tuning;
  const Cases cases{tuning};
  Scripts scripts = cases.known_defects();
  scripts.insert(scripts.end(), {cases.speeds(), cases.spacings(), cases.states(),
                                 cases.area_edges(), cases.clears()});
  for (const char* kind : {"water", "water depth 1e-6", "water depth -0.5", "wall", "void"})
    scripts.push_back(cases.terrain(kind));
  for (const float deeper : {0.0f, 0.01f, -0.1f, -3.0f, 3.0f, -2.2f * tuning.max_height}) {
    scripts.push_back(cases.terrain(fmt::format("pit depth {}", tuning.max_height + deeper)));
  }
  scripts.insert(
      scripts.end(),
      {cases.search_radius(), cases.search_order(), cases.after_respawns(), cases.between_ticks(),
       cases.nothing_in_reach(), cases.repeats(), deaths(tuning, rules.params)});
  if (has_floor(tuning)) scripts.push_back(cases.floor_edges());
  return scripts;
}

}  // namespace respawn::fuel
