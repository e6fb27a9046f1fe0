// Directed cases for the rules of one tick or one respawn. They pack many cases into a scenario,
// with a hub between two; the shrinker takes the failing one out.
#include <fmt/format.h>

#include "harness/check/directed.h"
#include "harness/scenario/generator.h"
#include "harness/scenario/scenario_text.h"

namespace respawn::harness {
namespace {

constexpr std::array<vec3, 10> kDirections{{{1, 0, 0},
                                            {-1, 0, 0},
                                            {0, 0, 1},
                                            {0, 0, -1},
                                            {0, 1, 0},
                                            {0, -1, 0},
                                            {0.6f, 0, 0.8f},
                                            {-0.8f, 0, -0.6f},
                                            {0.6f, 0.8f, 0},
                                            {0.48f, -0.6f, 0.64f}}};

/// Over a pit no point ahead is saved, so a script can lay out a list entry by entry.
constexpr std::string_view kOwnPositionsOnly = "pit depth 60\n";

std::string tick(vec3 at, std::string_view more = "") {
  return fmt::format("park {} for 1 s {}\n", to_text(at), more);
}

std::string tick_facing(vec3 at, vec3 forward) { return tick(at, "facing " + to_text(forward)); }

/// In the air, so that the frame's own tick saves nothing.
std::string die(vec3 at) { return fmt::format("reset {} airborne\n", to_text(at)); }

/// Clears the list and ticks. A restart would cost a candidate with a large list an allocation.
std::string fresh(vec3 at, vec3 forward = {1, 0, 0}) {
  return fmt::format("hub {} facing {}\n", to_text(at), to_text(forward));
}

/// So far from every case that the next tick starts from an empty list.
std::string empty_list() { return fresh({30000, 0, 30000}); }

std::array<float, 7> around(float threshold) {
  return {threshold,
          std::nextafter(threshold, kInfinity),
          std::nextafter(threshold, -kInfinity),
          threshold + 0.01f,
          threshold - 0.01f,
          threshold + 0.2f,
          threshold - 0.2f};
}

/// Each of a tick's three points at each distance from either entry that the first tick may leave.
std::string spacing() {
  std::string text;
  for (const float distance :
       {10.0f, 9.0f, 9.9f, 9.997f, 10.003f, 10.104f, 10.2f, 10.6f, 12.0f, 19.0f, 6.0f}) {
    for (const vec3 direction : kDirections) {
      for (const vec3 entry : {vec3(0), vec3(10, 0, 0)}) {
        for (const vec3 forward : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1)}) {
          for (const float ahead : {0.0f, 5.0f, 10.0f}) {
            text += fresh(vec3(0)) +
                    tick_facing(entry + direction * distance - forward * ahead, forward);
          }
        }
      }
    }
  }
  return text;
}

std::string states() {
  std::vector<std::string> conditions{
      "airborne",         "wheel-up",        "up 0 -1 0",
      "up 1 -0 0",        "velocity 0 60 0", "velocity 90 0 -90",
      "velocity 0 -90 0", "steepness 0",     "steepness 0.9 normal 0.6 0.8 0"};
  for (std::size_t i = 0; i < around(0).size(); ++i) {
    conditions.insert(conditions.end(), {"up " + to_text(pitched(around(0)[i])),
                                         fmt::format("velocity 0 {} 0", around(-30)[i]),
                                         fmt::format("steepness {}", around(0.81900001f)[i]),
                                         "facing " + to_text(pitched(around(0.5f)[i])),
                                         "facing " + to_text(pitched(around(-0.70700002f)[i]))});
  }
  std::string text;
  for (const std::string& condition : conditions) {
    for (const float x : {30.0f, 17.0f, 12.0f}) {
      text += fresh(vec3(0)) + tick({x, 0, 0}, condition) + tick_facing({x, 0, 0}, {1, 0, 0});
    }
    text += "restart\n" + tick(vec3(0), condition) + tick_facing(vec3(0), {1, 0, 0});
  }
  return text;
}

std::string area_edges() {
  std::string text;
  for (const vec3 out : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
    for (const float short_by : {0.0f, 5.0f, 10.0f}) {
      for (const float edge : around(kAreaExtent - short_by)) {
        for (const float behind : {30.0f, 17.0f, 12.0f, 300.0f}) {
          text += fresh(out * (edge - behind), out) + tick(out * edge) + die(out * (edge + 50));
        }
      }
    }
  }
  return text;
}

/// One region at the vehicle, at a point ahead, between two of them or behind, reached after each
/// history that leaves another of the three points to be saved.
void add_terrain_cases(Scripts& scripts) {
  for (const std::string_view terrain :
       {"water", "water depth 1e-6", "wall", "void", "pit depth 50", "pit depth 50.01",
        "pit depth 49.9", "pit depth 47", "pit depth 53", "pit depth -60"}) {
    std::string regions;
    std::string steps;
    float z = 0;
    for (const std::string_view span : {"-1 to 1", "2 to 3", "4 to 6", "7 to 8", "8.5 to 11",
                                        "12 to 40", "-1.5 to -1", "3 to 40", "-1 to 40"}) {
      regions += fmt::format("{} x {} z {} to {}\n", terrain, span, z - 50, z + 50);
      for (const vec3 forward : {vec3(1, 0, 0), pitched(0.4f), pitched(-0.4f)}) {
        for (const float behind : {30.0f, 17.0f, 12.0f, 7.0f, 2.0f, 200.0f, 2000.0f}) {
          steps += fresh({-behind, 0, z}) + tick_facing({0, 0, z}, forward) + "park for 4 s\n" +
                   die({-85, 0, z});
        }
        steps += fresh({0, 0, z}, forward) + "park for 4 s\n";
      }
      z += 200;
    }
    scripts.push_back(regions + steps);
  }
}

std::string clears() {
  std::string text = "water x 990 to 3000 z 4000 to 6000\nvoid x 990 to 3000 z -6000 to -4000\n";
  const vec3 home{0, 2500, 0};
  for (const float distance : {1000.0f, 1000.003f, 999.997f, 1001.0f, 999.0f, 1009.0f, 991.0f,
                               1100.0f, 2000.0f, 500.0f, 120.0f}) {
    for (const vec3 direction : kDirections) {
      for (const vec3 entry : {home, home + vec3(10, 0, 0)}) {
        text += fresh(home) + tick(entry + direction * distance);
        text += fresh(home) + tick(entry + direction * distance, "airborne") + tick(home);
      }
    }
  }
  for (const float z : {5000.0f, -5000.0f}) text += fresh({0, 0, z}) + tick({1500, 0, z});
  text += fresh({65000, 0, 0}) + tick({66500, 0, 0});
  for (const float x : {999.0f, 1009.0f}) {  // the gate must not hide the clear
    text += fresh(vec3(0)) + tick({x, 0, 0}) + die({x + 60, 0, 0}) + tick({x + 3, 0, 0});
  }
  for (const std::string_view clear : {"hub", "helipad", "mission", "hub airborne"}) {
    text += fmt::format("{0}{1}\n{1}\npark for 5 s\ndrive at 30 for 90 s\n{1}\nreset\nreset\n",
                        fresh(vec3(0)), clear);
  }
  return text;
}

std::string speeds() {
  std::string text;
  for (const float speed : {20.0f, 0.05f, 0.5f, 1.0f, 3.0f, 5.0f, 6.0f, 9.0f, 10.0f, 10.5f, 15.0f,
                            45.0f, 99.0f, 300.0f, -4.0f, -15.0f}) {
    const float seconds = std::max(40.0f, 40 / std::abs(speed));
    text += fmt::format(
        "restart\ndrive 0 0 0 facing 0.6 0 0.8 at {0} for {1} s\npark for 9 s\nreset\n"
        "lap radius 15 at {0} for 40 s\nspin by 137 for 12 s\nreset\nrock by 3 for 12 s\n"
        "park for 9 s velocity {0} 0 0\n",
        speed, seconds);
  }
  return text;
}

std::string search_radius() {
  std::string text(kOwnPositionsOnly);
  const vec3 death{0, 200, 0};
  for (const float distance :
       {100.0f, 99.997f, 100.003f, 99.0f, 101.0f, 90.0f, 140.0f, 11.0f, 0.0f}) {
    for (const vec3 direction : kDirections) {
      const std::string probe = tick(death + direction * distance);
      const std::string near = tick(death - direction * 20.0f);
      const std::string far = tick(death - direction * 95.0f);
      for (const std::string& list : {probe, near + probe, probe + near, far + probe + near}) {
        text += empty_list() + list + die(death) + die(death);
      }
    }
  }
  return text;
}

/// The farthest entry at every place of lists that straddle vector widths, far or barely farthest.
std::string search_order() {
  std::string text(kOwnPositionsOnly);
  for (const int length : {1, 2, 3, 4, 5, 8, 9, 16, 17, 33}) {
    for (int farthest = 0; farthest < length; ++farthest) {
      for (const float radius : {90.0f, 50.01f, 50.0f}) {
        text += empty_list();
        for (int i = 0; i < length; ++i) {
          const float usual = i % 3 == 0 ? 50.0f : 20.0f;
          text +=
              tick(kDirections[static_cast<std::size_t>(i % 4)] * (i == farthest ? radius : usual));
        }
        text += die(vec3(0));
      }
    }
  }
  return text;
}

/// What a subject remembers beside its list must follow a respawn.
std::string after_respawns() {
  std::string text;
  for (const float gap : {150.0f, 40.0f}) {
    for (const float x : {0.0f, 3.0f, 12.0f, 17.0f, 25.0f, gap, gap + 3, gap + 12, gap + 30}) {
      for (const vec3 forward : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1)}) {
        for (const float death : {gap + 90, gap + 400}) {
          text += fresh(vec3(0)) + tick({gap, 0, 0}) + tick({gap + 30, 0, 0}) + die({death, 0, 0}) +
                  tick_facing({x, 0, 0}, forward) + "park for 4 s\nreset\n";
        }
      }
    }
  }
  return text;
}

std::string nothing_in_reach() {
  std::string text =
      "water x 300 to 400\nwater x 3000 to 4000\nwall x -400 to -300\nvoid z 300 to 400\n";
  for (const std::string_view death :
       {"reset 350 0 0", "reset 3500 0 0", "reset 70000 0 0", "reset 0 0 -70000", "reset -350 0 0",
        "reset 0 0 350", "reset 200 0 0 airborne", "reset 200 0 0 up 0 -1 0",
        "switch 2000 0 0 steepness 0.5", "reset 0 300 0 airborne"}) {
    for (const std::string_view history :
         {"", "park 0 0 0 for 2 s\n", "park 0 0 0 for 2 s\nhub airborne\n",
          "park 0 0 0 for 1 s\nreset airborne\nreset airborne\n",
          "drive 0 0 0 at 20 for 5 s\npark -350 0 0 for 1 s\npark 0 0 350 for 1 s\n"}) {
      text += fmt::format("restart\n{0}{1}\n{1}\npark for 3 s\n", history, death);
    }
  }
  return text;
}

}  // namespace

Scripts known_defect_cases() {
  return {"park for 60 s",
          "rock by 0.03 for 60 s",
          "drive at 20 for 3 s\nspin by 180 for 60 s",
          "water\npark for 1 s",
          "water x 8 to inf\npark for 1 s\nreset -85 0 0",
          "water x 500 to inf\npark for 1 s\npark 600 0 0 for 10 s",
          "park nan 0 0 for 1 s\ndrive 0 0 0 at 30 for 3 s",
          "roll over for 3 s damage 0\nroll over for 1 s\nroll over for 1 s damage 1",
          "drive at 20 for 15 s\nrepeat 20\nreset\nend",
          "drive at 20 for 3000 s\nrepeat 40\nreset\nend"};
}

Scripts save_cases() {
  Scripts scripts{speeds(), spacing(), states(), area_edges(), clears()};
  add_terrain_cases(scripts);
  return scripts;
}

Scripts search_cases() {
  return {search_radius(), search_order(), after_respawns(), nothing_in_reach()};
}

Scripts wild_cases() {
  Scripts scripts;
  for (const std::string_view value : {"nan", "inf", "-inf", "3e38", "-1e12"}) {
    std::vector<std::string> poisons{fmt::format("0 0 0 steepness {}", value),
                                     "0 0 3000"};  // in water as deep as the value
    for (const std::string_view field : {"", "40 0 0 facing", "40 0 0 up", "40 0 0 velocity"}) {
      poisons.insert(poisons.end(), {fmt::format("{} {} 0 0", field, value),
                                     fmt::format("{} 0 {} 0", field, value),
                                     fmt::format("{} 0 0 {}", field, value)});
    }
    std::string& text = scripts.emplace_back(fmt::format("water depth {} z 2900 to 3100\n", value));
    for (const std::string& poison : poisons) {
      for (const std::string_view history : {"", "drive -60 0 0 facing 1 0 0 at 20 for 3 s\n"}) {
        for (const std::string_view step : {"park {} for 2 s", "reset {}"}) {
          text += fmt::format("restart\nteleport 0 0 0 facing 1 0 0\n{}{}\n", history,
                              fmt::format(fmt::runtime(step), poison));
          text += "drive 100 0 0 facing 1 0 0 at 30 for 3 s\nreset\npark 5000 0 0 for 1 s\n";
        }
      }
    }
  }
  return scripts;
}

}  // namespace respawn::harness
