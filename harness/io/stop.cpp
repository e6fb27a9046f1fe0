#include "harness/io/stop.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>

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
  before_sudden_end();
  on_signal(signal, SIG_DFL);
  raise(signal);
}

// timeout(1) sends its signal twice at once, so only a later one ends the process.
void note_interrupt(int signal) {
  static std::chrono::steady_clock::time_point first;
  const auto now = std::chrono::steady_clock::now();
  if (stop_causes->signal.exchange(signal) == 0) first = now;
  if (now - first >= std::chrono::seconds(1)) end_by(signal);
}

}  // namespace

void tidy_up_at_sudden_end() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (!is_ignored(signal)) on_signal(signal, end_by);
  }
  // An exception would not do: freeing a JSON value allocates, and would abort.
  std::set_new_handler([] {
    std::fputs("respawnlab: out of memory\n", stderr);
    before_sudden_end();
    _exit(2);
  });
}

void catch_interrupts() {
  // It is never freed, since a signal may come while the process exits.
  static const auto* const shared = new auto(shared_with_children<StopCauses>());
  stop_causes = shared->get();
  for (const int signal : kInterrupts) {
    if (signal == SIGINT || !is_ignored(signal)) on_signal(signal, note_interrupt);
  }
}

void ignore_interrupts() {
  for (const int signal : kInterrupts) on_signal(signal, SIG_IGN);
  on_signal(kTidyUpAndEnd, end_by);
}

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

}  // namespace respawn
