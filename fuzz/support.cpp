#include "fuzz/support.h"

#include <fmt/format.h>

#include <cstdlib>

#include "harness/candidate/candidate_subject.h"
#include "harness/check/subjects.h"
#include "harness/check/verifier.h"
#include "harness/scenario/scenario_text.h"

namespace respawn::fuzz {

using namespace harness;

namespace {

// Shrinking an overflow takes longer than finding it, and `verify` prints the shrunk one.
constexpr std::uint64_t kMostFramesToShrink = 3000;

const Scenario* running = nullptr;  // for a sanitizer's last words

void print_running() {
  if (running == nullptr) return;
  fmt::print(stderr, "\n# FINDING: in-bounds\n{}# END\n", to_text(*running));
  running = nullptr;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct Setup final : CallGuard {
  std::optional<Rules> rules;
  const respawnlab_candidate* candidate = nullptr;
  std::optional<Invariants> invariants;
  bool show = !variable("RESPAWNLAB_SHOW").empty();

  Setup() try {
    const std::string name = variable("RESPAWNLAB_SUBJECT");
    rules = rules_named(name.empty() || name == "core" ? "fixed" : name);
    if (!rules && !name.ends_with(".so")) {
      throw InputError("RESPAWNLAB_SUBJECT",
                       name + " is not core, a rule set, a defect or a .so file");
    }
    if (!rules) candidate = &load_candidate(name, name);
    if (const std::string list = variable("RESPAWNLAB_INVARIANTS"); !list.empty()) {
      invariants = parse_invariants(list, "RESPAWNLAB_INVARIANTS");
    }
  } catch (const InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    std::_Exit(2);
  }

  const respawnlab_candidate& enter(const char* /*function*/) override { return *candidate; }
};

Setup& setup() {
  static Setup once;
  return once;
}

Outcome run_subject(const Scenario& scenario, const RunOptions& options) {
  if (const std::optional<Rules>& rules = setup().rules)
    return run(*make_subject(*rules), scenario, options);
  CandidateSubject subject(setup(), {});
  const Outcome outcome = run(subject, scenario, options);
  subject.close();  // a run that broke in-bounds leaves its list open
  return outcome;
}

}  // namespace

void fail(const std::string& finding) {
  running = nullptr;
  fmt::print(stderr, "\n# FINDING: {}\n# END\n", finding);
  std::abort();
}

void show(const std::function<std::string()>& text) {
  if (setup().show) fmt::print(stderr, "{}\n", text());
}

bool subject_is_core() { return setup().rules == Rules{}; }

void judge(const Scenario& scenario, Invariants invariants) {
  if (!setup().rules) invariants = invariants.shared_with(kRequiredInvariants);
  const Invariants judged = setup().invariants.value_or(invariants);
  show([&] { return to_text(scenario); });
  running = &scenario;
  const Outcome outcome = run_subject(scenario, {.judged = judged, .stop_at_first_break = true});
  running = nullptr;
  for (const Invariant invariant : kInvariants.values()) {
    const std::optional<Violation>& violation = outcome.violations[invariant];
    if (!violation || !judged.has(invariant)) continue;
    Counterexample found{to_text(scenario), *violation};
    if (const std::optional<Rules>& rules = setup().rules;
        rules && outcome.frames <= kMostFramesToShrink) {
      found = minimise(evaluate_rules(*rules), scenario, outcome, invariant, Rounding::kNearest);
    }
    fail(fmt::format("{} at t = {} s\n# expected: {}\n# happened: {}\n{}", kInvariants[invariant],
                     found.violation.time, found.violation.expected, found.violation.happened,
                     found.text));
  }
}

void read_or_refuse(Bytes bytes, const std::function<void(LineReader&)>& read) {
  try {
    LineReader lines = LineReader::from_text(std::string(bytes.begin(), bytes.end()), "input");
    read(lines);
  } catch (const InputError& error) {
    require(std::string_view(error.what()).size() > std::string_view("input: ").size(),
            "a refusal with no cause");
  }
}

}  // namespace respawn::fuzz

// A candidate's library must be loaded before the engine lists its coverage counters.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  respawn::fuzz::subject_is_core();
  return 0;
}

// The sanitizers call these before they report. Their death callback belongs to the engine.
extern "C" void __asan_on_error() { respawn::fuzz::print_running(); }
extern "C" void __ubsan_on_report() { respawn::fuzz::print_running(); }
