// The files that a fix starts from: unfixed.c.in and fixed.c.in, with a value for each @name@.
#include "harness/fuel/candidate/candidate.h"
#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

std::string c_float(float value) {
  if (std::isinf(value)) return value > 0 ? "(float)HUGE_VAL" : "-(float)HUGE_VAL";
  std::string digits = fmt::format("{:.8g}", value);
  if (parse_number<float>(digits) != value) digits = fmt::format("{:.9g}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string c_square(float value) {
  return value == 1 ? "1.0f" : c_float(value) + " * " + c_float(value);
}

}  // namespace

std::string starter_from(std::string_view source, const Tuning& tuning,
                         const std::string& options) {
  const bool is_the_games = options.empty();
  const float near = tuning.near_ahead, far = tuning.far_ahead;
  const std::map<std::string_view, std::string> values{
      {"options", options},
      {"line_break", is_the_games ? "" : "\n *"},
      {"whose_numbers", is_the_games ? "as the game has it" : "with other numbers"},
      {"two_points_are_a_spacing_apart",
       far == tuning.spacing
           ? fmt::format("the position and the point {0} ahead are {0} apart, so", far)
           : fmt::format("if a point ahead is {} or more from the position,", tuning.spacing)},
      {"every_tick", tuning.save_interval == 1 ? "every second" : "at every tick"},
      {"how_often", tuning.save_interval == 1 ? "Once a second"
                                              : fmt::format("Every {} s", tuning.save_interval)},
      {"spacing_squared", c_square(tuning.spacing)},
      {"min_velocity_y", c_float(tuning.min_velocity_y)},
      {"min_steepness", c_float(tuning.min_steepness)},
      {"max_forward_y", c_float(tuning.max_forward_y)},
      {"min_forward_y", c_float(tuning.min_forward_y)},
      {"own_spot_squared", c_square(tuning.own_spot)},
      {"max_height", c_float(tuning.max_height)},
      {"clear_distance_squared", c_square(tuning.clear_distance)},
      {"distance_ahead", far == 2 * near
                             ? c_float(near) + " * (float)i"
                             : fmt::format("i == 1 ? {} : {}", c_float(near), c_float(far))},
      {"capacity", std::to_string(tuning.capacity)},
      {"near_ahead", c_float(near)},
      {"far_ahead", c_float(far)},
      {"travel_gate_squared", c_square(tuning.travel_gate)},
      {"is_past_the_spacing",
       "sed(point, ENTRY(list, list->size - 1)) " +
           (tuning.epsilon > 0 ? "> " + c_square(tuning.spacing + tuning.epsilon)
                               : ">= " + c_square(tuning.spacing))},
      {"search_radius", fmt::format("{}", tuning.search_radius)},
      {"search_radius_squared", c_square(tuning.search_radius)}};
  std::string text(source);
  for (const auto& [name, value] : values) text = replaced(text, fmt::format("@{}@", name), value);
  if (text.find("HUGE_VAL") != std::string::npos)
    text.insert(text.find("#include"), "#include <math.h>\n");
  return text;
}

}  // namespace respawn::fuel
