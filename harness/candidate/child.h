#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace respawn::harness {

/// How far a child has got, in memory that outlives it.
struct Heartbeat {
  std::atomic<std::uint64_t> calls{0};
  std::atomic<const char*> function{""};
  std::atomic<bool> inside{false};
  std::atomic<bool> finished{false};
};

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

/// Does `work` in a forked process that reads nothing and whose output goes nowhere.
ChildEnd run_in_child(const std::function<std::string(Heartbeat&)>& work,
                      const ChildLimits& limits);

}  // namespace respawn::harness
