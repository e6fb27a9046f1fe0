#pragma once
#include <array>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>

#include "harness/io/line_reader.h"
#include "harness/io/text.h"

namespace respawn::warfare {

/// The lobby's settings, at the mission's defaults.
struct Parameters {
  int camps_mode = 1;
  int camps_rule = 1;
  int camps_range = 400;
  int delay = 30;
  int leader = 0;
  int mash = 1;
  int mobile = 1;
  int penalty = 0;
  int bounty = 1;
  int ai_teams = 0;
  int players_ai_max = 15;  ///< A player's cap on AI subordinates.
};

/// Of leader, mash and mobile: the source is on, and gives default gear.
inline constexpr int kOnWithDefaultGear = 2;

struct ParameterInfo {
  struct Range {
    int low, high, step;
  };

  std::string_view key;
  std::string_view mission_name;
  int Parameters::* member;
  int fallback;      ///< For a lobby that lacks it.
  Range range;       ///< That the mission's lobby offers. A fork's may offer others.
  int max_modelled;  ///< The rules are known from 0 to this.
  std::optional<Range> more = {};

  /// Why the mission's lobby does not offer `value`, if it does not.
  std::optional<std::string> refusal(double value) const {
    const auto holds = [&](const Range& each) {
      return value >= each.low && value <= each.high && std::fmod(value - each.low, each.step) == 0;
    };
    const auto text = [](const Range& each) {
      return fmt::format("{} to {}{}", each.low, each.high,
                         each.step > 1 ? fmt::format(" by {}", each.step) : "");
    };
    if (holds(range) || (more && holds(*more))) return std::nullopt;
    return fmt::format("{} is {}, out of its range of {}{}", key, value, text(range),
                       more ? ", or " + text(*more) : "");
  }
};

inline constexpr std::array<ParameterInfo, 11> kParameters{{
    {"camps_mode", "WFBE_C_RESPAWN_CAMPS_MODE", &Parameters::camps_mode, 2, {0, 3, 1}, 3},
    {"camps_rule", "WFBE_C_RESPAWN_CAMPS_RULE_MODE", &Parameters::camps_rule, 2, {0, 2, 1}, 2},
    {"camps_range",
     "WFBE_C_RESPAWN_CAMPS_RANGE",
     &Parameters::camps_range,
     550,
     {50, 1000, 50},
     1'000'000,
     {{1500, 4000, 500}}},
    {"delay", "WFBE_C_RESPAWN_DELAY", &Parameters::delay, 10, {10, 90, 5}, 3600},
    {"leader", "WFBE_C_RESPAWN_LEADER", &Parameters::leader, 2, {0, 2, 1}, 2},
    {"mash", "WFBE_C_RESPAWN_MASH", &Parameters::mash, 1, {0, 2, 1}, 2},
    {"mobile", "WFBE_C_RESPAWN_MOBILE", &Parameters::mobile, 2, {0, 2, 1}, 2},
    {"penalty", "WFBE_C_RESPAWN_PENALTY", &Parameters::penalty, 4, {0, 5, 1}, 5},
    {"bounty", "WFBE_C_UNITS_BOUNTY", &Parameters::bounty, 1, {0, 1, 1}, 1},
    {"ai_teams", "WFBE_C_AI_TEAMS_ENABLED", &Parameters::ai_teams, 1, {0, 1, 1}, 1},
    {"players_ai_max",
     "WFBE_C_PLAYERS_AI_MAX",
     &Parameters::players_ai_max,
     16,
     {0, 1000, 1},
     1'000'000},
}};

struct ParameterFile {
  Parameters values;
  std::array<std::size_t, kParameters.size()> lines{};  ///< 0 where the fallback applies.
};

/// Reads the lobby defaults of a Parameters.hpp, whose #include looks in `folder`. Throws
/// InputError with the line and the cause.
ParameterFile read_parameters(LineReader& lines,
                              const std::optional<std::filesystem::path>& folder = {});

}  // namespace respawn::warfare
