#pragma once
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "harness/io/input_error.h"
#include "harness/io/text.h"
#include "harness/isolate/child.h"
#include "harness/isolate/compiler.h"

namespace respawn {

/// Runs jobs on a user's code, each in a new process, so that none sees another's static state.
///
/// When the code crashes, hangs, leaks or exits, the job runs again in a process where that very
/// call throws SubjectFault instead. So a job needs no code for crashes, but must be repeatable.
class Sandbox : public SharedLibrary {
 public:
  using SharedLibrary::SharedLibrary;

  /// Returns what `job(watch)` returns, which cereal must be able to carry, and throws the
  /// InputError that it throws.
  template <class Job>
  auto run(const Job& job) {
    std::invoke_result_t<Job, Watch&> result;
    std::optional<std::string> refusal;
    std::istringstream reply(run_until_it_returns([&](Watch& watch) {
      try {
        result = job(watch);
      } catch (const InputError& error) {
        refusal = error.what();
      }
      std::ostringstream bytes;
      cereal::BinaryOutputArchive{bytes}(result, refusal);
      return bytes.str();
    }));
    cereal::BinaryInputArchive{reply}(result, refusal);
    if (refusal) throw InputError(*refusal);
    return result;
  }

  bool last_run_hung() const { return last_run_hung_; }

 private:
  std::string run_until_it_returns(const std::function<std::string(Watch&)>& work) {
    constexpr int kMostReruns = 40;
    Watch::Plan plan{.check_leaks = can_check_leaks_};
    last_run_hung_ = false;
    for (int rerun = 0; rerun < kMostReruns; ++rerun) {
      const ChildEnd end = run_in_child(work, plan, limits_);
      if (end.result) return *end.result;
      if (end.standard_error.find("LeakSanitizer has encountered a fatal error") !=
          std::string::npos) {
        fmt::print(stderr, "respawnlab: leaks are not checked: LeakSanitizer cannot run here\n");
        plan.check_leaks = can_check_leaks_ = false;
        continue;
      }
      // Memory that was corrupted earlier may fail anywhere, so a rerun that fails too goes back.
      plan.failing_call = end.last_call + 1 < plan.failing_call ? end.last_call : end.last_call / 2;
      plan.fault = fmt::format("in {}(), {}", end.function,
                               summarise_crash(end.standard_error, source()).value_or(end.failure));
      if (end.hung) {
        last_run_hung_ = true;
        // The verdict is settled, and what follows only shrinks its proof.
        limits_.cpu_seconds_a_call = limits_.wall_seconds_a_call = 0.2;
      }
    }
    throw InputError(source(), "cannot be judged: " + plan.fault);
  }

  ChildLimits limits_;
  bool can_check_leaks_ = true;
  bool last_run_hung_ = false;
};

}  // namespace respawn
