#include "harness/isolate/memory.h"

#include <fstream>
#include <numeric>
#include <set>
#include <utility>

#include "harness/isolate/loaded.h"
#include "harness/isolate/sandbox.h"

namespace respawn {
namespace {

constexpr std::size_t kChunk = 256;
constexpr std::uint64_t kBytesPerBranch = 32;
/// A fresh allocation comes mostly from a library that is slow besides, as for a stream or a throw.
constexpr std::uint64_t kBranchesPerAllocation = 2000;
constexpr std::uint64_t kBranchesPerWrite = 10'000;  // as to a log

// ASan's own would refuse the guards between statics, and freed blocks.
auto* const plain_copy = from_libc<void*(void*, const void*, std::size_t)>("memmove");
auto* const plain_compare = from_libc<int(const void*, const void*, std::size_t)>("memcmp");

}  // namespace

MemorySnapshot::MemorySnapshot(std::string library, std::span<const Symbol> statics)
    : library_(std::move(library)), symbols_(statics), base_(base_of(library_)) {
  for (const std::span<const std::uint8_t> segment : writable_segments(library_)) {
    // All of it, with or without a name, but for the compiler's counts of lines.
    auto from = static_cast<std::size_t>(segment.data() - base_);
    const std::size_t end = from + segment.size();
    for (const auto& [name, offset, size] : symbols_) {
      const bool is_count = name.starts_with("__gcov0.") || name.starts_with("__llvm_gcov_ctr");
      if (!is_count || offset < from || offset >= end) continue;
      statics_.push_back({base_ + from, offset - from});
      line_counts_.emplace_back(reinterpret_cast<const std::uint64_t*>(base_ + offset), size / 8);
      from = offset + size;
    }
    statics_.push_back({base_ + from, end - from});
  }
}

void MemorySnapshot::take() {
  regions_ = statics_;
  for (const auto& [key, block] : users_heap().blocks)
    regions_.push_back({address_of_block(key), block.size, &block, block.is_free});
  // Not by address, which may differ from run to run.
  std::ranges::sort(std::span(regions_).subspan(statics_.size()), {},
                    [](const Region& each) { return each.block->number; });
  std::size_t size = 0;
  for (Region& region : regions_) region.copy = std::exchange(size, size + region.size);
  copy_.resize(size);
  for (const Region& region : regions_)
    plain_copy(copy_.data() + region.copy, region.start, region.size);
  heap_changes_ = users_heap().changes;
  last_region_ = last_offset_ = 0;
}

bool MemorySnapshot::is_same(const Region& region, std::size_t offset) const {
  return (region.block == nullptr || region.block->is_free == region.was_free) &&
         plain_compare(region.start + offset, copy_.data() + region.copy + offset,
                       std::min(kChunk, region.size - offset)) == 0;
}

bool MemorySnapshot::matches() {
  if (heap_changes_ != users_heap().changes || !is_same(regions_[last_region_], last_offset_))
    return false;
  for (last_region_ = 0; last_region_ < regions_.size(); ++last_region_) {
    const Region& region = regions_[last_region_];
    for (last_offset_ = 0; last_offset_ <= region.size; last_offset_ += kChunk) {
      if (!is_same(region, last_offset_)) return false;
    }
  }
  last_region_ = last_offset_ = 0;
  return true;
}

std::vector<MemorySnapshot::Word> MemorySnapshot::changed_words() const {
  std::vector<Word> words;
  for (Region region : regions_) {
    const bool is_static = std::exchange(region.block, nullptr) == nullptr;
    const auto block = users_heap().blocks.find(~std::bit_cast<std::uintptr_t>(region.start));
    if (!is_static && (block == users_heap().blocks.end() || block->second.number > heap_changes_))
      continue;
    for (std::size_t offset = 0; offset < region.size; offset += 4) {
      if (offset % kChunk == 0 && is_same(region, offset)) {
        offset += kChunk - 4;
        continue;
      }
      std::uint32_t before = 0, now = 0;
      const std::size_t size = std::min<std::size_t>(4, region.size - offset);
      plain_copy(&before, &copy_[region.copy + offset], size);
      plain_copy(&now, region.start + offset, size);
      if (now == before) continue;
      words.push_back({is_static ? nullptr : region.start, is_static ? 0 : region.size,
                       offset + (is_static ? static_cast<std::size_t>(region.start - base_) : 0),
                       now, static_cast<std::int32_t>(now - before)});
    }
  }
  return words;
}

std::string MemorySnapshot::origin_of(const void* block) const {
  std::array<const void*, 16> stack{};
  int thread = 0;
  using Get = std::size_t(const void*, const void**, std::size_t, int*);
  from_runtime<Get>("__asan_get_alloc_stack")(block, stack.data(), stack.size(), &thread);
  for (const void* caller : stack) {
    Dl_info in{};
    if (dladdr(caller, &in) == 0 || in.dli_fbase != base_) continue;
    const auto offset = static_cast<const std::uint8_t*>(caller) - base_;
    for (const std::string& frame : frames_at(library_, fmt::format("{:#x}", offset)))
      return frame.substr(frame.rfind(" at ") + 4);
  }
  return "a library";
}

std::vector<std::string> MemorySnapshot::names_of(std::span<const Word> words) const {
  constexpr std::size_t kMaxOffsets = 4;
  std::map<std::string, std::set<std::size_t>> offsets;
  for (const Word& word : words) {
    if (word.block != nullptr)
      offsets["the block from " + origin_of(word.block)].insert(word.offset);
    for (const auto& [name, offset, size] : word.block == nullptr ? symbols_ : symbols_.first(0)) {
      // A word may hold several narrow variables, of which only some have changed.
      const std::uint32_t bits = word.value ^ (word.value - static_cast<std::uint32_t>(word.step));
      for (std::size_t byte = 0; byte < 4; ++byte) {
        if ((bits >> 8 * byte & 0xFFU) != 0 && word.offset + byte - offset < size)
          offsets[printable(name)];
      }
    }
  }
  std::vector<std::string> names;
  for (auto& [name, at] : offsets) {
    while (at.size() > kMaxOffsets) at.erase(at.begin());
    names.push_back(at.empty() ? name
                               : fmt::format("{}, at byte {}", name, fmt::join(at, " and ")));
  }
  return names;
}

std::string MemorySnapshot::origin_of_newest_block() const {
  const auto& blocks = users_heap().blocks;
  if (blocks.empty()) return "another thread";
  const auto number = [](const auto& each) { return each.second.is_free ? 0 : each.second.number; };
  return origin_of(address_of_block(std::ranges::max_element(blocks, {}, number)->first));
}

std::uint64_t MemorySnapshot::work() const {
  std::uint64_t sum =
      CallMonitor::bytes_written / kBytesPerBranch + users_heap().changes * kBranchesPerAllocation;
  std::ifstream io("/proc/self/io");
  std::string name;
  for (std::uint64_t count = 0; io >> name >> count;)
    sum += name == "syscw:" ? count * kBranchesPerWrite : name == "wchar:" ? count * 4 : 0;
  for (const auto counts : line_counts_) sum = std::accumulate(counts.begin(), counts.end(), sum);
  return sum;
}

}  // namespace respawn
