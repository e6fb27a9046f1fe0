#pragma once
#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <utility>

#include "harness/isolate/tools.h"

namespace respawn {

/// A program that a sandbox's child talks to, on its standard input and output. If it ends, the
/// child ends in the same way, so the sandbox deals with it as with code that the child has loaded.
class PipedProgram {
 public:
  explicit PipedProgram(Arguments words)
      : child_([&](int output) { become(words, output); }, SIGKILL) {}
  ~PipedProgram() { std::ranges::for_each(input_, close); }

  /// No more than a pipe holds, so that it never waits.
  void send(const void* bytes, std::size_t size) {
    if (write(input_[1], bytes, size) < 0) _exit(1);
  }

  void receive(void* bytes, std::size_t size) {
    while (child_.output.size() - taken_ < size) {
      if (child_.has_ended()) end_alike();
      child_.output.erase(0, std::exchange(taken_, 0));
      child_.wait_briefly();
    }
    taken_ += child_.output.copy(static_cast<char*>(bytes), size, taken_);
  }

 private:
  static std::array<int, 2> make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) _exit(1);
    setpgid(0, 0);  // so that after a hang the sandbox can kill all that the program has started
    return ends;
  }

  void become(Arguments& words, int output) {
    dup2(input_[0], STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    execvp(argv[0], argv.data());
    std::perror(argv[0]);
    _exit(127);
  }

  [[noreturn]] void end_alike() const {
    if (WIFEXITED(child_.status())) _exit(WEXITSTATUS(child_.status()));
    std::signal(WTERMSIG(child_.status()), SIG_DFL);
    _exit(std::raise(WTERMSIG(child_.status())));
  }

  // The end for reading stays open here too, so that a write to a dead program raises no SIGPIPE.
  std::array<int, 2> input_ = make_pipe();
  ChildProcess child_;
  std::size_t taken_ = 0;  // of its output
};

}  // namespace respawn
