#pragma once
#include <cstdint>
#include <optional>
#include <string>

namespace respawn::harness {

/// A list of seeded entries that all lie close together, so that searches are long.
struct SearchTrial {
  std::uint32_t capacity = 1;
  std::size_t saves = 1;
  std::size_t first_searched = 0;  ///< Each save from this one on is followed by searches.
  std::uint64_t seed = 1;
};

/// The first search in which core differs from the model on any instruction set, in words.
std::optional<std::string> first_difference(const SearchTrial& trial);

}  // namespace respawn::harness
