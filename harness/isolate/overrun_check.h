#pragma once
#include <cstddef>
#include <cstdint>

namespace respawn {

/// Sees a write just past the end of the code's largest block, also in a build with no sanitizer.
/// There it would damage the harness's own heap, and fail later in a way that does not repeat.
class OverrunCheck {
 public:
  void allocated(const std::uint8_t* block, std::size_t size) {
    // The bytes must be on the block's last page, since the next may not be mapped.
    const auto last = reinterpret_cast<std::uintptr_t>(block + size - 1);
    if (size <= size_ || last / 4096 != (last + sizeof past_end_) / 4096) return;
    block_ = block;
    size_ = size;
  }
  void freed(const void* block) {
    if (block == block_) size_ = 0;
  }
  /// At each allocation and free by anyone, since the allocator may then write there itself.
  void forget_bytes() { knows_bytes_ = false; }

  void before_call() {
    if (knows_bytes_ || size_ == 0) return;
    past_end_ = read_past_end();
    knows_bytes_ = true;
  }
  /// The block's size if it has been overrun, and otherwise 0.
  std::size_t after_call() const {
    return knows_bytes_ && read_past_end() != past_end_ ? size_ : 0;
  }

 private:
  [[gnu::no_sanitize_address]] std::uint64_t read_past_end() const {
    std::uint64_t bytes = 0;
    __builtin_memcpy(&bytes, block_ + size_, sizeof bytes);
    return bytes;
  }

  const std::uint8_t* block_ = nullptr;
  std::size_t size_ = 0;
  std::uint64_t past_end_ = 0;
  bool knows_bytes_ = false;
};

}  // namespace respawn
