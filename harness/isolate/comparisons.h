// What traced code compares. libFuzzer's own tracing skips floats, and helps only where an operand
// is a copy of the input's bytes.
#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace respawn {

enum Order : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4 };

inline constexpr std::array kOrders{kLess, kGreater, kEqual};

/// 0, 1 or 2.
constexpr std::size_t index_of(Order order) { return order / 2U; }

/// One comparison in the code, however often it ran.
struct Comparison {
  std::uint16_t site;
  bool of_floats;
  std::uint8_t orders;               ///< Each that its operands came in.
  double nearest;                    ///< Their smallest difference, with its sign.
  double when;                       ///< CallMonitor::game_seconds at that one.
  std::array<double, 3> first_when;  ///< The same for the first in each order.
};

/// Since the last forget_comparisons().
std::span<const Comparison> comparisons();
void forget_comparisons();

/// Counts the blocks of code that was built with -fsanitize-coverage=trace-pc.
std::span<std::uint8_t> block_counters();

/// Clang's unoptimised LLVM assembly, with a call to the tracer before each comparison of numbers.
std::string with_traced_comparisons(std::string_view assembly);

}  // namespace respawn
