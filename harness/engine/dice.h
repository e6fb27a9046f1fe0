#pragma once
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "harness/io/text.h"

namespace respawn {

/// Random choices that are read from bytes, so that a fuzzer and a seed drive one generator. Draw
/// once a statement, or within braces: compilers evaluate other operands in any order. Once the
/// bytes run out, every choice is the first.
class Dice {
 public:
  explicit Dice(Bytes bytes) : bytes_(bytes) {}

  bool exhausted() const { return bytes_.empty(); }

  /// From 0 to bound - 1.
  std::uint32_t below(std::uint32_t bound) {
    std::uint32_t value = 0;
    for (std::uint64_t reach = 1; reach < bound && !exhausted(); reach <<= 8U) {
      value = value << 8U | bytes_.front();
      bytes_ = bytes_.subspan(1);
    }
    return value % bound;
  }

  bool one_in(std::uint32_t odds) { return below(odds) == odds - 1; }

  float between(float low, float high) {
    constexpr std::uint32_t kSteps = 1U << 24U;
    return low + (high - low) * (static_cast<float>(below(kSteps)) / kSteps);
  }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(static_cast<std::uint32_t>(options.size()))];
  }

 private:
  Bytes bytes_;
};

/// Seeded numbers that are the same everywhere, which the standard distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    // The top 53 bits, as a fraction of 1.
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }

  std::size_t below(std::size_t bound) { return engine_() % bound; }

  bool one_in(std::size_t odds) { return below(odds) == 0; }

  /// Each order of magnitude as often as the next.
  double log_uniform(double low, double high) {
    return std::exp(between(std::log(low), std::log(high)));
  }

  std::vector<std::uint8_t> bytes(std::size_t count) {
    std::vector<std::uint8_t> drawn(count);
    for (std::uint8_t& byte : drawn) byte = static_cast<std::uint8_t>(engine_());
    return drawn;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace respawn
