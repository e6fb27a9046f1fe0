// A number that does not fit would corrupt memory, so every build checks it. It is a fault of the
// calling program, which therefore ends.
#pragma once
#include <cstddef>
#include <string>

namespace respawn::fuel::detail {

/// Prints "respawnlab: <call>: <what> <value>, but <limit_is> <limit>", and aborts.
[[noreturn]] void abort_with(const char* call, const char* what, std::size_t value,
                             const char* limit_is, std::size_t limit);

/// For a constructor's bad argument. Throws std::length_error if it is `too_large`, or else
/// std::invalid_argument. With no exceptions, it prints `why` and aborts.
[[noreturn]] void refuse(const std::string& why, bool too_large = false);

inline void check_vehicle(const char* call, std::size_t vehicle, std::size_t size) {
  if (vehicle >= size) abort_with(call, "the vehicle is number", vehicle, "it must be below", size);
}

inline std::size_t checked_fleet_size(std::size_t vehicles) {
  if (vehicles > (std::size_t{1} << 31U)) refuse("more than 2^31 vehicles", /*too_large=*/true);
  return vehicles;
}

}  // namespace respawn::fuel::detail
