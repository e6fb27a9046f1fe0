// The way `stream`: it only reads and writes a job's bytes, which no other way can do faster.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace respawn::bench {

struct alignas(64) CacheLine {
  // Not a std::array, or the linker could give other files its functions built with -march=native.
  std::uint64_t words[8];
};

inline std::vector<CacheLine> lines_for(std::size_t bytes) {
  return std::vector<CacheLine>((bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine),
                                CacheLine{{1}});
}

std::uint64_t stream_read(const CacheLine* lines, std::size_t count);
/// The lines that lie wholly within `bytes`, of which there are 64 at least.
inline std::uint64_t stream_read(std::span<const std::byte> bytes) {
  // The negated address, modulo the size of a line, is the distance to the next line.
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes.data()) % sizeof(CacheLine);
  return stream_read(reinterpret_cast<const CacheLine*>(bytes.data() + skipped),
                     (bytes.size() - skipped) / sizeof(CacheLine));
}
void stream_update(CacheLine* lines, std::size_t count);

}  // namespace respawn::bench
