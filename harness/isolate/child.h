#pragma once
#include <functional>
#include <optional>

#include "harness/isolate/call_monitor.h"

namespace respawn {

struct ChildLimits {
  double cpu_seconds_a_call = 2;
  double wall_seconds_a_call = 10;
  std::size_t memory_mib = 2048;
};

struct ChildEnd {
  std::optional<std::string> result;  ///< If the work returned.
  std::uint64_t last_call = 0;
  std::string function;
  std::string failure;
  bool hung = false;
  std::string standard_error;  ///< Its end.
};

/// Does `work` in a forked process that reads nothing. What it prints goes nowhere, or with `echo`
/// to standard error.
ChildEnd run_in_child(const std::function<std::string(CallMonitor&)>& work,
                      const CallMonitor::Plan& plan, const ChildLimits& limits, bool echo);

}  // namespace respawn
