// The file that a fix starts from, with other numbers than the game's.
#include "harness/fuel/candidate/candidate.h"
#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

std::string c_float(float value) {
  if (std::isinf(value)) return value > 0 ? "(float)HUGE_VAL" : "-(float)HUGE_VAL";
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string c_square(float value) { return c_float(value) + " * " + c_float(value); }

}  // namespace

std::string unfixed_candidate(const Tuning& tuning, const std::string& options) {
  std::string text(unfixed_candidate());
  if (options.empty()) return text;
  const auto put = [&](std::string_view games, const std::string& ours) {
    text.replace(text.find(games), games.size(), ours);
  };
  put("--candidate FILE`, change", fmt::format("--candidate FILE{}`,\n * change", options));
  put("as the game has it,", "with other numbers,");
  put("the position and the point 10 ahead are 10 apart, so a parked vehicle\n   * saves both,"
      " every second",
      fmt::format("if a point ahead is {} or more from the position, a parked vehicle\n   * saves "
                  "both, at every tick",
                  tuning.spacing));
  put(">= 10.0f * 10.0f", ">= " + c_square(tuning.spacing));
  put("velocity.y < -30.0f", "velocity.y < " + c_float(tuning.min_velocity_y));
  put("steepness < 0.81900001f", "steepness < " + c_float(tuning.min_steepness));
  put("forward.y > 0.5f", "forward.y > " + c_float(tuning.max_forward_y));
  put("forward.y < -0.70700002f", "forward.y < " + c_float(tuning.min_forward_y));
  put("position) <= 1.0f", "position) <= " + c_square(tuning.own_spot));
  put("point) > 50.0f", "point) > " + c_float(tuning.max_height));
  put("Once a second", fmt::format("Every {} s", tuning.save_interval));
  put("> 1000.0f * 1000.0f", "> " + c_square(tuning.clear_distance));
  put("5.0f * (float)i",
      fmt::format("i == 1 ? {} : {}", c_float(tuning.near_ahead), c_float(tuning.far_ahead)));
  put("under 100 away", fmt::format("under {} away", tuning.search_radius));
  put("distance < 100.0f * 100.0f", "distance < " + c_square(tuning.search_radius));
  if (text.find("HUGE_VAL") != std::string::npos)
    put("#include <stdlib.h>", "#include <math.h>\n#include <stdlib.h>");
  return text;
}

}  // namespace respawn::fuel
