#include <thread>

#include "harness/cli/subject_options.h"
#include "harness/fuel/search/mutator.h"
#include "harness/fuel/search/searches.h"
#include "harness/io/progress.h"
#include "harness/report/verdicts.h"

namespace respawn::cli {
namespace {

void make_corpus_folder(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) throw InputError(path, "cannot be the corpus's folder: " + failure.message());
  check_writable(path + "/input");
}

constexpr std::size_t kMaxScenarioBytes = kMaxInputBytes / 2;  // UTF-16 may grow as UTF-8

/// The fuzzer would take a broken scenario as mere bytes, and cut a large one short.
void require_usable_scenario(const std::string& path, unsigned seconds) {
  constexpr double kFramesASecond = 1e5;
  if (std::filesystem::file_size(path) > kMaxScenarioBytes)
    throw InputError(path, fmt::format("is over {} KiB, the most for the corpus; replay runs it",
                                       kMaxScenarioBytes / 1024));
  LineReader lines = LineReader::open(path);
  const fuel::Scenario scenario = fuel::read_scenario(lines);
  const double needed = std::floor(work_of(scenario.steps, scenario.rate) / kFramesASecond);
  if (needed > seconds)
    throw InputError(path, fmt::format("is so long that it needs --seconds {} or more", needed));
}

/// People write scenarios with no version line, or with a comment above it. This gives a copy that
/// starts with that line, as the fuzzer needs, or nothing if the file needs none or is no scenario.
std::optional<std::string> with_version_line(const std::string& path) {
  if (std::filesystem::file_size(path) > kMaxScenarioBytes) return std::nullopt;
  const std::string bytes = contents_of(path);
  if (bytes.starts_with(fuel::kVersionLine)) return std::nullopt;
  try {
    const std::string text =
        fmt::format("{}\n{}", fuel::kVersionLine, LineReader::from_text(bytes, path).rest(1));
    return fuel::scenario_written_in(text) ? std::optional(text) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // it is not even text
  }
}

void add_users_scenarios(Corpus& corpus, const std::string& folder, unsigned seconds) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    const std::string path = file.path();
    if (lower_case(path).ends_with(".scenario")) require_usable_scenario(path, seconds);
    if (const auto copy = with_version_line(path)) corpus.add_for_this_run(*copy);
  }
}

/// The fuzz targets have it too.
constexpr const char* kInvariantsVariable = "RESPAWNLAB_INVARIANTS";

/// A crash is always a finding.
std::optional<InvariantSet> chosen_by_environment() {
  const std::string list = environment(kInvariantsVariable);
  if (list.empty()) return std::nullopt;
  return parse_invariants(list, fuel::invariants(), kInvariantsVariable).set(fuel::kInBounds);
}

struct Fuzz {
  SubjectOptions subject;
  std::string rules = "fixed";
  FuzzPlan plan{30, std::max(1U, std::thread::hardware_concurrency()), 1};
  std::string corpus_folder;
  bool json = false;
  std::string junit;

  int run(char** argv) const {
    std::optional<InvariantSet> chosen = chosen_by_environment();
    this_run.command.insert(0, shell_assignment(kInvariantsVariable));
    if (chosen) *chosen |= subject.also_required();
    const InvariantSet required = subject.required();
    subject.built_in(rules);  // a mistake in the options is refused before any work
    if (!corpus_folder.empty()) make_corpus_folder(corpus_folder);
    restart_with_libfuzzer(argv);  // all above runs twice
    Corpus corpus(corpus_folder);
    if (!corpus_folder.empty()) add_users_scenarios(corpus, corpus_folder, plan.seconds);
    const fuel::FuelSystem system = subject.prepare_subject(rules, argv);
    subject.warn_of_ignored(system);
    const InvariantSet unpredicted = system.judged() & ~fuel::predicted_breaks(system.rules);
    Report report{fuel::invariants(),
                  chosen.value_or(system.is_candidate() ? required : required | unpredicted)};
    report.only_last_decides = true;
    report.command = "fuzz";

    const fuel::Campaign found = run_campaign(system, report.judged, corpus);
    SubjectReport& added = report.add(system.name, found, {}, argv);
    added.required &= required | rows_where(found.rows, &has_checks);
    subject.add_repeat_commands(added, system);
    added.rerun.insert(0, shell_assignment(kInvariantsVariable));
    if (!interrupted() && found.broken().none())
      added.unfinished = fmt::format("is too slow to be fuzzed in {} s", plan.seconds);
    added.summary = fmt::format(
        "{}: {} in {:.1f} s, {} a second, by {}", printable(system.name),
        count_of(found.cases, "execution", "executions"), found.seconds,
        with_commas(static_cast<std::uint64_t>(static_cast<double>(found.cases) / found.seconds)),
        count_of(plan.jobs, "job", "jobs"));
    if (found.broken().any() && !found.complete)
      added.summary += "\nIt stopped early at a finding, so the other invariants are undecided.";
    subject.add_plain_drive(report, {&system, 1});
    report.write_long_proofs(".scenario");
    const Json document{{"subject", system.name},
                        {"jobs", plan.jobs},
                        {"executions", found.cases},
                        {"seconds", found.seconds},
                        {"passed", report.passed()},
                        {"set", subject.overrides().json()},
                        {"findings", report.findings_json()}};
    if (!json) fmt::print("{}", report.text());
    if (!corpus.failure().empty()) warn("new inputs were not kept: " + corpus.failure());
    if (json) print_report(document);
    if (!junit.empty()) report.write_junit(junit);
    if (!report.passed()) return kExitBroken;
    return corpus.failure().empty() ? kExitFine : kExitBadInput;
  }

  static bool has_checks(const Verdict& verdict) { return verdict.checks > 0; }

  fuel::Campaign run_campaign(const fuel::FuelSystem& system, InvariantSet judged,
                              Corpus& corpus) const {
    std::vector systems{system};
    if (subject.in_both_roundings())
      systems.push_back(system.built_as({system.build.compilation, fuel::Rounding::kDown}));
    catch_interrupts();
    Progress progress("fuzz");
    return fuzz(systems, judged, plan, corpus, [&](double seconds, std::uint64_t executions) {
      progress.show_or_log(seconds / plan.seconds, count_of(executions, "execution", "executions"));
    });
  }
};

}  // namespace

Command fuzz_command(CLI::App& app) {
  app.description("Keep searching for a fault in your fix or in core, with libFuzzer");
  app.footer(
      "Examples:\n  respawnlab fuzz --candidate fix.c --seconds 60 --corpus corpus --junit "
      "fuzz.xml\n"
      "  respawnlab fuzz --rules original");
  const auto fuzz = std::make_shared<Fuzz>();
  fuzz->subject.declare(app);
  SubjectOptions::declare_rules(app, fuzz->rules);
  add_number(app, "--seconds", fuzz->plan.seconds, 1, 1e7, "How long to fuzz if nothing is found");
  add_number(app, "--jobs", fuzz->plan.jobs, 1, 1000, "Processes to fuzz in");
  app.add_option("--corpus", fuzz->corpus_folder,
                 "Keep the inputs and findings here, from run to run")
      ->type_name("FOLDER");
  add_rounding(app, fuzz->subject.rounding);
  add_number(app, "--seed", fuzz->plan.seed, 0, 1e15,
             "For the random choices; with --jobs 1, a seed repeats its inputs");
  add_json(app, fuzz->json);
  add_junit(app, fuzz->junit);
  return std::bind_front(&Fuzz::run, fuzz);
}

}  // namespace respawn::cli
