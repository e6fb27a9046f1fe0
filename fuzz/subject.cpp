#include "fuzz/subject.h"

#include "harness/engine/search.h"
#include "harness/fuel/search/system.h"

namespace respawn::fuzz {

using namespace fuel;

namespace {

// Shrinking an overflow takes longer than finding it, and `verify` prints the shrunk one.
constexpr std::uint64_t kMaxFramesToShrink = 3000;

const Scenario* running = nullptr;  // for a sanitizer's last words

void print_running() {
  if (running == nullptr) return;
  fmt::print(stderr, "\n# FINDING: in-bounds\n{}# END\n", to_text(*running));
  running = nullptr;
}

struct Setup {
  FuelSystem system;
  std::optional<InvariantSet> judged;

  Setup() try {
    const std::string name = environment("RESPAWNLAB_SUBJECT");
    if (!name.empty() && name != "core") system.rules = rules_named(name);
    const std::string list = environment("RESPAWNLAB_INVARIANTS");
    if (!list.empty()) judged = parse_invariants(list, invariants(), "RESPAWNLAB_INVARIANTS");
  } catch (const InputError& error) {
    fmt::print(stderr, "cannot start: {}\n", error.what());
    std::_Exit(2);
  }
};

const Setup& setup() {
  static const Setup once;
  return once;
}

}  // namespace

bool subject_is_core() { return core_has(setup().system.rules); }

Outcome judge(const Scenario& scenario, std::string_view names) {
  const FuelSystem& system = setup().system;
  InvariantSet judged =
      names.empty() ? system.judged() : parse_invariants(names, invariants(), "a fuzz target");
  judged = setup().judged.value_or(judged);
  show([&] { return to_text(scenario); });
  running = &scenario;
  Outcome outcome = system.judge({&scenario, 1}, {judged, true}).front();
  running = nullptr;
  for (const std::size_t row : rows_in(outcome.broken() & judged)) {
    Finding finding = outcome.finding(row);
    finding.counterexample = to_text(scenario);
    const bool shrinks = outcome.frames <= kMaxFramesToShrink;
    fail(kInvariantTable[row], shrinks ? shrink(system, scenario, outcome, row) : finding);
  }
  return outcome;
}

}  // namespace respawn::fuzz

// The sanitizers call these before they report. Their death callback belongs to the engine.
extern "C" void __asan_on_error() { respawn::fuzz::print_running(); }
extern "C" void __ubsan_on_report() { respawn::fuzz::print_running(); }
