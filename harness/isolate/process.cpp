#include "harness/isolate/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <system_error>
#include <vector>

#include "harness/io/stop.h"

namespace respawn {
namespace {

void check_start(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot start a process");
}

}  // namespace

ChildProcess::ChildProcess(const std::function<void(int)>& work, int stop_signal)
    : stop_signal_(stop_signal) {
  start([&](int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent_) return;  // it died before that took effect
    ignore_interrupts();
    work(pipe);
  });
}

ChildProcess::ChildProcess(const std::string& script) {
  // A socket, since shutdown() ends it even while other children hold copies of our end.
  std::array<int, 2> ends{};
  check_start(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  input_socket_ = ends[1];
  start([&](int pipe) {
    setpgid(0, 0);
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    dup2(ends[0], STDIN_FILENO);
    fcntl(STDIN_FILENO, F_SETFD, 0);  // dup2() leaves close-on-exec on if the socket was 0 already
    dup2(pipe, STDOUT_FILENO);
    dup2(pipe, STDERR_FILENO);
    // Where sh is bash, these would make a read time out, or a failed one end the script.
    for (const char* setting : {"TMOUT", "SHELLOPTS"}) unsetenv(setting);
    execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
    _exit(127);  // as a shell says that there is no such program
  });
  // The child may not have run yet, and until it leaves our group a signal to us would kill it too.
  setpgid(id_, id_);
  close(ends[0]);
}

void ChildProcess::start(const std::function<void(int)>& work) {
  std::array<int, 2> ends{};
  check_start(pipe2(ends.data(), O_CLOEXEC) == 0);
  std::signal(SIGCHLD, SIG_DFL);  // if it came to us ignored, every child would seem to succeed
  std::fflush(nullptr);           // or the child would print our buffered text again
  id_ = fork();
  check_start(id_ >= 0);
  if (id_ == 0) {
    // An exception must not unwind into the child's copy of our callers.
    [&]() noexcept { work(ends[1]); }();
    _exit(0);
  }
  close(ends[1]);
  output_pipe_ = ends[0];
  fcntl(output_pipe_, F_SETFL, O_NONBLOCK);
  older_ = newest_;
  newest_ = this;
  before_sudden_end = stop_all;
}

void ChildProcess::wait_for_any(std::span<ChildProcess* const> children) {
  std::vector<pollfd> pipes;
  pipes.reserve(children.size());
  for (const ChildProcess* child : children) pipes.push_back({child->output_pipe_, POLLIN, 0});
  poll(pipes.data(), pipes.size(), 20);
  for (std::size_t i = 0; i < children.size(); ++i) {
    // A pipe closes a moment before its process can be reaped.
    if (pipes[i].revents != 0 && !children[i]->read_output()) usleep(50);
    if (!children[i]->reap_if_ended()) continue;
    // What is left in the pipe. The count is bounded, since a grandchild may write for ever.
    for (int block = 0; block < 16 && children[i]->read_output();) ++block;
  }
}

/// False if there was none.
bool ChildProcess::read_output() {
  std::array<char, 1U << 16U> block;
  const ssize_t count = read(output_pipe_, block.data(), block.size());
  if (count > 0) output.append(block.data(), static_cast<std::size_t>(count));
  return count > 0;
}

bool ChildProcess::reap_if_ended() {
  if (has_ended()) return true;
  if (waitpid(id_, &status_, WNOHANG) == 0) return false;
  id_ = 0;
  ChildProcess** link = &newest_;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
  return true;
}

/// A signal handler may call it, so it allocates nothing.
void ChildProcess::stop() {
  if (has_ended() || parent_ != getpid()) return;  // a fork has copies of these objects
  if (input_socket_ >= 0) {
    shutdown(input_socket_, SHUT_RDWR);
  } else {
    if (kill(-id_, stop_signal_) != 0) kill(id_, stop_signal_);  // it may have begun a group
  }
  std::array<char, 4096> dropped;  // so that a full pipe does not hold it up
  while (!reap_if_ended()) {
    if (read(output_pipe_, dropped.data(), dropped.size()) <= 0) usleep(100);
  }
}

ChildProcess::~ChildProcess() {
  stop();
  close(output_pipe_);
  if (input_socket_ >= 0) close(input_socket_);
}

/// The newest first, so that a tool has ended before its folder is removed.
void ChildProcess::stop_all() {
  for (ChildProcess* child = newest_; child != nullptr; child = child->older_) child->stop();
}

}  // namespace respawn
