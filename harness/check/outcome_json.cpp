#include "harness/check/outcome_json.h"

namespace respawn::harness {

void to_json(Json& json, const Outcome& outcome) {
  Json violations = Json::array();
  for (const std::optional<Violation>& found : outcome.violations.values) {
    violations.push_back(found ? Json{found->time, found->line, found->expected, found->happened}
                               : Json());
  }
  json = {violations,        outcome.checks.values, outcome.frames,         outcome.saves,
          outcome.list_size, outcome.peak_size,     outcome.dropped_entries};
}

void from_json(const Json& json, Outcome& outcome) {
  for (std::size_t i = 0; i < outcome.violations.values.size(); ++i) {
    const Json& found = json[0][i];
    if (!found.is_null()) outcome.violations.values[i] = {found[0], found[1], found[2], found[3]};
  }
  json[1].get_to(outcome.checks.values);
  json[2].get_to(outcome.frames);
  json[3].get_to(outcome.saves);
  json[4].get_to(outcome.list_size);
  json[5].get_to(outcome.peak_size);
  json[6].get_to(outcome.dropped_entries);
}

}  // namespace respawn::harness
