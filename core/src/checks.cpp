#include "checks.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace respawn::fuel::detail {

void refuse(const std::string& why, [[maybe_unused]] bool too_large) {
#ifdef __cpp_exceptions
  if (too_large) throw std::length_error(why);
  throw std::invalid_argument(why);
#else
  std::fprintf(stderr, "respawnlab: %s\n", why.c_str());
  std::abort();
#endif
}

void abort_with(const char* call, const char* what, std::size_t value, const char* limit_is,
                std::size_t limit) {
  std::fprintf(stderr, "respawnlab: %s: %s %zu, but %s %zu\n", call, what, value, limit_is, limit);
  std::abort();
}

}  // namespace respawn::fuel::detail
