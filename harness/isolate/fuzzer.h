// libFuzzer, in watched children that share a corpus. It needs restart_with_libfuzzer().
#pragma once
#include "harness/isolate/corpus.h"
#include "harness/isolate/sandbox.h"

namespace respawn {

inline constexpr std::size_t kMaxInputBytes = 1U << 14U;

/// Sums that outlive a child's crash. What they count is the target's affair.
using Tallies = std::array<std::uint64_t, 64>;

class FuzzTarget {
 public:
  virtual ~FuzzTarget() = default;

  /// Returns a report on a finding, and otherwise nothing.
  virtual std::string test(std::string_view input, Tallies& tallies) = 0;
  /// `other` is empty but for a crossover. An empty result declines.
  virtual std::string mutate(std::string_view input, std::string_view other, std::size_t most) = 0;
};

struct FuzzPlan {
  unsigned seconds;
  unsigned jobs;
  std::uint64_t seed;
};

/// An input at which a child ended. With neither a report nor a fault, time ran out within it.
struct Suspect {
  std::string input;
  std::string report;
  std::optional<SubjectFault> fault;
};

struct Fuzzed {
  std::uint64_t executions = 0;
  Tallies tallies{};
  std::vector<Suspect> suspects;
};

using MakeTarget = std::function<std::unique_ptr<FuzzTarget>(CallMonitor&, std::uint64_t seed)>;

/// Until a child has a finding or a fault, or the time is up. `make` loads the code to be fuzzed.
Fuzzed fuzz_in_children(Sandbox& sandbox, const FuzzPlan& plan, Corpus& corpus,
                        const MakeTarget& make,
                        const std::function<void(std::uint64_t executions)>& on_progress);

}  // namespace respawn
