// How a run ends early: by a signal, at a deadline, or for want of memory.
#pragma once
#include <sys/mman.h>

#include <csignal>
#include <memory>

namespace respawn {

/// Room for `count` objects that are all zero bits, which children forked later share with us.
template <class T>
std::shared_ptr<T[]> shared_with_children(std::size_t count = 1) {
  const std::size_t bytes = count * sizeof(T);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<T*>(memory), [bytes](T* shared) { munmap(shared, bytes); }};
}

/// It must be safe in a signal handler.
inline void (*before_sudden_end)() = [] {};

/// From now on a signal that ends this process, or a failed allocation, first calls that.
void tidy_up_at_sudden_end();

/// From now on Ctrl-C, SIGTERM and SIGHUP set interrupted(), here and in child processes. Only one
/// that comes a second or more after the first ends the process.
void catch_interrupts();

/// For a child, whose parent hears them for both. kTidyUpAndEnd still ends it.
void ignore_interrupts();
inline constexpr int kTidyUpAndEnd = SIGUSR1;

/// The signal, or 0.
int interruption();
inline bool interrupted() { return interruption() != 0; }

/// Whether work should end: after an interruption, or while a deadline has passed.
bool must_stop();

/// Needs catch_interrupts(). One at a time.
class Deadline {
 public:
  explicit Deadline(unsigned seconds);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  static bool passed();
};

}  // namespace respawn
