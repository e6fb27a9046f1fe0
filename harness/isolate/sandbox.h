#pragma once
#include "harness/isolate/child.h"
#include "harness/isolate/crash_report.h"
#include "harness/isolate/workers.h"

namespace respawn {

/// Runs jobs on a user's library, each in a new process, so that none sees another's static state.
///
/// When the code crashes, hangs, leaks or exits, the job runs again in a process where that very
/// call throws SubjectFault instead. So a job needs no code for crashes, but must be repeatable.
class Sandbox {
 public:
  /// `item_bytes` is the size of what the code's arrays are likely to hold.
  Sandbox(std::string name, std::shared_ptr<const Executable> library, std::size_t item_bytes);

  /// Returns what `job(watch)` returns, which cereal must be able to carry, and throws the
  /// InputError that it throws.
  template <class Job>
  auto run(const Job& job) {
    return unpacked<std::invoke_result_t<Job, CallMonitor&>>(run_until_it_returns(
        [&](CallMonitor& monitor) { return packed([&] { return job(monitor); }); }));
  }

  /// For work that cannot be repeated.
  ChildEnd run_once(const std::function<std::string(CallMonitor&)>& work,
                    CallMonitor::Plan plan = {});
  SubjectFault fault_at(const ChildEnd& end);

  bool last_run_hung() const { return last_run_hung_; }
  /// After a hang the verdict is settled, and what follows only shrinks its proof.
  void hurry() { limits.cpu_seconds_a_call = limits.wall_seconds_a_call = 0.2; }

  ChildLimits limits;
  std::uint8_t fill = CallMonitor::kAsanFill;
  bool echoes = false;  ///< What the next job prints goes to standard error.

 private:
  std::string run_until_it_returns(const std::function<std::string(CallMonitor&)>& work);

  std::string name_;
  std::shared_ptr<const Executable> library_;
  CrashReader crashes_;
  bool last_run_hung_ = false;
};

}  // namespace respawn
