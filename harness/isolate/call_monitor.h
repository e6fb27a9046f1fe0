#pragma once
#include <dlfcn.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <bit>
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

/// A function of the C library itself, with no sanitizer's checks.
template <class Function>
Function* from_libc(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libc.so.6", RTLD_LAZY), name));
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
    bool reuses_blocks = false;     ///< See heap.h.
    std::uint64_t batches_until = UINT64_MAX;  ///< Later calls go to a program one by one.
  };

  explicit CallMonitor(const Plan& plan) : plan_(plan) {}

  const Plan& plan() const { return plan_; }

  /// `name` is a string literal.
  void enter(const char* name) {
    const std::uint64_t call = calls.load(std::memory_order_relaxed) + 1;
    if (call >= plan_.failing_call) throw plan_.fault;
    calls.store(call, std::memory_order_relaxed);
    function.store(name, std::memory_order_relaxed);
    inside.store(true, std::memory_order_relaxed);
    overruns.before_call();
  }
  void leave() {
    inside.store(false, std::memory_order_relaxed);
    if (overruns.after_call() == 0) return;
    overrun_block_bytes = overruns.after_call();
    keep_line_counts();
    _exit(1);
  }

  /// Once a process, after the code is loaded from `library`.
  void start_counting(const std::string& library) {
    dump_line_counts_ =
        reinterpret_cast<void (*)()>(dlsym(dlopen(library.c_str(), RTLD_LAZY), "__gcov_dump"));
    heap_bytes = 0;
  }

  /// Adds the lines that have run to the compiler's counts on disk.
  static void keep_line_counts() {
    if (dump_line_counts_ != nullptr) dump_line_counts_();
  }

  /// After a call that should have freed everything. LeakSanitizer is slow, so it is asked only if
  /// the code holds more memory than before, and only now and then if that keeps being no leak.
  bool is_leak_check_due() {
    if (heap_bytes <= bytes_checked_) return false;
    ++rises_;
    if (rises_ > 8 && rises_ % 64 != 0) return false;
    bytes_checked_ = heap_bytes;
    return true;
  }

  static inline double game_seconds = 0;          ///< What the code's clocks go by.
  static inline std::uint64_t bytes_written = 0;  ///< For the code: allocated, copied or cleared.

  std::int64_t heap_bytes = 0;  ///< That the code has allocated and not freed.
  OverrunCheck overruns;

  std::atomic<std::uint64_t> calls{0};
  std::atomic<const char*> function{""};
  std::atomic<bool> inside{false};
  std::atomic<bool> finished{false};
  std::atomic<std::uint64_t> batch_start{0};  ///< If the latest call went to a program with others.
  std::atomic<bool> batch_is_to_blame{false};       ///< For the child's end, and not the code.
  std::atomic<bool> is_starting{false};             ///< A program, which may take long under wine.
  std::atomic<std::size_t> overrun_block_bytes{0};  ///< If the child has ended for that.

 private:
  static inline void (*dump_line_counts_)() = nullptr;

  const Plan& plan_;
  std::int64_t bytes_checked_ = 0;
  std::uint64_t rises_ = 0;
};

}  // namespace respawn
