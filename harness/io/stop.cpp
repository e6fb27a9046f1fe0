#include "harness/io/stop.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <utility>

namespace respawn {
namespace {

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP};

struct StopCauses {
  std::atomic<int> signal{0};
  std::atomic<bool> deadline{false};
};

StopCauses unshared_causes;
StopCauses* stop_causes = &unshared_causes;  // later, where child processes see it

void on_signal(int signal, void (*handler)(int), int flags = 0) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

/// As under nohup.
bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void end_by(int signal) {
  Companion::dismiss_all();
  on_signal(signal, SIG_DFL);
  raise(signal);
}

// timeout(1) sends its signal twice at once, so only a later one means impatience.
void note_interrupt(int signal) {
  static double first = 0;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = static_cast<double>(clock.tv_sec) + static_cast<double>(clock.tv_nsec) * 1e-9;
  if (stop_causes->signal.exchange(signal) == 0) first = now;
  if (now - first >= 1) end_by(signal);
}

}  // namespace

void leave_nothing_behind() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (!is_ignored(signal)) on_signal(signal, end_by);
  }
  // An exception would not do: freeing a JSON value allocates, and would abort.
  std::set_new_handler([] {
    std::fputs("respawnlab: out of memory\n", stderr);
    Companion::dismiss_all();
    _exit(2);
  });
}

void catch_interrupts() {
  void* page =
      mmap(nullptr, sizeof(StopCauses), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return;
  stop_causes = new (page) StopCauses;
  for (const int signal : kInterrupts) {
    if (signal == SIGINT || !is_ignored(signal)) on_signal(signal, note_interrupt);
  }
}

void ignore_interrupts() {
  for (const int signal : kInterrupts) on_signal(signal, SIG_IGN);
  on_signal(SIGUSR1, end_by);
}

void end_child(pid_t child) { kill(child, SIGUSR1); }

int interruption() { return stop_causes->signal; }

bool must_stop() { return interrupted() || Deadline::passed(); }

Deadline::Deadline(unsigned seconds) {
  on_signal(SIGALRM, [](int) { stop_causes->deadline = true; }, SA_RESTART);
  alarm(seconds);
}

Deadline::~Deadline() {
  alarm(0);
  stop_causes->deadline = false;
}

bool Deadline::passed() { return stop_causes->deadline; }

// A socket, since shutdown() ends it even while forked children hold copies.
Companion::Companion(const char* script, int output) : owner_(getpid()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a shell");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  for (const int to : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&files, output, to);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t apart;
  posix_spawnattr_init(&apart);
  posix_spawnattr_setsigdefault(&apart, &all);
  posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const std::array<const char*, 4> words{"sh", "-c", script, nullptr};
  const int failure = posix_spawn(&process_, "/bin/sh", &files, &apart,
                                  const_cast<char* const*>(words.data()), environ);
  posix_spawnattr_destroy(&apart);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  if (failure != 0) {
    close(ends[1]);
    throw std::system_error(failure, std::generic_category(), "cannot start a shell");
  }
  input_ = ends[1];
  newest_ = this;
}

int Companion::wait() {
  int status = 0;
  while (process_ > 0 && waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = 0;
  return status;
}

void Companion::dismiss() {
  if (input_ >= 0 && owner_ == getpid()) {
    shutdown(input_, SHUT_RDWR);
    wait();
    close(std::exchange(input_, -1));
  }
  for (Companion** link = &newest_; *link != nullptr; link = &(*link)->older_) {
    if (*link != this) continue;
    *link = older_;
    break;
  }
}

void Companion::dismiss_all() {
  while (newest_ != nullptr) newest_->dismiss();
}

}  // namespace respawn
