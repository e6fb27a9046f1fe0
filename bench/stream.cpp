#include "bench/stream.h"

namespace respawn::bench {
namespace {

// A vector wider than the machine's would go through the stack, and be slow.
#if defined(__AVX512F__)
constexpr std::size_t kWords = 8;
#elif defined(__AVX2__)
constexpr std::size_t kWords = 4;
#else
constexpr std::size_t kWords = 2;
#endif

using Vector [[gnu::vector_size(kWords * sizeof(std::uint64_t)), gnu::may_alias]] = std::uint64_t;
constexpr std::size_t kVectorsPerLine = sizeof(CacheLine) / sizeof(Vector);

}  // namespace

// Four places at once: one core fetches several streams faster than one.
std::uint64_t stream_read(const CacheLine* lines, std::size_t count) {
  const auto* vectors = reinterpret_cast<const Vector*>(lines);
  const std::size_t quarter = count / 4 * kVectorsPerLine;
  Vector sum{};
  for (std::size_t i = 0; i < quarter; ++i) {
    sum ^=
        (vectors[i] + vectors[i + quarter]) + (vectors[i + 2 * quarter] + vectors[i + 3 * quarter]);
  }
  for (std::size_t i = 4 * quarter; i < count * kVectorsPerLine; ++i) sum ^= vectors[i];
  std::uint64_t folded = 0;
  for (std::size_t word = 0; word < kWords; ++word) folded ^= sum[word];
  return folded;
}

void stream_update(CacheLine* lines, std::size_t count) {
  auto* vectors = reinterpret_cast<Vector*>(lines);
  for (std::size_t i = 0; i < count * kVectorsPerLine; ++i) vectors[i] += 1;
}

}  // namespace respawn::bench
