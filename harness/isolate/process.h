// The one way in which the harness starts, waits for and stops a process.
#pragma once
#include <unistd.h>

#include <array>
#include <functional>
#include <span>
#include <string>

namespace respawn {

/// A child that never outlives this object or this process, however that ends.
class ChildProcess {
 public:
  /// A fork that calls `work` with the pipe that becomes `output`, and then exits with 0. It
  /// ignores Ctrl-C, which its parent hears for both. To be stopped early it gets `stop_signal`.
  ChildProcess(const std::function<void(int pipe)>& work, int stop_signal);

  /// A shell script in a process group of its own, so that it can tidy up after a signal has killed
  /// our whole group. To be stopped, it finds its standard input at an end.
  explicit ChildProcess(const std::string& script);

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Waits until one of them writes or ends, but for 20 ms at the most.
  static void wait_for_any(std::span<ChildProcess* const> children);
  void wait_briefly() { wait_for_any(std::array{this}); }

  /// Returns once it has ended.
  void stop();

  pid_t id() const { return id_; }
  bool has_ended() const { return id_ == 0; }
  /// As waitpid() gives it.
  int status() const { return status_; }

  std::string output;  ///< So far. The owner may take it away.

 private:
  void start(const std::function<void(int pipe)>& work);
  bool read_output();
  bool reap_if_ended();
  static void stop_all();

  // Those that have not ended form a linked list, which a signal handler can walk.
  static inline ChildProcess* newest_ = nullptr;
  ChildProcess* older_ = nullptr;

  pid_t parent_ = getpid();
  pid_t id_ = 0;
  int status_ = 0;
  int stop_signal_ = 0;
  int output_pipe_ = -1;
  int input_socket_ = -1;
};

}  // namespace respawn
