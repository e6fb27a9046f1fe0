// The heap of a user's code, in a sandbox's child. ASan's allocator never hands a freed block out
// again soon. A real one does, with its old bytes, and only so can a state come round again.
#pragma once
#include <unordered_map>

#include "harness/isolate/call_monitor.h"

namespace respawn {

enum class Allocator : std::uint8_t { kOther, kMalloc, kNew, kNewArray };

struct HeapBlock {
  std::size_t size = 0;
  std::uint64_t number = 0;  ///< Rises with each block that is made.
  Allocator allocator = Allocator::kOther;
  bool is_free = false;  ///< The code has freed it, and may get it again.
};

struct Heap {
  /// By the complement of the address, which LeakSanitizer does not take for a pointer.
  std::unordered_map<std::uintptr_t, HeapBlock> blocks;
  std::uint64_t changes = 0;  ///< Of which blocks there are.
};

/// Empty unless the monitor's plan reuses blocks.
const Heap& users_heap();

inline std::uint8_t* address_of_block(std::uintptr_t key) {
  return std::bit_cast<std::uint8_t*>(~key);
}

/// 0 if no live block starts there.
std::size_t size_of_block(const void* address);

/// Once a process, before the code is loaded. From then on `monitor` counts its heap.
void watch_heap(CallMonitor& monitor);

/// So that the next run starts as it would in a new process.
void forget_freed_blocks();

}  // namespace respawn
