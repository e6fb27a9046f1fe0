#pragma once
#include "harness/isolate/call_monitor.h"
#include "harness/isolate/tools.h"
#include "harness/isolate/workers.h"

namespace respawn {

struct ChildLimits {
  double cpu_seconds_a_call = 2;
  double wall_seconds_a_call = 10;
  std::size_t memory_mib = 2048;
};

/// How one process of a sandbox ended.
struct ChildEnd {
  std::optional<std::string> result;  ///< If the work returned.
  std::uint64_t last_call = 0;        ///< Into the user's code: its number,
  std::string function;               ///< and its name.
  std::string failure;                ///< As seen from outside, such as "it hangs".
  bool hung = false;
  std::uint64_t batch_start = 0;  ///< See CallMonitor.
  bool batch_may_be_to_blame = false;
  std::string standard_error;  ///< The last of it.
};

/// Runs jobs on a user's library, each in a new process, so that none sees another's static state.
///
/// When the code crashes, hangs, leaks or exits, the job runs again in a process where that very
/// call throws SubjectFault instead. So a job needs no code for crashes, but must be repeatable.
class Sandbox {
 public:
  using Work = std::function<std::string(CallMonitor&)>;

  /// `item_bytes` is the size of what the code's arrays are likely to hold. `library` may be null.
  Sandbox(std::string name, std::shared_ptr<const Executable> library, std::size_t item_bytes)
      : name_(std::move(name)), library_(std::move(library)), item_bytes_(item_bytes) {}

  /// Returns what `job(monitor)` returns, which cereal must be able to carry, and throws the
  /// InputError that it throws.
  template <class Job>
  auto run(const Job& job) {
    const auto work = [&](CallMonitor& monitor) { return packed([&] { return job(monitor); }); };
    return unpacked<std::invoke_result_t<Job, CallMonitor&>>(run_until_it_returns(work));
  }

  /// For work that cannot be repeated.
  ChildEnd run_once(const Work& work, CallMonitor::Plan plan = {});
  SubjectFault fault_at(const ChildEnd& end) const;

  std::string library() const { return library_ ? library_->path() : ""; }
  bool last_run_hung() const { return last_run_hung_; }
  /// After a hang the verdict is settled, and what follows only shrinks its proof.
  void shorten_time_limits() { limits.cpu_seconds_a_call = limits.wall_seconds_a_call = 0.2; }

  ChildLimits limits;
  std::uint8_t fill = CallMonitor::kAsanFill;
  bool reuses_blocks = false;
  bool echoes = false;  ///< What the next job prints goes to standard error, and not nowhere.

 private:
  std::string run_until_it_returns(const Work& work);

  std::string name_;
  std::shared_ptr<const Executable> library_;
  std::size_t item_bytes_;
  bool last_run_hung_ = false;
};

/// What a sanitizer, an assert or an exception printed about a library, if anything. An access just
/// before a block of items of `item_bytes` is called one of entry -1.
std::optional<SubjectFault> read_crash(std::string_view standard_error, const std::string& library,
                                       std::size_t item_bytes);

/// The user's own functions at that offset of the library, innermost first, each as "function at
/// file:line". There are several where calls were inlined.
const std::vector<std::string>& frames_at(const std::string& library, const std::string& offset);

/// Whether a sanitizer's report begins with this line.
bool starts_a_report(std::string_view line);

}  // namespace respawn
