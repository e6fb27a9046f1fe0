#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace respawn::harness {

/// One line from what a sanitizer, an assert or an exception printed, without addresses.
std::optional<std::string> summarise_crash(std::string_view standard_error,
                                           std::string_view source);

/// "exit(3) is called" or "it is killed by Segmentation fault", from a status of wait().
std::string describe_status(int status);

}  // namespace respawn::harness
