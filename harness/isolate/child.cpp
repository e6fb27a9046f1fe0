#include "harness/isolate/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "harness/io/output.h"
#include "harness/isolate/crash_report.h"

namespace respawn {
namespace {

constexpr std::size_t kKeptError = std::size_t{1} << 16U;
constexpr int kPollMilliseconds = 20;

void require(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// Tells when a child is over a limit. ASan reserves terabytes, so setrlimit cannot do it.
class Watchdog {
 public:
  Watchdog(pid_t child, const CallMonitor& monitor, const ChildLimits& limits)
      : child_(child), monitor_(monitor), limits_(limits) {
    clock_getcpuclockid(child, &cpu_clock_);
  }

  /// Fills in `end` and returns true if the child must die.
  bool finds_it_over_a_limit(ChildEnd& end) {
    const double wall = seconds_on(CLOCK_MONOTONIC);
    if (wall < next_look_) return false;
    next_look_ = wall + kPollMilliseconds * 1e-3;
    const double cpu = seconds_on(cpu_clock_);
    if (const std::uint64_t call = monitor_.calls; call != call_ || !monitor_.inside) {
      call_ = call;
      wall_at_call_ = wall;
      cpu_at_call_ = cpu;
    }
    end.hung = cpu - cpu_at_call_ > limits_.cpu_seconds_a_call ||
               wall - wall_at_call_ > limits_.wall_seconds_a_call;
    if (end.hung) end.failure = "it hangs";
    if (resident_mib() > limits_.memory_mib) {
      end.failure = fmt::format("it uses over {} MiB of memory", limits_.memory_mib);
    }
    return !end.failure.empty();
  }

 private:
  std::size_t resident_mib() const {
    std::size_t pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", child_)) >> pages >> pages;
    return pages * static_cast<std::size_t>(getpagesize()) >> 20U;
  }

  pid_t child_;
  const CallMonitor& monitor_;
  const ChildLimits& limits_;
  clockid_t cpu_clock_{};
  std::uint64_t call_ = UINT64_MAX;
  double next_look_ = seconds_on(CLOCK_MONOTONIC) + kPollMilliseconds * 1e-3;
  double wall_at_call_ = 0;
  double cpu_at_call_ = 0;
};

[[noreturn]] void be_the_child(const std::function<std::string(CallMonitor&)>& work,
                               CallMonitor& monitor, int error_pipe, bool echo,
                               Spool& result) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  ignore_interrupts();
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const int nowhere = open("/dev/null", O_RDWR);
  dup2(nowhere, STDIN_FILENO);
  dup2(echo ? error_pipe : nowhere, STDOUT_FILENO);
  dup2(error_pipe, STDERR_FILENO);
  static std::array<char, BUFSIZ> buffer;  // or the first printf would look like a leak
  std::setvbuf(stdout, echo ? nullptr : buffer.data(), echo ? _IONBF : _IOFBF, buffer.size());

  result.write(work(monitor));
  result.flush();
  CallMonitor::keep_line_counts();
  monitor.finished = true;
  _exit(0);
}

/// What a child prints.
struct Printed {
  int pipe;
  bool echo;
  std::string end;
  std::string unfinished_line;

  /// False at the end of the pipe.
  bool read_some(int wait_milliseconds) {
    pollfd ready{pipe, POLLIN, 0};
    if (poll(&ready, 1, wait_milliseconds) <= 0) return wait_milliseconds > 0;
    std::array<char, 1U << 14U> block;
    const ssize_t count = read(pipe, block.data(), block.size());
    if (count <= 0) return false;
    const std::string_view text(block.data(), static_cast<std::size_t>(count));
    end += text;
    if (end.size() > 2 * kKeptError) end.erase(0, end.size() - kKeptError);
    for (std::size_t i = 0; echo && i < text.size(); ++i) {
      unfinished_line += text[i];
      if (text[i] == '\n' || unfinished_line.size() == kKeptError) pass_on();
    }
    return true;
  }

  /// But for a sanitizer's report, which the finding tells better.
  void pass_on() {
    echo = echo && !starts_a_report(unfinished_line);
    const bool is_its_rule = unfinished_line == std::string(65, '=') + "\n";
    if (echo && !is_its_rule)
      std::fwrite(unfinished_line.data(), 1, unfinished_line.size(), stderr);
    unfinished_line.clear();
  }
};

int supervise(pid_t child, Printed printed, Watchdog watchdog, ChildEnd& end) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (!printed.read_some(kPollMilliseconds)) usleep(50);
    if (end.failure.empty() && watchdog.finds_it_over_a_limit(end)) kill(child, SIGKILL);
  }
  for (int block = 0; block < 16 && printed.read_some(0);) ++block;
  printed.pass_on();
  end.standard_error = std::move(printed.end);
  return status;
}

}  // namespace

ChildEnd run_in_child(const std::function<std::string(CallMonitor&)>& work,
                      const CallMonitor::Plan& plan, const ChildLimits& limits, bool echo) {
  void* shared =
      mmap(nullptr, sizeof(CallMonitor), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(shared != MAP_FAILED, "mmap");
  CallMonitor& monitor = *new (shared) CallMonitor(plan);
  Spool result = Spool::in_memory();
  std::array<int, 2> error_pipe{};
  require(pipe(error_pipe.data()) == 0, "pipe");
  std::fflush(nullptr);
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child == 0) be_the_child(work, monitor, error_pipe[1], echo, result);
  close(error_pipe[1]);

  ChildEnd end;
  const int status =
      supervise(child, Printed{error_pipe[0], echo}, Watchdog(child, monitor, limits), end);
  close(error_pipe[0]);
  if (monitor.finished) {
    end.result = result.text();
  } else if (end.failure.empty()) {
    end.failure = WIFEXITED(status)
                      ? fmt::format("exit({}) is called", WEXITSTATUS(status))
                      : fmt::format("it is killed by the signal '{}'", strsignal(WTERMSIG(status)));
  }
  end.last_call = monitor.calls;
  end.function = monitor.function.load();
  munmap(shared, sizeof(CallMonitor));
  return end;
}

}  // namespace respawn
