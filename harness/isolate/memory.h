// The whole state of a user's library, in a sandbox's child: its statics and its heap. It is only
// ever read, so that whatever is found will replay.
#pragma once
#include "harness/isolate/compiler.h"
#include "harness/isolate/heap.h"

namespace respawn {

class MemorySnapshot {
 public:
  /// Four bytes that have changed.
  struct Word {
    const std::uint8_t* block;  ///< Null for a static.
    std::size_t block_size;
    std::size_t offset;  ///< In the block, or in the library.
    std::uint32_t value;
    std::int32_t step;  ///< From the old value.
  };

  /// The library is loaded, and its sandbox reuses blocks.
  MemorySnapshot(std::string library, std::span<const Symbol> statics);

  void take();
  std::size_t size() const { return copy_.size(); }
  /// Whether the memory is now as it was then, freed blocks included.
  bool matches();
  /// In the blocks that are still there.
  std::vector<Word> changed_words() const;

  /// Such as "counter" and "the block from fix.c:31, at byte 8 and 24".
  std::vector<std::string> names_of(std::span<const Word> words) const;
  /// "fix.c:31", of the block that was made last.
  std::string origin_of_newest_block() const;

  /// What the code has done so far, in about the time of a branch. Unlike time, it repeats. The
  /// branches count only in a build that counts lines.
  std::uint64_t work() const;

 private:
  struct Region {
    const std::uint8_t* start;
    std::size_t size;
    const HeapBlock* block = nullptr;
    bool was_free = false;
    std::size_t copy = 0;  ///< Where its bytes are in copy_.
  };

  bool is_same(const Region& region, std::size_t offset) const;
  std::string origin_of(const void* block) const;

  std::string library_;
  std::span<const Symbol> symbols_;
  const std::uint8_t* base_;
  std::vector<Region> statics_;
  std::vector<std::span<const std::uint64_t>> line_counts_;
  std::vector<Region> regions_;
  std::vector<std::uint8_t> copy_;
  std::uint64_t heap_changes_ = 0;
  // Where they last differed, and so most likely still do.
  std::size_t last_region_ = 0;
  std::size_t last_offset_ = 0;
};

}  // namespace respawn
