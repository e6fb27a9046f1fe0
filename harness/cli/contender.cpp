#include "harness/cli/contender.h"

#include <fmt/format.h>

#include "harness/check/subjects.h"
#include "harness/io/input_error.h"
#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn::cli {

using namespace harness;

namespace {

std::vector<std::string> compiler_flags(const Options& options) {
  std::vector<std::string> flags;
  if (rounding_of(options) == Rounding::kDown) flags.emplace_back("-frounding-math");
  for (const std::string& given : options.compiler_flags) {
    for (const std::string_view flag : split(given, ' ')) {
      if (!flag.empty()) flags.emplace_back(flag);
    }
  }
  return flags;
}

}  // namespace

Contender::Contender(const std::string& rules, const Options& options)
    : options_(options), name_(rules), rules_(rules_named(rules)) {
  if (!rules_) {
    std::vector<std::string_view> known(kRuleSets.begin(), kRuleSets.end());
    known.insert(known.end(), kDefects.names.begin(), kDefects.names.end());
    throw InputError(
        "--rules", fmt::format("unknown rules {}; {}", in_quotes(rules), suggestion(rules, known)));
  }
  rules_->angles = angles_of(options);
}

Contender::Contender(const Options& options)
    : options_(options),
      name_(options.candidate),
      sandbox_(std::make_shared<Sandbox>(options.candidate, compiler_flags(options))) {}

Invariants Contender::judged() const {
  Invariants judged = kAllInvariants;
  if (!rules_) judged.remove(Invariant::kOneDeath);
  return judged;
}

std::string Contender::runs_on() const {
  if (!rules_) return "ASan and UBSan";
  return core_has(*rules_) ? "core with " + instruction_set(options_) : "the model";
}

std::string Contender::run(const Sandbox::Job& job, const VehicleParams& params) const {
  if (!rules_) return sandbox_->run(job, params, angles_of(options_));
  return job(*make_subject(*rules_, params, options_.simd));
}

Evaluate Contender::evaluator() const {
  return rules_ ? evaluate_rules(*rules_, options_.simd) : sandbox_->evaluator();
}

std::string Contender::command_line() const {
  std::string words = rules_ ? "--rules " + name_ : "--candidate " + shell_word(name_);
  for (const std::string& flags : options_.compiler_flags)
    words += " " + shell_word("--cflags=" + flags);
  if (rounding_of(options_) == Rounding::kDown) words += " --rounding down";
  return words;
}

std::string instruction_set(const Options& options) {
  return std::string(fuel::Fleet(0, {}, options.simd).instruction_set());
}

Angles angles_of(const Options& options) {
  return options.angles == "sed" ? Angles::kSed : Angles::kDot;
}

Rounding rounding_of(const Options& options) {
  return kRoundings.find(options.rounding).value_or(Rounding::kNearest);
}

Invariants required_invariants(const Options& options) {
  Invariants required = kRequiredInvariants;
  for (const std::string& list : options.require) required.add(parse_invariants(list, "--require"));
  if (!options.candidate.empty() && required.has(Invariant::kOneDeath)) {
    throw InputError("--require",
                     "one-death is about the death rules, which a candidate does not have");
  }
  return required;
}

std::vector<std::string_view> names_of(Invariants invariants) {
  std::vector<std::string_view> names;
  for (const Invariant invariant : kInvariants.values()) {
    if (invariants.has(invariant)) names.push_back(kInvariants[invariant]);
  }
  return names;
}

}  // namespace respawn::cli
