#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace respawn::bench {

/// The limit of a job: memory that is only read or written, by the widest vectors.
struct alignas(64) Line {
  std::uint64_t words[8];  // not std::array: no inline code shared with native
};

inline std::vector<Line> lines_for(std::size_t bytes) {
  return std::vector<Line>((bytes + sizeof(Line) - 1) / sizeof(Line), Line{{1}});
}

std::uint64_t stream_read(const Line* lines, std::size_t count);
/// The lines that lie wholly within `bytes`, of which there are 64 at least.
inline std::uint64_t stream_read(std::span<const std::byte> bytes) {
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes.data()) % sizeof(Line);
  return stream_read(reinterpret_cast<const Line*>(bytes.data() + skipped),
                     (bytes.size() - skipped) / sizeof(Line));
}
void stream_update(Line* lines, std::size_t count);

}  // namespace respawn::bench
