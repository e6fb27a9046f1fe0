#include "harness/fuel/oracle/subject.h"

namespace respawn::fuel {

// Not inline, since a subject's code is compiled where it is made, and some callers use only -O1.
std::unique_ptr<Subject> make_subject(const Rules& rules, std::string_view simd) {
  if (core_has(rules)) return std::make_unique<CoreSubject>(rules, simd);
  return std::make_unique<ModelSubject>(rules);
}

}  // namespace respawn::fuel
