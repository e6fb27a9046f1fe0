#include "harness/io/progress.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace respawn {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatience = 2s;

enum StopCause : unsigned { kControlC = 1, kDeadline = 2 };

std::atomic<unsigned> unshared_causes{0};
std::atomic<unsigned>* stop_causes = &unshared_causes;  // later, where child processes see it

void on_signal(int signal, void (*handler)(int), int flags) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  void* page = mmap(nullptr, sizeof(*stop_causes), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return;
  stop_causes = new (page) std::atomic<unsigned>(0);
  on_signal(SIGINT, [](int) { *stop_causes |= kControlC; }, 0);
}

bool interrupted() { return (*stop_causes & kControlC) != 0; }

bool must_stop() { return *stop_causes != 0; }

Deadline::Deadline(unsigned seconds) {
  on_signal(SIGALRM, [](int) { *stop_causes |= kDeadline; }, SA_RESTART);
  alarm(seconds);
}

Deadline::~Deadline() {
  alarm(0);
  *stop_causes &= ~unsigned{kDeadline};
}

bool Deadline::passed() { return (*stop_causes & kDeadline) != 0; }

Progress::Progress(std::string label, std::size_t parts)
    : label_(std::move(label)),
      parts_(static_cast<double>(parts)),
      terminal_(isatty(STDERR_FILENO) != 0 ? dup(STDERR_FILENO) : -1),
      next_draw_(start_ + kPatience) {}

Progress::~Progress() {
  if (terminal_ < 0) return;
  if (Clock::now() - start_ >= kPatience) draw("");
  close(terminal_);
}

void Progress::show(std::optional<double> share, std::string_view note) {
  if (terminal_ < 0) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  std::string bar;
  if (share) {
    const double done = std::clamp(*share, 0.0, 1.0);
    bar = fmt::format("[{:<30}] {:3.0f}% ", std::string(static_cast<std::size_t>(30 * done), '#'),
                      100 * done);
  }
  draw(fmt::format("{} {}{} s{}{}", label_, bar, (now - start_) / 1s, note.empty() ? "" : ", ",
                   note));
}

void Progress::show_or_log(double share, std::string_view note) {
  const Clock::time_point now = Clock::now();
  if (terminal_ >= 0 || now < next_log_) return show(share, note);
  next_log_ = now + std::min<Clock::duration>(now - start_, 60s);
  fmt::print(stderr, "{}: {} s, {}\n", label_, (now - start_) / 1s, note);
}

void Progress::draw(const std::string& line) const {
  dprintf(terminal_, "\r%s\x1b[K", line.c_str());
}

}  // namespace respawn
