// For the readers of lines, whose time goes with the number of lines.
#pragma once
#include "fuzz/support.h"

namespace respawn::fuzz {

/// libFuzzer's own mutation, after dropping enough lines to keep the inputs' average size at
/// `mean`.
inline std::size_t mutate_lines(std::uint8_t* data, std::size_t size, std::size_t most,
                                unsigned seed, std::ptrdiff_t mean) {
  static Random random(seed);
  static std::ptrdiff_t credit = 0;
  if (credit < 0) most = std::min(most, static_cast<std::size_t>(mean * 3 / 4));
  while (size > most) {
    std::uint8_t* const end = data + size;
    std::uint8_t* const start = std::find(data + random.below(size), end, '\n');
    std::uint8_t* const stop = start == end ? end : std::find(start + 1, end, '\n');
    // The first line is the header, and only loses its end.
    size = start == end ? std::max(most, size * 7 / 8)
                        : static_cast<std::size_t>(std::copy(stop, end, start) - data);
  }
  size = LLVMFuzzerMutate(data, size, most);
  credit = std::min(credit, 100 * mean) + mean - static_cast<std::ptrdiff_t>(size);
  return size;
}

}  // namespace respawn::fuzz
