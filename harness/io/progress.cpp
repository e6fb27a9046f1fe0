#include "harness/io/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace respawn {
namespace {

using namespace std::chrono_literals;

constexpr auto kSilentTime = 2s;

}  // namespace

Progress::Progress(std::string label, std::size_t parts)
    : label_(std::move(label)),
      parts_(static_cast<double>(parts)),
      terminal_(isatty(STDERR_FILENO) != 0 ? dup(STDERR_FILENO) : -1),
      next_draw_(start_ + kSilentTime) {}

Progress::~Progress() {
  if (terminal_ < 0) return;
  if (Clock::now() - start_ >= kSilentTime) draw("");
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
