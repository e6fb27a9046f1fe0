// A user's library, once a sandbox's child has loaded it.
#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace respawn {

const std::uint8_t* base_of(const std::string& library);

std::vector<std::span<const std::uint8_t>> writable_segments(const std::string& library);

/// Ends the process, with LeakSanitizer's report, if the code has lost a block.
void check_leaks(const std::string& library);

}  // namespace respawn
