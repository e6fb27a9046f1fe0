#include "harness/isolate/sandbox.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>
#include <utility>

#include "harness/io/output.h"
#include "harness/io/stop.h"

namespace respawn {
namespace {

constexpr std::size_t kKeptError = std::size_t{1} << 16U;
constexpr double kSecondsBetweenLooks = 0.02;
constexpr double kSecondsToStart = 30;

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
    next_look_ = wall + kSecondsBetweenLooks;
    const double cpu = seconds_on(cpu_clock_);
    if (const std::uint64_t call = monitor_.calls; call != call_ || !monitor_.inside) {
      call_ = call;
      wall_at_call_ = wall;
      cpu_at_call_ = cpu;
    }
    end.hung = cpu - cpu_at_call_ > limits_.cpu_seconds_a_call ||
               wall - wall_at_call_ >
                   (monitor_.is_starting ? kSecondsToStart : limits_.wall_seconds_a_call);
    if (end.hung) end.failure = "it hangs";
    if (resident_mib() > limits_.memory_mib) {
      end.failure = fmt::format("it uses over {} MiB of memory", limits_.memory_mib);
    }
    return !end.failure.empty();
  }

 private:
  std::size_t resident_mib() const {
    std::size_t total_pages = 0, pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", child_)) >> total_pages >> pages;
    return pages * static_cast<std::size_t>(getpagesize()) >> 20U;
  }

  pid_t child_;
  const CallMonitor& monitor_;
  const ChildLimits& limits_;
  clockid_t cpu_clock_{};
  std::uint64_t call_ = UINT64_MAX;
  double next_look_ = seconds_on(CLOCK_MONOTONIC) + kSecondsBetweenLooks;
  double wall_at_call_ = 0;
  double cpu_at_call_ = 0;
};

/// The user's code reads nothing and dumps no core. Its standard error goes to `pipe`.
void redirect_streams(int pipe, bool echo) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const int nowhere = open("/dev/null", O_RDWR);
  dup2(nowhere, STDIN_FILENO);
  dup2(echo ? pipe : nowhere, STDOUT_FILENO);
  dup2(pipe, STDERR_FILENO);
  static std::array<char, BUFSIZ> buffer;  // or the first printf would look like a leak
  std::setvbuf(stdout, echo ? nullptr : buffer.data(), echo ? _IONBF : _IOFBF, buffer.size());
}

/// Leaves it the stack that Windows gives a thread. A program that it starts inherits the limit.
void limit_stack() {
  constexpr rlim_t kStackBytes = 1U << 20U;
  const auto in_use =
      getauxval(AT_EXECFN) - std::bit_cast<std::uintptr_t>(__builtin_frame_address(0));
  const rlimit limit{in_use + kStackBytes, in_use + kStackBytes};
  setrlimit(RLIMIT_STACK, &limit);
}

/// Prints and removes the whole lines of `text`, or all of it `at_the_end`. Returns false at a
/// sanitizer's report, which the finding tells better.
bool echo_lines(std::string& text, bool at_the_end) {
  const bool all = at_the_end || text.size() >= kKeptError;
  std::string_view lines =
      std::string_view(text).substr(0, all ? text.size() : text.rfind('\n') + 1);
  const std::size_t taken = lines.size();
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, std::min(lines.find('\n'), lines.size()) + 1);
    if (starts_a_report(line)) return false;
    const bool is_rule_above_report = line == std::string(65, '=') + "\n";
    if (!is_rule_above_report) std::fwrite(line.data(), 1, line.size(), stderr);
    lines.remove_prefix(line.size());
  }
  text.erase(0, taken);
  return true;
}

void supervise(ChildProcess& child, Watchdog watchdog, bool echo, ChildEnd& end) {
  std::string to_echo;
  while (!child.has_ended()) {
    child.wait_briefly();
    if (!child.has_ended() && watchdog.finds_it_over_a_limit(end)) child.stop();
    const std::string printed = std::exchange(child.output, "");
    std::string& kept = end.standard_error;
    kept += printed;
    if (kept.size() > 2 * kKeptError) kept.erase(0, kept.size() - kKeptError);
    if (echo) echo = echo_lines(to_echo.append(printed), child.has_ended());
  }
}

}  // namespace

ChildEnd Sandbox::run_once(const Work& work, CallMonitor::Plan plan) {
  plan.fill = fill;
  plan.reuses_blocks = reuses_blocks;
  const bool echo = std::exchange(echoes, false);
  const auto shared = shared_with_children<CallMonitor>();
  CallMonitor& monitor = *new (shared.get()) CallMonitor(plan);
  Spool result = Spool::in_memory();
  ChildProcess child(
      [&](int pipe) {
        redirect_streams(pipe, echo);
        limit_stack();
        result.write(work(monitor));
        result.flush();
        CallMonitor::keep_line_counts();
        monitor.finished = true;
      },
      SIGKILL);
  ChildEnd end;
  supervise(child, Watchdog(child.id(), monitor, limits), echo, end);
  end.last_call = monitor.calls;
  end.function = monitor.function.load();
  end.batch_start = monitor.batch_start;
  end.batch_may_be_to_blame = monitor.batch_is_to_blame || end.hung;
  if (monitor.finished) {
    end.result = result.text();
  } else if (end.standard_error.find("LeakSanitizer has encountered a fatal error") !=
             std::string::npos) {
    throw InputError(
        name_,
        "cannot be judged: it leaves memory allocated, and LeakSanitizer, which tells "
        "whether that is a leak, cannot run under a debugger or without ptrace. Run it "
        "elsewhere, or have it free all that it allocates");
  } else if (monitor.overrun_block_bytes > 0) {
    end.failure = fmt::format("memory past a block of {} bytes is written",
                              with_commas(monitor.overrun_block_bytes));
  } else if (end.failure.empty()) {
    const int status = child.status();
    end.failure = WIFEXITED(status)
                      ? fmt::format("exit({}) is called", WEXITSTATUS(status))
                      : fmt::format("it is killed by the signal '{}'", strsignal(WTERMSIG(status)));
  }
  return end;
}

SubjectFault Sandbox::fault_at(const ChildEnd& end) const {
  SubjectFault fault =
      read_crash(end.standard_error, library(), item_bytes_).value_or(SubjectFault{end.failure});
  if (!end.function.empty()) fault.what = fmt::format("in {}(), {}", end.function, fault.what);
  return fault;
}

std::string Sandbox::run_until_it_returns(const Work& work) {
  constexpr int kMaxReruns = 40;
  CallMonitor::Plan plan;
  last_run_hung_ = false;
  for (int rerun = 0; rerun < kMaxReruns; ++rerun) {
    ChildEnd end = run_once(work, plan);
    if (!end.result && end.batch_start > 0) {
      // Any call of the batch may be to blame. A crash counts even if it does not come again.
      plan.batches_until = end.batch_start;
      ChildEnd again = run_once(work, plan);
      if (!again.result || end.batch_may_be_to_blame) end = std::move(again);
    }
    if (end.result) return *end.result;
    // Memory that was corrupted earlier may fail anywhere, so a rerun that fails too goes back.
    plan.failing_call = end.last_call + 1 < plan.failing_call ? end.last_call : end.last_call / 2;
    plan.fault = fault_at(end);
    if (end.hung) {
      last_run_hung_ = true;
      shorten_time_limits();
    }
  }
  throw InputError(name_, fmt::format("cannot be judged: {}", plan.fault.what));
}

}  // namespace respawn
