// The timing and its tables are done by the two programs of bench/.
#include <csignal>

#include "harness/cli/subject_options.h"
#include "harness/io/line_reader.h"
#include "harness/io/text.h"
#include "harness/report/report_file.h"

namespace respawn::cli {
namespace {

/// The larger fleets take gigabytes and minutes.
constexpr std::string_view kDefaultFilter =
    "^(physics|frame|search|death|save)/(core|scalar|native|stream)(-spread)?/"
    "(1|16|256|1024|roads)$";

struct Bench {
  SubjectOptions subject;
  std::string filter;
  unsigned repetitions = 9;
  unsigned deadline = 120;
  std::string out;
  bool json = false;

  int run(char** /*argv*/) const {
    const ScratchFolder scratch;
    const Json report = measure(scratch);
    const std::string printer = part_of_the_command("respawnlab-bench-report");
    const ToolResult shown =
        run_tool(shell_word(printer), {json ? "json" : "tables", scratch / "out.json"});
    if (!shown.succeeded) throw InputError(first_lines(shown.output));
    if (json) {
      print_report(parse_report(shown.output));
    } else {
      fmt::print("{}\n", shown.output);
    }
    if (!out.empty()) write_report(out, dump(with_origin(report), 2) + "\n");
    return kExitFine;
  }

  /// Google Benchmark's own report, which is also left in `scratch` as out.json.
  Json measure(const ScratchFolder& scratch) const {
    const bool of_candidate = !subject.candidate.empty();
    std::vector<std::shared_ptr<const Executable>> libraries;
    if (of_candidate) {
      const fuel::Overrides overrides = subject.overrides();
      const fuel::Rules rules = overrides.applied_to({});
      const CheckResult drive = overrides.empty() ? kHolds : fuel::judge_plain_drive(rules);
      if (const Finding* fault = std::get_if<Finding>(&drive))
        throw InputError("there is nothing to time on a plain drive", fault->happened);
      write_whole(scratch / "original.c",
                  fuel::starter_from(fuel::kUnfixedTemplate, rules.tuning, overrides.words()));
      setenv("RESPAWNLAB_BENCH_SET", replaced(overrides.words(), " --set ", " ").c_str(), 1);
      Compiler theirs(fuel::candidate_code(subject.candidate, joined(subject.compiler_flags, " ")));
      Compiler games(fuel::candidate_code({scratch / "original.c"}, ""));
      libraries = {theirs.library(Compilation::kOptimised), games.library(Compilation::kOptimised)};
      setenv("RESPAWNLAB_BENCH_CANDIDATE", libraries[0]->path().c_str(), 1);
      setenv("RESPAWNLAB_BENCH_ORIGINAL", libraries[1]->path().c_str(), 1);
    }
    // To `timeout`, 0 is no limit.
    const auto time = [&](const std::string& pattern) {
      return run_tool(fmt::format("timeout --foreground -s KILL {}", of_candidate ? deadline : 0),
                      {part_of_the_command("respawnlab-bench"), "--benchmark_filter=" + pattern,
                       fmt::format("--benchmark_repetitions={}", repetitions),
                       "--benchmark_min_time=0.04", "--benchmark_enable_random_interleaving=true",
                       "--benchmark_out=" + scratch / "out.json"});
    };
    std::string pattern = filter;
    if (pattern.empty()) pattern = of_candidate ? "." : kDefaultFilter;
    ToolResult timed = time(pattern);
    if (timed.signal == SIGILL && pattern == kDefaultFilter) {
      warn("native and stream are left out: they were built for another processor");
      timed = time(replaced(pattern, "|native|stream", ""));
    }
    if (!timed.succeeded) throw error_for(timed);
    Json report = parse_report(LineReader::open(scratch / "out.json").rest(kMaxJsonMiB));
    if (report.is_discarded()) throw error_for(timed);  // exit(0) leaves half of it
    return report;
  }

  InputError error_for(const ToolResult& timed) const {
    if (timed.output.find("Failed to match any benchmarks") != std::string::npos ||
        timed.output.find("Could not compile benchmark re") != std::string::npos)
      return {"--filter",
              in_quotes(filter) + " matches no benchmark; names are like frame/core/16"};
    constexpr std::string_view kPrefix = "respawnlab-bench: ";
    const std::size_t said = timed.output.rfind(kPrefix);
    const std::string name =
        subject.candidate.empty() ? "the benchmarks" : joined(subject.candidate, " ");
    if (said != std::string::npos)
      return {name, printable(timed.output.substr(said + kPrefix.size()))};
    if (subject.candidate.empty()) return {name, "they ended early: " + first_lines(timed.output)};
    if (timed.signal == SIGKILL) {
      return {name, fmt::format("it hangs, or takes over {} s to time; --deadline gives it longer",
                                deadline)};
    }
    return {name, "it crashes or exits while it is timed; verify shows where"};
  }
};

}  // namespace

Command bench_command(CLI::App& app) {
  app.description("Time your fix against the game's logic; with none, core against plain loops");
  app.footer(
      "Examples:\n  respawnlab bench --candidate fix.c\n  respawnlab bench --filter '^search/'");
  const auto bench = std::make_shared<Bench>();
  CLI::Option* candidate = bench->subject.declare_candidate(app);
  add_set(app, bench->subject.set)->needs(candidate);
  add_number(app, "--deadline", bench->deadline, 1, 1e6, "Give up on a fix after this many seconds")
      ->needs(candidate);
  app.add_option("--filter", bench->filter,
                 "Only the benchmarks whose name matches, as in ^frame/core/")
      ->type_name("REGEX");
  add_number(app, "--repetitions", bench->repetitions, 1, 99, "How often to time each benchmark");
  add_output(app, "--out", bench->out, "Also write Google Benchmark's own JSON");
  add_json(app, bench->json);
  return std::bind_front(&Bench::run, bench);
}

}  // namespace respawn::cli
