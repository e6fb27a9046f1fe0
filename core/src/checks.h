// A number that does not fit would corrupt memory, so every build checks it. It is a fault of the
// calling program, which therefore ends.
#pragma once
#include <cstddef>

namespace respawn::fuel::detail {

/// Prints "respawnlab: <call>: <what> <value>, but <limit_is> <limit>" and aborts.
[[noreturn]] void abort_with(const char* call, const char* what, std::size_t value,
                             const char* limit_is, std::size_t limit);

inline void check_vehicle(const char* call, std::size_t vehicle, std::size_t size) {
  if (vehicle >= size) [[unlikely]] {
    abort_with(call, "the vehicle is number", vehicle, "it must be below", size);
  }
}

}  // namespace respawn::fuel::detail
