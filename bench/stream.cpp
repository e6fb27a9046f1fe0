#include "bench/stream.h"

namespace respawn::bench {
namespace {

using Vector [[gnu::vector_size(sizeof(Line)), gnu::may_alias]] = std::uint64_t;

}  // namespace

// Four places at once: one core fetches several streams faster than one.
std::uint64_t stream_read(const Line* lines, std::size_t count) {
  const auto* vectors = reinterpret_cast<const Vector*>(lines);
  const std::size_t quarter = count / 4;
  Vector sum{};
  for (std::size_t i = 0; i < quarter; ++i) {
    sum ^=
        (vectors[i] + vectors[i + quarter]) + (vectors[i + 2 * quarter] + vectors[i + 3 * quarter]);
  }
  for (std::size_t i = 4 * quarter; i < count; ++i) sum ^= vectors[i];
  return sum[0] ^ sum[1] ^ sum[2] ^ sum[3] ^ sum[4] ^ sum[5] ^ sum[6] ^ sum[7];
}

void stream_update(Line* lines, std::size_t count) {
  auto* vectors = reinterpret_cast<Vector*>(lines);
  for (std::size_t i = 0; i < count; ++i) vectors[i] += 1;
}

}  // namespace respawn::bench
