#include "harness/isolate/heap.h"

#include <cstring>
#include <map>
#include <utility>

namespace respawn {
namespace {

constexpr std::size_t kMaxFreedBytes = std::size_t{1} << 26U;
constexpr std::size_t kFilledBytes = 16384;  // as ASan fills a new block

// Looked up at the start: in a call of the user's code, dlsym's memory would count as its own.
auto* const size_of = from_runtime<std::size_t(const void*)>("__sanitizer_get_allocated_size");
auto* const is_block = from_runtime<int(const void*)>("__sanitizer_get_ownership");
auto* const poison = from_runtime<void(void*, std::size_t)>("__asan_poison_memory_region");
auto* const unpoison = from_runtime<void(void*, std::size_t)>("__asan_unpoison_memory_region");

// The allocator's hooks take no context.
CallMonitor* watching = nullptr;
Heap heap;
/// With their numbers. The oldest is reused first, so that their order is no hidden state.
using FreedBlocks = std::vector<std::pair<std::uint64_t, void*>>;
std::map<std::pair<std::size_t, Allocator>, FreedBlocks> freed_blocks;
std::size_t freed_bytes = 0;
thread_local bool reuses_blocks = false;  // not in threads that the code starts
thread_local bool in_bookkeeping = false;

std::uintptr_t key_of(const void* block) { return ~reinterpret_cast<std::uintptr_t>(block); }

/// What it allocates and frees is not the code's.
void do_bookkeeping(const auto& work) {
  const bool before = std::exchange(in_bookkeeping, true);
  work();
  in_bookkeeping = before;
}

/// Of a large block both ends, where the members beside an array are.
void fill(void* block, std::size_t size) {
  const std::size_t end = std::min(size, kFilledBytes);
  std::memset(block, watching->plan().fill, end);
  std::memset(static_cast<char*>(block) + size - end, watching->plan().fill, end);
}

void on_allocation(const void* allocated, std::size_t /*size*/) {
  watching->overruns.forget_bytes();
  if (!watching->inside || in_bookkeeping) return;
  auto* block = static_cast<std::uint8_t*>(const_cast<void*>(allocated));
  const std::size_t size = size_of(block);
  watching->heap_bytes += static_cast<std::int64_t>(size);
  watching->overruns.allocated(block, size);
  CallMonitor::bytes_written += size;
  if (size > 0 && *block == CallMonitor::kAsanFill) fill(block, size);  // calloc's is not filled
  if (reuses_blocks) do_bookkeeping([&] { heap.blocks[key_of(block)] = {size, ++heap.changes}; });
}

void on_free(const void* block) {
  watching->overruns.forget_bytes();
  watching->overruns.freed(block);
  if (in_bookkeeping) return;
  // A bad free is the sanitizer's to report.
  if (watching->inside) watching->heap_bytes -= static_cast<std::int64_t>(size_of_block(block));
  if (reuses_blocks) do_bookkeeping([&] { heap.changes += heap.blocks.erase(key_of(block)); });
}

HeapBlock* find_block(const void* block, Allocator allocator) {
  const auto found = reuses_blocks ? heap.blocks.find(key_of(block)) : heap.blocks.end();
  return found != heap.blocks.end() && found->second.allocator == allocator ? &found->second
                                                                            : nullptr;
}

/// Null if the code has freed none like it.
void* reuse(std::size_t size, Allocator allocator) {
  const auto alike = reuses_blocks ? freed_blocks.find({size, allocator}) : freed_blocks.end();
  if (alike == freed_blocks.end() || alike->second.empty()) return nullptr;
  std::ranges::pop_heap(alike->second, std::greater());
  void* block = alike->second.back().second;
  alike->second.pop_back();
  find_block(block, allocator)->is_free = false;
  freed_bytes -= size;
  watching->heap_bytes += static_cast<std::int64_t>(size);
  if (watching->plan().fill != CallMonitor::kAsanFill) return block;
  // A sanitised build must see what it sees when a finding is replayed, with no reuse.
  unpoison(block, size);
  fill(block, size);
  CallMonitor::bytes_written += size / 4 + 2 * std::min(size, kFilledBytes);
  return block;
}

void* made_by(Allocator allocator, void* block) {
  if (HeapBlock* known = find_block(block, Allocator::kOther)) known->allocator = allocator;
  return block;
}

/// False if the real allocator must free it, or say why it cannot.
bool keep_for_reuse(void* block, Allocator allocator) {
  HeapBlock* known = find_block(block, allocator);
  if (known == nullptr) return false;
  if (known->is_free || freed_bytes + known->size > kMaxFreedBytes) {
    forget_freed_blocks();
    return false;
  }
  known->is_free = true;
  freed_bytes += known->size;
  watching->heap_bytes -= static_cast<std::int64_t>(known->size);
  if (watching->plan().fill == CallMonitor::kAsanFill) poison(block, known->size);
  do_bookkeeping([&] {
    FreedBlocks& alike = freed_blocks[{known->size, allocator}];
    alike.emplace_back(known->number, block);
    std::ranges::push_heap(alike, std::greater());
  });
  return true;
}

}  // namespace

const Heap& users_heap() { return heap; }

std::size_t size_of_block(const void* address) {
  return is_block(address) != 0 ? size_of(address) : 0;
}

void watch_heap(CallMonitor& monitor) {
  using Install = int(void (*)(const void*, std::size_t), void (*)(const void*));
  auto* install = from_runtime<Install>("__sanitizer_install_malloc_and_free_hooks");
  if (install == nullptr || std::exchange(watching, &monitor) != nullptr) return;
  reuses_blocks = monitor.plan().reuses_blocks;
  from_runtime<void(void (*)())>("__sanitizer_set_death_callback")(CallMonitor::keep_line_counts);
  install(on_allocation, on_free);
}

void forget_freed_blocks() {
  do_bookkeeping([] {
    for (const auto& [kind, blocks] : std::exchange(freed_blocks, {})) {
      for (const auto& [number, block] : blocks) {
        heap.changes += heap.blocks.erase(key_of(block));
        if (kind.second == Allocator::kMalloc) std::free(block);
        if (kind.second == Allocator::kNew) operator delete(block);
        if (kind.second == Allocator::kNewArray) operator delete[](block);
      }
    }
  });
  freed_bytes = 0;
}

// The code is linked with --wrap, so that it calls these. The linker chooses the names.
#pragma GCC visibility push(default)
extern "C" {

void* __wrap_malloc(std::size_t size) {
  void* block = reuse(size, Allocator::kMalloc);
  return block != nullptr ? block : made_by(Allocator::kMalloc, std::malloc(size));
}

void* __wrap_calloc(std::size_t count, std::size_t item) {
  std::size_t size = 0;
  const bool overflows = __builtin_mul_overflow(count, item, &size);
  void* block = overflows ? nullptr : reuse(size, Allocator::kMalloc);
  if (block != nullptr) CallMonitor::bytes_written += size;
  return block != nullptr ? std::memset(block, 0, size)
                          : made_by(Allocator::kMalloc, std::calloc(count, item));
}

void __wrap_free(void* block) {
  if (!keep_for_reuse(block, Allocator::kMalloc)) std::free(block);
}

void* __wrap_realloc(void* block, std::size_t size) {
  if (block == nullptr) return __wrap_malloc(size);
  const HeapBlock* known = find_block(block, Allocator::kMalloc);
  if (known == nullptr || size == 0) return made_by(Allocator::kMalloc, std::realloc(block, size));
  void* moved = __wrap_malloc(size);
  CallMonitor::bytes_written += size;
  std::memcpy(moved, block, std::min(size, known->size));
  __wrap_free(block);
  return moved;
}

#define NEW_AND_DELETE(new_name, delete_name, allocator, brackets)                     \
  void* __wrap_##new_name(std::size_t size) {                                          \
    void* block = reuse(size, allocator);                                              \
    return block != nullptr ? block : made_by(allocator, operator new brackets(size)); \
  }                                                                                    \
  void __wrap_##delete_name(void* block) {                                             \
    if (!keep_for_reuse(block, allocator)) operator delete brackets(block);            \
  }                                                                                    \
  void __wrap_##delete_name##m(void* block, std::size_t size) {                        \
    if (!keep_for_reuse(block, allocator)) operator delete brackets(block, size);      \
  }
NEW_AND_DELETE(_Znwm, _ZdlPv, Allocator::kNew, )
NEW_AND_DELETE(_Znam, _ZdaPv, Allocator::kNewArray, [])
#undef NEW_AND_DELETE
}
#pragma GCC visibility pop

}  // namespace respawn
