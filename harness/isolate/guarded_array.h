#pragma once
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <span>

namespace respawn {

/// An array that ends at a page which cannot be read, so that an overrun crashes in any build.
template <class T>
class GuardedArray : public std::span<T> {
 public:
  explicit GuardedArray(std::size_t count)
      : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
        usable_((count * sizeof(T) / page_ + 1) * page_),
        memory_(mmap(nullptr, usable_ + page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (memory_ == MAP_FAILED || mprotect(memory_, usable_, PROT_READ | PROT_WRITE) != 0)
      throw std::bad_alloc();
    T* first = reinterpret_cast<T*>(static_cast<char*>(memory_) + usable_) - count;
    std::uninitialized_value_construct_n(first, count);
    std::span<T>::operator=({first, count});
  }
  GuardedArray(const GuardedArray&) = delete;
  GuardedArray& operator=(const GuardedArray&) = delete;
  ~GuardedArray() { munmap(memory_, usable_ + page_); }

 private:
  std::size_t page_;
  std::size_t usable_;
  void* memory_;
};

}  // namespace respawn
