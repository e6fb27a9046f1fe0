#pragma once
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "harness/io/stop.h"

namespace respawn {

/// A bar on standard error once the work has taken 2 s, if that is a terminal.
class Progress {
 public:
  explicit Progress(std::string label, std::size_t parts = 1);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// From any thread or child process. With no share it shows only the time.
  void show(std::optional<double> share, std::string_view note = {});

  /// For long work in CI: with no terminal, a line now and then.
  void show_or_log(double share, std::string_view note);

  /// Shows the share of one of the work's equal parts.
  std::function<void(double)> part(std::size_t number) {
    return [=, this](double share) { show((static_cast<double>(number) + share) / parts_); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  void draw(const std::string& line) const;

  std::string label_;
  double parts_;
  int terminal_;  // a copy of standard error, which a child process redirects
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
  Clock::time_point next_log_ = start_ + std::chrono::seconds(5);
  std::mutex mutex_;
};

}  // namespace respawn
