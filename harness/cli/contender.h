#pragma once
#include <memory>

#include "harness/candidate/sandbox.h"
#include "harness/cli/commands.h"

namespace respawn::cli {

/// What a command judges: a rule set, or the user's candidate in its sandbox.
class Contender {
 public:
  /// A rule set, or one defect by name. Throws InputError for another name.
  Contender(const std::string& rules, const Options& options);
  /// The candidate, compiled. Throws InputError if it does not compile.
  explicit Contender(const Options& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Nothing for a candidate.
  [[nodiscard]] const std::optional<harness::Rules>& rules() const { return rules_; }
  [[nodiscard]] harness::Invariants judged() const;

  /// "core with AVX3", "the model" or "ASan and UBSan".
  [[nodiscard]] std::string runs_on() const;

  /// A candidate's job runs in another process, and may run twice.
  std::string run(const harness::Sandbox::Job& job, const fuel::VehicleParams& params = {}) const;
  [[nodiscard]] harness::Evaluate evaluator() const;

  /// The options that choose this contender again, quoted for a shell.
  [[nodiscard]] std::string command_line() const;

 private:
  const Options& options_;
  std::string name_;
  std::optional<harness::Rules> rules_;
  std::shared_ptr<harness::Sandbox> sandbox_;
};

/// The name of the instruction set that core uses. Throws for an unknown --simd.
std::string instruction_set(const Options& options);

harness::Angles angles_of(const Options& options);
harness::Rounding rounding_of(const Options& options);

/// The five required invariants, and those of --require.
harness::Invariants required_invariants(const Options& options);

/// Their names, in order.
std::vector<std::string_view> names_of(harness::Invariants invariants);

}  // namespace respawn::cli
