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

std::atomic<bool>* interrupt_flag = nullptr;  // in memory that child processes share

}  // namespace

void catch_interrupts() {
  void* page = mmap(nullptr, sizeof(std::atomic<bool>), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return;
  interrupt_flag = new (page) std::atomic<bool>(false);
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_flag->store(true); };
  sigaction(SIGINT, &action, nullptr);
}

bool interrupted() { return interrupt_flag != nullptr && interrupt_flag->load(); }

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

void Progress::show(std::optional<double> share) {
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
  draw(fmt::format("{} {}{} s", label_, bar, (now - start_) / 1s));
}

void Progress::draw(const std::string& line) const {
  dprintf(terminal_, "\r%s\x1b[K", line.c_str());
}

}  // namespace respawn
