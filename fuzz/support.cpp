#include "fuzz/support.h"

#include <cstdlib>

#include "harness/engine/shrink.h"
#include "harness/fuel/system.h"

namespace respawn::fuzz {

using namespace fuel;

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

struct Setup {
  FuelSystem system;
  std::optional<InvariantSet> judged;
  bool show = !variable("RESPAWNLAB_SHOW").empty();

  Setup() try {
    if (const std::string name = variable("RESPAWNLAB_SUBJECT"); name.ends_with(".so")) {
      system.name = system.library = name;
      load_candidate(name, name);
    } else if (!name.empty() && name != "core") {
      system.rules = rules_named(name);
    }
    if (const std::string list = variable("RESPAWNLAB_INVARIANTS"); !list.empty()) {
      judged = parse_invariants(list, invariants(), "RESPAWNLAB_INVARIANTS");
    }
  } catch (const InputError& error) {
    fmt::print(stderr, "cannot start: {}\n", error.what());
    std::_Exit(2);
  }
};

Setup& setup() {
  static Setup once;
  return once;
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

void fail(std::string_view invariant, const Finding& finding) {
  fail(fmt::format("{}{}\n# expected: {}\n# happened: {}\n{}", invariant,
                   finding.time ? fmt::format(" at t = {} s", *finding.time) : "", finding.expected,
                   finding.happened, finding.counterexample));
}

bool subject_is_core() { return !setup().system.is_candidate() && core_has(setup().system.rules); }

Outcome judge(const Scenario& scenario, std::string_view names) {
  const FuelSystem& system = setup().system;
  InvariantSet judged =
      names.empty() ? system.judged() : parse_invariants(names, invariants(), "a fuzz target");
  if (system.is_candidate()) judged &= required_invariants();
  judged = setup().judged.value_or(judged);
  show([&] { return to_text(scenario); });
  running = &scenario;
  Outcome outcome = system.judge({&scenario, 1}, {judged, true}).front();
  running = nullptr;
  for (const std::size_t row : rows_in(outcome.broken() & judged)) {
    Finding finding = outcome.finding(row);
    finding.counterexample = to_text(scenario);
    // A candidate that crashed on a simpler scenario would take the finding with it.
    const bool shrinks = !system.is_candidate() && outcome.frames <= kMostFramesToShrink;
    fail(kTable[row].name, shrinks ? shrink(system, scenario, outcome, row) : finding);
  }
  return outcome;
}

void read_or_refuse(Bytes bytes, const std::function<void(LineReader&)>& read) {
  try {
    LineReader lines = LineReader::from_text(as_text(bytes), "input");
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

// These drop no check, since an input is small and starts afresh. To see where a
// block was allocated, run the finding again with ASAN_OPTIONS=malloc_context_size=30.
extern "C" const char* __asan_default_options() {
  return "malloc_context_size=2:quarantine_size_mb=16:max_uar_stack_size_log=16";
}
