// The way into a second copy of core and the model, which is built with ASan and with tracing.
#include "harness/fuel/oracle/subject.h"

extern "C" [[gnu::visibility("default")]] respawn::fuel::Subject* respawnlab_traced_subject(
    const respawn::fuel::Rules& rules, std::string_view simd) {
  return respawn::fuel::make_subject(rules, simd).release();
}
