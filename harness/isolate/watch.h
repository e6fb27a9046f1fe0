#pragma once
#include <dlfcn.h>
#include <unistd.h>
#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace respawn {

/// Thrown for a subject that has crashed, hung or is about to read out of bounds.
class SubjectFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Counts a child's calls into a user's code, in memory that its parent can see.
class Watch {
 public:
  struct Plan {
    std::uint64_t failing_call = UINT64_MAX;  ///< It and all later ones throw the fault instead.
    std::string fault;
    bool check_leaks = false;
  };

  explicit Watch(const Plan& plan) : plan_(plan) {}

  /// `name` is a string literal.
  void enter(const char* name) {
    const std::uint64_t call = calls.load(std::memory_order_relaxed) + 1;
    if (call >= plan_.failing_call) throw SubjectFault(plan_.fault);
    calls.store(call, std::memory_order_relaxed);
    function.store(name, std::memory_order_relaxed);
    inside.store(true, std::memory_order_relaxed);
  }
  void leave() { inside.store(false, std::memory_order_relaxed); }

  /// Once a process, after the code is loaded.
  void count_allocations() {
    static Watch* const hooked = this;  // the allocator's hooks take no context
    using Install = int(void (*)(const void*, std::size_t), void (*)(const void*));
    auto* install = from_runtime<Install>("__sanitizer_install_malloc_and_free_hooks");
    if (install == nullptr) return;
    install([](const void*, std::size_t) { hooked->blocks_held_ += hooked->inside ? 1 : 0; },
            [](const void*) { hooked->blocks_held_ -= hooked->inside ? 1 : 0; });
  }

  /// After the call `name` should have freed everything. A leak counts as a crash of that call.
  // LeakSanitizer is slow, so it is asked only if the code still holds memory.
  void check_leaks(const char* name) {
    if (!plan_.check_leaks || blocks_held_ <= blocks_checked_) return;
    blocks_checked_ = blocks_held_;
    enter(name);
    leave();
    auto* check = from_runtime<int()>("__lsan_do_recoverable_leak_check");
    if (check != nullptr && check() != 0) _exit(1);
  }

  std::atomic<std::uint64_t> calls{0};
  std::atomic<const char*> function{""};
  std::atomic<bool> inside{false};
  std::atomic<bool> finished{false};

 private:
  template <class Function>
  static Function* from_runtime(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  const Plan& plan_;
  std::int64_t blocks_held_ = 0;
  std::int64_t blocks_checked_ = 0;
};

}  // namespace respawn
