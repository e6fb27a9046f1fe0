#include "respawn/fuel/columns.h"

#include <cstring>
#include <new>

#include "poison.h"

namespace respawn::fuel::detail {

ColumnMemory::ColumnMemory(std::size_t columns, std::size_t rows, std::size_t item_bytes) {
  const std::size_t vectors = (rows + kMaxLanes - 1) / kMaxLanes;
  // An odd number of vectors, so that one row of all columns spreads over the cache's sets.
  stride = ((vectors + (kPoisons ? 1 : 0)) | 1U) * kMaxLanes;
  const std::size_t used = vectors * kMaxLanes * item_bytes, apart = stride * item_bytes;
  const std::size_t bytes = columns * apart;
  data = {std::memset(::operator new(bytes, std::align_val_t{kCacheLine}), 0, bytes), {bytes}};
  for (std::size_t column = 0; column < columns; ++column)
    poison(static_cast<char*>(data.get()) + column * apart + used, apart - used);
}

void ColumnMemory::Free::operator()(void* block) const {
  unpoison(block, bytes);  // a game's own allocator may hand it out again
  ::operator delete(block, std::align_val_t{kCacheLine});
}

}  // namespace respawn::fuel::detail
