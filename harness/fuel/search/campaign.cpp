#include "harness/fuel/search/searches.h"

#include "harness/engine/search.h"
#include "harness/fuel/search/guided.h"
#include "harness/isolate/compiler.h"

namespace respawn::fuel {
namespace {

constexpr unsigned kSecondsAfterAFinding = 2;  // for other invariants
constexpr std::size_t kOddsOfOtherRounding = 4;

std::unique_ptr<Subject> load_rule_set(const FuelSystem& system, const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw InputError("the traced rule sets cannot be loaded", dlerror());
  const std::span<std::uint8_t> counters = block_counters();
  from_runtime<void(std::uint8_t*, std::uint8_t*)>("__sanitizer_cov_8bit_counters_init")(
      counters.data(), counters.data() + counters.size());
  using Make = Subject*(const Rules&, std::string_view);
  auto* make = reinterpret_cast<Make*>(dlsym(handle, "respawnlab_traced_subject"));
  return std::unique_ptr<Subject>(make(system.rules, system.simd));
}

class ScenarioTarget final : public FuzzTarget {
 public:
  ScenarioTarget(std::unique_ptr<Subject> subject, InvariantSet judged,
                 std::span<const FuelSystem> systems, std::span<const double> constants,
                 std::uint64_t seed)
      : subject_(std::move(subject)),
        options_{{judged, true}},
        systems_(systems),
        guide_(subject_->rules(), constants, seed),
        random_(seed + 3) {
    subject_->open();  // libFuzzer must find the code loaded
    if (subject_->monitor() != nullptr) return;
    options_.on_frame = [](const FrameResult& frame) {
      CallMonitor::game_seconds = frame.input.time + frame.input.dt;
    };
  }

  std::string test(std::string_view input, Counters& checks) override {
    const Scenario& scenario = decoded(input);
    Outcome outcome;
    for (const FuelSystem& system : systems_for_an_input()) {
      CallMonitor::game_seconds = 0;
      options_.rounding = system.build.rounding;
      outcome = run(*subject_, scenario, options_);
      for (std::size_t row = 0; row < kInvariantTable.size(); ++row)
        checks[row] += outcome.rows[row].checks;
      if (outcome.broken().any()) return packed([&] { return outcome; });
    }
    guide_.observe(scenario, outcome);
    return "";
  }

  std::string mutate(std::string_view input, std::string_view other, std::size_t most) override {
    has_read_corpus_ = true;
    const std::string text = to_text(next_scenario(input, other));
    return text.size() <= most ? text : "";
  }

 private:
  /// A saved finding does not say which rounding it needs.
  std::span<const FuelSystem> systems_for_an_input() {
    if (!has_read_corpus_) return systems_;
    return random_.one_in(kOddsOfOtherRounding) ? systems_.last(1) : systems_.first(1);
  }

  Scenario next_scenario(std::string_view input, std::string_view other) {
    if (std::optional<Scenario> steered = guide_.next()) return std::move(*steered);
    if (other.empty() || random_.below(kCrossoverOdds) != 0)
      return guide_.mutator.mutate(decoded(input));
    const Scenario donor = decode(other, kReleasedMix, subject_->rules());
    return guide_.mutator.mutate(decoded(input), &donor);
  }

  /// libFuzzer mostly mutates what it has just run.
  const Scenario& decoded(std::string_view input) {
    if (input != latest_input_)
      latest_ = decode(latest_input_.emplace(input), kReleasedMix, subject_->rules());
    return latest_;
  }

  std::unique_ptr<Subject> subject_;
  RunOptions options_;
  std::span<const FuelSystem> systems_;
  bool has_read_corpus_ = false;
  Guide guide_;
  Random random_;
  std::optional<std::string> latest_input_;
  Scenario latest_;
};

/// What the input shows in a process of its own, or else what it showed among other inputs.
std::pair<const FuelSystem&, Outcome> outcome_of(const LastInput& last, const Scenario& scenario,
                                                 std::span<const FuelSystem> systems,
                                                 InvariantSet judged) {
  Outcome alone;
  for (const FuelSystem& system : systems) {
    alone = system.judge({&scenario, 1}, {judged, true}).front();
    if (alone.broken().any()) return {system, alone};
  }
  if (!last.report.empty()) return {systems[0], unpacked<Outcome>(last.report)};
  if (last.fault) alone.rows[kInBounds].add(finding_of(*last.fault));
  return {systems[0], alone};
}

}  // namespace

Campaign fuzz(std::span<const FuelSystem> systems, InvariantSet judged, const FuzzPlan& plan,
              Corpus& corpus, const std::function<void(double, std::uint64_t)>& on_progress) {
  using Clock = std::chrono::steady_clock;
  const FuelSystem& system = systems[0];
  const std::shared_ptr<const Executable> library =
      system.is_candidate()
          ? system.compiler->library(Compilation::kFuzzed)
          : std::make_shared<Executable>(part_of_the_command("librespawnlab-traced.so"));
  Sandbox sandbox(system.name, library, sizeof(respawnlab_vec3));
  const std::vector<double> constants = system.is_candidate()
                                            ? system.compiler->constants(Compilation::kFuzzed)
                                            : std::vector<double>();
  const auto make = [&](CallMonitor& monitor, std::uint64_t seed) {
    return std::make_unique<ScenarioTarget>(
        system.is_candidate() ? make_candidate(system.rules, library->path(), system.name, &monitor)
                              : load_rule_set(system, library->path()),
        judged, systems, constants, seed);
  };

  Campaign campaign{{std::vector<Verdict>(kInvariantTable.size())}};
  const auto record = [&](const FuelSystem& at_fault, const Scenario& scenario,
                          const Outcome& outcome) {
    for (const std::size_t row : rows_in(outcome.broken() & judged)) {
      Finding& finding = *campaign.rows[row].add(shrink(at_fault, scenario, outcome, row));
      blame_plainest_build(systems, row, finding);
      corpus.add(file_name_of(kInvariantTable[row], finding, ".scenario"), finding.counterexample);
      judged.reset(row);
    }
  };
  for (FuzzPlan round = plan; round.seconds > 0; ++round.seed) {
    const auto seconds = [before = campaign.seconds, start = Clock::now()] {
      return before + std::chrono::duration<double>(Clock::now() - start).count();
    };
    const FuzzResult result = fuzz_in_children(
        sandbox, round, corpus, make,
        [&](std::uint64_t executions) { on_progress(seconds(), campaign.cases + executions); });
    campaign.seconds = seconds();
    campaign.cases += result.executions;
    for (const std::size_t row : rows_in(judged)) campaign.rows[row].checks += result.counters[row];
    for (const LastInput& last : result.last_inputs) {
      if (interrupted() || !judged[kInBounds]) break;
      const Scenario scenario = decode(last.input, kReleasedMix, system.rules);
      const auto [at_fault, outcome] = outcome_of(last, scenario, systems, judged);
      record(at_fault, scenario, outcome);
    }
    // Once a subject crashes, it would do so again and again.
    if (interrupted() || !judged[kInBounds] || campaign.broken().none()) break;
    const double left = std::max(0.0, plan.seconds - campaign.seconds);
    const bool found_more =
        std::ranges::any_of(result.last_inputs, [](auto& s) { return !s.report.empty(); });
    round.seconds = found_more ? std::min(kSecondsAfterAFinding, static_cast<unsigned>(left)) : 0;
  }
  // A crash may have come before its cause was found, which its proof then shows.
  if (const auto& crash = campaign.rows[kInBounds].finding; crash && !interrupted()) {
    const Scenario proof = parse_scenario(crash->counterexample);
    record(system, proof, system.judge({&proof, 1}, {judged}).front());
  }
  const bool ended_early = campaign.broken().any() && campaign.seconds < plan.seconds;
  campaign.complete = !interrupted() && !ended_early;
  return campaign;
}

}  // namespace respawn::fuel
