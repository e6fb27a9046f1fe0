// Files that are built into the command, so that it needs nothing beside it.
#pragma once
#include <string_view>

namespace respawn::harness {

std::string_view candidate_header();
std::string_view unfixed_candidate();

}  // namespace respawn::harness
