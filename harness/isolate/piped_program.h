#pragma once
#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <utility>

#include "harness/isolate/tools.h"

namespace respawn {

/// A program that a sandbox's child talks to, on its standard input and output. If it ends, the
/// child ends in the same way, so the sandbox deals with it as with code that the child has loaded.
class PipedProgram {
 public:
  explicit PipedProgram(Arguments words) {
    setpgid(0, 0);  // so that all that the program starts is stopped with this process
    if (pipe2(input_.data(), O_CLOEXEC) != 0) _exit(1);
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    const auto become_it = [&](int output) {
      dup2(input_[0], STDIN_FILENO);
      dup2(output, STDOUT_FILENO);
      // execvp() would give a file that it cannot run, such as a Windows program, to the shell.
      (words[0].find('/') == std::string::npos ? execvp : execv)(argv[0], argv.data());
      std::perror(argv[0]);
      _exit(127);
    };
    child_.emplace(become_it, SIGKILL);
  }
  ~PipedProgram() { std::ranges::for_each(input_, close); }

  /// No more than a pipe holds, so that it never waits.
  void send(const void* bytes, std::size_t size) {
    if (write(input_[1], bytes, size) < 0) _exit(1);
  }

  void receive(void* bytes, std::size_t size) {
    while (child_->output.size() - taken_ < size) {
      if (child_->has_ended()) end_with(child_->status());
      child_->output.erase(0, std::exchange(taken_, 0));
      child_->wait_briefly();
    }
    taken_ += child_->output.copy(static_cast<char*>(bytes), size, taken_);
  }
  std::string unread() const { return child_->output.substr(taken_); }

 private:
  [[noreturn]] static void end_with(int status) {
    if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
    std::signal(WTERMSIG(status), SIG_DFL);
    _exit(std::raise(WTERMSIG(status)));
  }

  std::array<int, 2> input_{};  // both ends stay open, so a dead program causes no SIGPIPE
  std::optional<ChildProcess> child_;
  std::size_t taken_ = 0;  // of its output
};

}  // namespace respawn
