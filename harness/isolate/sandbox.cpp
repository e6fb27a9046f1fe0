#include "harness/isolate/sandbox.h"

#include <utility>

#include "harness/io/text.h"

namespace respawn {

Sandbox::Sandbox(std::string name, std::shared_ptr<const Executable> library,
                 std::size_t item_bytes)
    : name_(std::move(name)),
      library_(std::move(library)),
      crashes_(library_->path(), item_bytes) {}

ChildEnd Sandbox::run_once(const std::function<std::string(CallMonitor&)>& work,
                           CallMonitor::Plan plan) {
  plan.fill = fill;
  ChildEnd end = run_in_child(work, plan, limits, std::exchange(echoes, false));
  if (end.result ||
      end.standard_error.find("LeakSanitizer has encountered a fatal error") == std::string::npos)
    return end;
  throw InputError(name_,
                   "cannot be judged: it leaves memory allocated, and LeakSanitizer, which tells "
                   "whether that is a leak, cannot run under a debugger or without ptrace. Run it "
                   "elsewhere, or have it free all that it allocates");
}

SubjectFault Sandbox::fault_at(const ChildEnd& end) {
  const Crash crash = crashes_.read(end.standard_error).value_or(Crash{end.failure});
  return SubjectFault(
      end.function.empty() ? crash.what : fmt::format("in {}(), {}", end.function, crash.what),
      crash.stack);
}

std::string Sandbox::run_until_it_returns(const std::function<std::string(CallMonitor&)>& work) {
  constexpr int kMaxReruns = 40;
  CallMonitor::Plan plan;
  last_run_hung_ = false;
  for (int rerun = 0; rerun < kMaxReruns; ++rerun) {
    const ChildEnd end = run_once(work, plan);
    if (end.result) return *end.result;
    // Memory that was corrupted earlier may fail anywhere, so a rerun that fails too goes back.
    plan.failing_call = end.last_call + 1 < plan.failing_call ? end.last_call : end.last_call / 2;
    plan.fault = fault_at(end);
    if (end.hung) {
      last_run_hung_ = true;
      hurry();
    }
  }
  throw InputError(name_, fmt::format("cannot be judged: {}", plan.fault.what()));
}

}  // namespace respawn
