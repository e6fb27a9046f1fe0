#include "harness/fuel/oracle/subject.h"

namespace respawn::fuel {

// Not inline: the subjects' code is compiled where they are made, and this folder is optimised
// most.
std::unique_ptr<Subject> make_subject(const Rules& rules, std::string_view simd) {
  if (core_has(rules)) return std::make_unique<CoreSubject>(rules, simd);
  return std::make_unique<ModelSubject>(rules);
}

}  // namespace respawn::fuel
