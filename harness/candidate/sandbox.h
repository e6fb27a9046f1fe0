#pragma once
#include <functional>

#include "harness/candidate/candidate_subject.h"
#include "harness/candidate/child.h"
#include "harness/candidate/compiler.h"
#include "harness/check/verifier.h"

namespace respawn::harness {

/// Runs jobs on a candidate, each in a new process, so that none sees another's static state.
///
/// When the candidate crashes, hangs, leaks or exits, the job runs again in a process where that
/// very call throws SubjectFault instead. So a job needs no code for crashes, but must be
/// repeatable.
class Sandbox {
 public:
  using Job = std::function<std::string(Subject&)>;

  Sandbox(std::string source, const std::vector<std::string>& flags)
      : compiled_(std::move(source), flags) {}

  /// Returns what the job returns, and throws the InputError that it throws.
  std::string run(const Job& job, const VehicleParams& params = {}, Angles angles = Angles::kDot);

  Evaluate evaluator();

 private:
  CompiledCandidate compiled_;
  ChildLimits limits_;
  bool can_check_leaks_ = true;
  bool last_run_hung_ = false;
};

}  // namespace respawn::harness
