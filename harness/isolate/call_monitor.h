#pragma once
#include <dlfcn.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/isolate/overrun_check.h"

namespace respawn {

/// Thrown for a subject that has crashed, hung or is about to read out of bounds.
struct SubjectFault {
  std::string what;                ///< One line, without addresses.
  std::vector<std::string> stack;  ///< The calls in the user's own files, innermost first.

  void serialize(auto& archive) { archive(what, stack); }
};

/// A function of a sanitizer's runtime, or null.
template <class Function>
Function* from_runtime(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

inline bool has_asan() { return from_runtime<void()>("__asan_init") != nullptr; }

/// Counts a child's calls into a user's code, in memory that its parent can see.
class CallMonitor {
 public:
  static constexpr std::uint8_t kAsanFill = 0xBE;

  struct Plan {
    std::uint64_t failing_call = UINT64_MAX;  ///< It and all later ones throw the fault instead.
    SubjectFault fault;
    std::uint8_t fill = kAsanFill;  ///< What memory holds before the code has written to it.
  };

  explicit CallMonitor(const Plan& plan) : plan_(plan) {}

  /// `name` is a string literal.
  void enter(const char* name) {
    const std::uint64_t call = calls.load(std::memory_order_relaxed) + 1;
    if (call >= plan_.failing_call) throw plan_.fault;
    calls.store(call, std::memory_order_relaxed);
    function.store(name, std::memory_order_relaxed);
    inside.store(true, std::memory_order_relaxed);
    overruns_.before_call();
  }
  void leave() {
    inside.store(false, std::memory_order_relaxed);
    if (overruns_.after_call() == 0) return;
    overrun_block_bytes = overruns_.after_call();
    keep_line_counts();
    _exit(1);
  }

  /// Once a process, after the code is loaded from `library`.
  void start_counting(const std::string& library) {
    dump_line_counts_ =
        reinterpret_cast<void (*)()>(dlsym(dlopen(library.c_str(), RTLD_LAZY), "__gcov_dump"));
    static CallMonitor* const hooked = this;  // the allocator's hooks take no context
    using Install = int(void (*)(const void*, std::size_t), void (*)(const void*));
    auto* install = from_runtime<Install>("__sanitizer_install_malloc_and_free_hooks");
    static auto* const size_of =
        from_runtime<std::size_t(const void*)>("__sanitizer_get_allocated_size");
    static auto* const is_block = from_runtime<int(const void*)>("__sanitizer_get_ownership");
    if (install == nullptr) return;
    from_runtime<void(void (*)())>("__sanitizer_set_death_callback")(keep_line_counts);
    install(
        [](const void* block, std::size_t) {
          hooked->overruns_.forget_bytes();
          if (hooked->inside)
            hooked->allocated(static_cast<std::uint8_t*>(const_cast<void*>(block)), size_of(block));
        },
        [](const void* block) {
          hooked->overruns_.forget_bytes();
          hooked->overruns_.freed(block);
          // A bad free is the sanitizer's to report.
          if (hooked->inside && is_block(block) != 0)
            hooked->heap_bytes_ -= static_cast<std::int64_t>(size_of(block));
        });
  }

  /// Adds the lines that have run to the compiler's counts on disk.
  static void keep_line_counts() {
    if (dump_line_counts_ != nullptr) dump_line_counts_();
  }

  /// What the code has allocated and not freed.
  std::int64_t heap_bytes() const { return heap_bytes_; }

  /// After the call `name` should have freed everything. A leak counts as a crash of that call.
  // LeakSanitizer is slow, so it is asked only if the code still holds memory.
  void check_leaks(const char* name) {
    if (heap_bytes_ <= bytes_checked_) return;
    bytes_checked_ = heap_bytes_;
    enter(name);
    leave();
    auto* check = from_runtime<int()>("__lsan_do_recoverable_leak_check");
    if (check != nullptr && check() != 0) _exit(1);
  }

  static inline double game_seconds = 0;        ///< What the code's clocks go by.
  static inline std::uint64_t bytes_moved = 0;  ///< By the code's calls of memmove.

  std::atomic<std::uint64_t> calls{0};
  std::atomic<const char*> function{""};
  std::atomic<bool> inside{false};
  std::atomic<bool> finished{false};
  std::atomic<std::size_t> overrun_block_bytes{0};  ///< If the child has ended for that.

 private:
  void allocated(std::uint8_t* block, std::size_t size) {
    heap_bytes_ += static_cast<std::int64_t>(size);
    overruns_.allocated(block, size);
    if (size == 0 || *block != kAsanFill) return;  // calloc's is not filled
    // Of a large block both ends, where the members beside an array are.
    const std::size_t end = std::min<std::size_t>(size, 4096);
    std::fill_n(block, end, plan_.fill);
    std::fill_n(block + size - end, end, plan_.fill);
  }

  static inline void (*dump_line_counts_)() = nullptr;

  const Plan& plan_;
  OverrunCheck overruns_;
  std::int64_t heap_bytes_ = 0;
  std::int64_t bytes_checked_ = 0;
};

}  // namespace respawn
