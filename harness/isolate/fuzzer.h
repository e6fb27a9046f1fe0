// libFuzzer, in watched children that share a corpus. It needs restart_with_libfuzzer().
#pragma once
#include <chrono>

#include "harness/isolate/sandbox.h"
#include "harness/isolate/tools.h"

namespace respawn {

/// The folder that keeps a fuzzer's inputs from run to run. libFuzzer only reads it, since it
/// deletes inputs and ignores a write that fails. Its new inputs are copied here from a temporary
/// folder. A failed write does not end the fuzzing, so that no finding is lost with it.
class Corpus {
 public:
  /// An empty `folder` keeps nothing.
  explicit Corpus(const std::string& folder);

  /// As libFuzzer takes them: it writes to the first.
  Arguments folders() const;

  /// Whole or not at all. A file of that name stays as it is.
  void add(const std::string& name, std::string_view input);

  /// An input to start from, which is not kept.
  void add_for_this_run(std::string_view input);

  /// Of those that libFuzzer has written. While it runs, the newest may be half written.
  void copy_inputs_older_than(std::chrono::seconds age);

  /// Why some inputs were not kept; empty if all were.
  const std::string& failure() const { return failure_; }

 private:
  std::string folder_;
  ScratchFolder scratch_;
  std::string failure_;
  std::size_t added_for_this_run_ = 0;
};

inline constexpr std::size_t kMaxInputBytes = 1U << 15U;

/// Sums that outlive a child's crash. The target decides what they count.
using Counters = std::array<std::uint64_t, 64>;

class FuzzTarget {
 public:
  virtual ~FuzzTarget() = default;

  /// Returns a report on a finding, and otherwise nothing.
  virtual std::string test(std::string_view input, Counters& counters) = 0;
  /// `other` is empty but for a crossover. An empty result declines.
  virtual std::string mutate(std::string_view input, std::string_view other, std::size_t most) = 0;
};

struct FuzzPlan {
  unsigned seconds;
  unsigned jobs;
  std::uint64_t seed;
};

/// An input at which a child ended. With neither a report nor a fault, time ran out within it.
struct LastInput {
  std::string input;
  std::string report;
  std::optional<SubjectFault> fault;
};

struct FuzzResult {
  std::uint64_t executions = 0;
  Counters counters{};
  std::vector<LastInput> last_inputs;
};

using MakeTarget = std::function<std::unique_ptr<FuzzTarget>(CallMonitor&, std::uint64_t seed)>;

/// Until a child has a finding or a fault, or the time is up. `make` loads the code to be fuzzed.
FuzzResult fuzz_in_children(Sandbox& sandbox, const FuzzPlan& plan, Corpus& corpus,
                            const MakeTarget& make,
                            const std::function<void(std::uint64_t executions)>& on_progress);

}  // namespace respawn
