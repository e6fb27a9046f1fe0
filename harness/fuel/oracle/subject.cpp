#include "harness/fuel/oracle/subject.h"

namespace respawn::fuel {

std::unique_ptr<Subject> make_subject(const Rules& rules, std::string_view simd) {
  if (core_has(rules)) return std::make_unique<CoreSubject>(rules, simd);
  return std::make_unique<ModelSubject>(rules);
}

}  // namespace respawn::fuel
