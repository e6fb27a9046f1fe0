#include "checks.h"

#include <cstdio>
#include <cstdlib>

namespace respawn::fuel::detail {

void abort_with(const char* why) {
  std::fprintf(stderr, "respawnlab: %s\n", why);
  std::abort();
}

void abort_with(const char* call, const char* what, std::size_t value, const char* limit_is,
                std::size_t limit) {
  std::fprintf(stderr, "respawnlab: %s: %s %zu, but %s %zu\n", call, what, value, limit_is, limit);
  std::abort();
}

}  // namespace respawn::fuel::detail
