// A number that does not fit would corrupt memory, so every build checks it. It is a fault of the
// calling program, which therefore ends.
#pragma once
#include <cstddef>
#include <stdexcept>
#include <string>

namespace respawn::fuel::detail {

/// Prints "respawnlab: <why>" and aborts.
[[noreturn]] void abort_with(const char* why);
/// The same for "<call>: <what> <value>, but <limit_is> <limit>".
[[noreturn]] void abort_with(const char* call, const char* what, std::size_t value,
                             const char* limit_is, std::size_t limit);

/// For a constructor's bad argument, from which a game with exceptions can recover.
template <class Error = std::invalid_argument>
[[noreturn]] void refuse(const std::string& why) {
#ifdef __cpp_exceptions
  throw Error(why);
#else
  abort_with(why.c_str());
#endif
}

inline void check_vehicle(const char* call, std::size_t vehicle, std::size_t size) {
  if (vehicle >= size) [[unlikely]] {
    abort_with(call, "the vehicle is number", vehicle, "it must be below", size);
  }
}

inline std::size_t checked_fleet_size(std::size_t vehicles) {
  if (vehicles > (std::size_t{1} << 31U)) refuse<std::length_error>("more than 2^31 vehicles");
  return vehicles;
}

}  // namespace respawn::fuel::detail
