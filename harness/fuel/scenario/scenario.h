#pragma once
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/fuel/model/geometry.h"
#include "harness/io/line_reader.h"
#include "harness/io/names.h"

namespace respawn::fuel {

// clang-format off
enum class Action : std::uint8_t {
  kPark, kDrive, kLap, kRock, kTremble, kSpin, kJump, kHitch, kRoll,  // holds: they last a while
  kHub, kHelipad, kMission, kReset, kSwitch, kDestroy,                // events: one frame
  kTeleport, kRestart, kRepeat,                                       // no frame of their own
};
// clang-format on

inline constexpr auto kActions = names_of<Action>(
    "park", "drive", "lap", "rock", "tremble", "spin", "jump", "hitch", "roll", "hub", "helipad",
    "mission", "reset", "switch", "destroy", "teleport", "restart", "repeat");

constexpr bool is_hold(Action action) { return action <= Action::kRoll; }
constexpr bool clears(Action action) {
  return action >= Action::kHub && action <= Action::kMission;
}
constexpr bool has_frames(Action action) { return action < Action::kTeleport; }
constexpr bool has_pose(Action action) { return action < Action::kRestart; }
constexpr bool has_speed(Action action) {
  return action == Action::kDrive || action == Action::kLap || action == Action::kJump ||
         action == Action::kRoll;
}
constexpr bool has_length(Action action) {
  return action == Action::kLap || action == Action::kRock || action == Action::kTremble;
}
constexpr bool has_amount(Action action) {
  return has_length(action) || action == Action::kSpin || action == Action::kRoll;
}

struct Step {
  Action action = Action::kPark;
  std::optional<vec3> position;  ///< Where it starts; by default where the last step ended.
  std::optional<vec3> facing;
  float speed = 0;
  float amount = 0;  ///< A length, such as a lap's radius, or a spin's or a roll's degrees.
  double seconds = 0;

  // The ground under it, how it sits on that, and how it skids. Angles are in degrees.
  std::optional<float> slope;  ///< Rising ahead.
  std::optional<float> bank;   ///< Falling to the side that a lap turns to.
  std::optional<float> pitch;  ///< Of the nose above the ground's slope.
  std::optional<float> slide;  ///< Its speed to that side.

  // What replaces the state that the motion implies.
  std::optional<vec3> up;
  std::optional<vec3> velocity;
  std::optional<vec3> normal;
  std::optional<float> steepness;
  std::optional<float> damage;
  bool airborne = false;
  bool wheel_up = false;
  bool too_close = false;
  bool immune = false;

  std::uint32_t times = 0;  ///< Of a repeat.
  bool unwatched = false;   ///< Nobody reads the list during this repeat, as in the game.
  std::vector<Step> body;
  std::size_t line = 0;

  bool operator==(const Step&) const = default;
};

/// Visits each override of a step with its word in the text. It is an optional or a flag.
void for_each_override(auto& step, const auto& visit) {
  visit("slope", step.slope);
  visit("bank", step.bank);
  visit("pitch", step.pitch);
  visit("slide", step.slide);
  visit("up", step.up);
  visit("velocity", step.velocity);
  visit("normal", step.normal);
  visit("steepness", step.steepness);
  visit("damage", step.damage);
  visit("airborne", step.airborne);
  visit("wheel-up", step.wheel_up);
  visit("too-close", step.too_close);
  visit("immune", step.immune);
}

inline void clear_overrides(Step& step) {
  for_each_override(step, [](std::string_view, auto& part) { part = {}; });
}

enum class Terrain : std::uint8_t { kWater, kWall, kVoid, kPit };

inline constexpr auto kTerrains = names_of<Terrain>("water", "wall", "void", "pit");
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// A box of the world.
struct Region {
  Terrain terrain = Terrain::kWater;
  vec3 low{-kInfinity};
  vec3 high{kInfinity};
  float depth = 1;  ///< Of water or a pit.
  double from = 0;  ///< Seconds.
  double until = kInfinity;

  bool is_there_at(double time) const { return time >= from && time < until; }
  bool is_permanent() const { return from <= 0 && until == kInfinity; }
};

/// In whole numbers, so that a frame's time is rounded once and meets a tick's exactly.
struct Rate {
  static constexpr std::uint32_t kMaxFrames = 10'000;
  static constexpr std::uint32_t kMaxSeconds = 100'000'000;

  std::uint32_t frames = 1;
  std::uint32_t seconds = 1;

  bool operator==(const Rate&) const = default;
  friend double operator*(double time, Rate rate) { return time * rate.frames / rate.seconds; }
  friend double operator/(double count, Rate rate) { return count * rate.seconds / rate.frames; }
};

struct Scenario {
  Rate rate;
  std::vector<Region> regions;
  std::vector<Step> steps;
};

/// Of one pass through a step that is not a repeat.
double frames_of(const Step& step, Rate rate);

double frames_in(std::span<const Step> steps, Rate rate);

/// The frames and frameless steps that playing `steps` takes.
double work_of(const std::vector<Step>& steps, Rate rate);

// The text form.

inline constexpr int kScenarioVersion = 1;
inline constexpr double kMaxScenarioFrames = 1e10;
inline constexpr std::uint32_t kMaxRepeats = 4'000'000'000;

/// Throws InputError with the line and the cause.
Scenario read_scenario(LineReader& lines);
Scenario parse_scenario(std::string_view text);

/// Whether the first line that is not a comment belongs to a scenario. Consumes nothing.
bool looks_like_scenario(LineReader& lines);

/// Text that reads back to the same frames, bit for bit.
std::string to_text(const Scenario& scenario);

std::string to_text(const Region& region);

/// "1 0 -2.5", as in a scenario.
std::string to_text(vec3 v);

/// "(1, 0, -2.5)", as in a sentence.
std::string describe(vec3 point);

}  // namespace respawn::fuel
