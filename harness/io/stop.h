// How a run ends early: by a signal, at a deadline, or for want of memory.
#pragma once
#include <sys/types.h>

namespace respawn {

/// From now on a signal that ends this process, or a failed allocation, first ends its companions.
void leave_nothing_behind();

/// From now on Ctrl-C, SIGTERM and SIGHUP set interrupted(), here and in child processes. Only one
/// that comes a second or more after the first ends the process.
void catch_interrupts();

/// For a child, whose parent hears them for both.
void ignore_interrupts();

/// Ends such a child, once its own companions have ended.
void end_child(pid_t child);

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

/// A shell script in a process group of its own, so that it outlives a signal to ours. Its standard
/// input ends when this object or this process does, however that happens.
class Companion {
 public:
  /// It prints to the descriptor `output`.
  Companion(const char* script, int output);
  Companion(const Companion&) = delete;
  Companion& operator=(const Companion&) = delete;
  ~Companion() { dismiss(); }

  /// Until it ends by itself. Returns its wait status.
  int wait();

  /// Ends the input of each and waits for it, the newest first. A signal handler may call it.
  static void dismiss_all();

 private:
  void dismiss();

  static inline Companion* newest_ = nullptr;

  Companion* older_ = newest_;
  pid_t owner_;
  pid_t process_ = 0;
  int input_ = -1;
};

}  // namespace respawn
