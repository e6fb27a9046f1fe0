#pragma once
#include <string>
#include <string_view>

#include "harness/fuel/scenario/scenario.h"
#include "harness/io/line_reader.h"

namespace respawn::fuel {

inline constexpr int kScenarioVersion = 1;
inline constexpr double kMaxScenarioFrames = 1e8;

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
