#include <csignal>
#include <map>

#include "harness/cli/subject_options.h"
#include "harness/io/line_reader.h"
#include "harness/io/text.h"
#include "harness/report/report_file.h"

namespace respawn::cli {
namespace {

/// The larger fleets take gigabytes and minutes.
constexpr std::string_view kOfCore =
    "^(frame|search|death|save)/(core|scalar|native|stream)/(1|16|256|1024|roads)$";

struct Timing {
  std::string name;  ///< JOB/WAY/SIZE
  double ns;
};

/// The median of each benchmark's repetitions, in the order in which they were registered.
std::vector<Timing> medians_in(const Json& report) {
  std::map<std::pair<int, std::string>, std::vector<double>> repetitions;
  for (const Json& run : report.at("benchmarks")) {
    if (run.at("run_type") == "iteration")
      repetitions[{run.at("family_index"), run.at("name")}].push_back(run.at("cpu_time"));
  }
  std::vector<Timing> timings;
  for (auto& [key, times] : repetitions) {
    std::ranges::sort(times);
    timings.push_back({key.second, (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2});
  }
  return timings;
}

std::string as_duration(double ns) {
  if (ns < 999.5) return fmt::format("{:.3g} ns", ns);
  return ns < 999'500 ? fmt::format("{:.3g} us", ns / 1e3) : fmt::format("{:.2f} ms", ns / 1e6);
}

/// A row for each case and a column for each way, then the time of ours over the fastest rival's.
Table table_of(std::span<const Timing> timings) {
  Arguments cases, ways;
  std::map<std::string, std::map<std::string, double>> times;
  for (const auto& [name, ns] : timings) {
    const Arguments parts = words_in(name, '/');
    const std::string job = parts.at(0) + "/" + parts.at(2);
    if (!times.contains(job)) cases.push_back(job);
    if (std::ranges::count(ways, parts[1]) == 0) ways.push_back(parts[1]);
    times[job][parts[1]] = ns;
  }
  const bool of_candidate = std::ranges::count(ways, "candidate") > 0;
  Table table{{ways}};
  table.rows[0].insert(table.rows[0].begin(), "case");
  if (of_candidate || std::ranges::count(ways, "core") > 0)
    table.rows[0].emplace_back(of_candidate ? "candidate's time" : "core's speed-up");
  for (const std::string& job : cases) {
    const auto time = [&](const std::string& way) {
      return times[job].contains(way) ? times[job][way] : NAN;
    };
    Arguments& row = table.rows.emplace_back(1, job);
    for (const std::string& way : ways)
      row.push_back(std::isnan(time(way)) ? "" : as_duration(time(way)));
    const double ratio = of_candidate ? time("candidate") / time("original")
                                      : std::fmin(time("scalar"), time("native")) / time("core");
    row.push_back(std::isnan(ratio) ? "" : fmt::format("{:.2f}x", ratio));
  }
  return table;
}

struct Bench {
  SubjectOptions subject;
  std::string filter;
  unsigned repetitions = 9;
  unsigned deadline = 120;
  std::string out;
  bool json = false;

  int run(char** /*argv*/) const {
    const Json report = measure();
    const std::vector<Timing> timings = medians_in(report);
    const Json& context = report.at("context");
    Json document{{"simd", context.at("simd")}, {"results", Json::array()}};
    for (const auto& [name, ns] : timings)
      document["results"].push_back({{"name", name}, {"ns", ns}});
    if (json) {
      print_report(document);
    } else {
      fmt::print("{}\nCPU time, as medians of {}; {}.\n", table_of(timings).to_text(),
                 count_of(repetitions, "repetition", "repetitions"),
                 subject.candidate.empty() ? "core runs on " + context.at("simd").get<std::string>()
                                           : "the original is the game's logic, built alike");
      const auto is_of_fix = [](const Timing& each) {
        return words_in(each.name, '/').at(1) == "candidate";
      };
      if (std::ranges::any_of(timings, is_of_fix))
        fmt::print("Your fix's answers on this work are right, but only verify judges a fix.\n");
    }
    if (!out.empty()) write_report(out, dump(with_origin(report), 2) + "\n");
    return kExitFine;
  }

  /// Google Benchmark's own report.
  Json measure() const {
    const ScratchFolder scratch;
    const bool of_candidate = !subject.candidate.empty();
    std::vector<std::shared_ptr<const Executable>> libraries;
    if (of_candidate) {
      const fuel::Overrides overrides = subject.overrides();
      const fuel::Rules rules = overrides.applied_to({});
      const CheckResult drive = overrides.empty() ? kHolds : fuel::judge_plain_drive(rules);
      if (const Finding* fault = std::get_if<Finding>(&drive))
        throw InputError("there is nothing to time on a plain drive", fault->happened);
      write_whole(scratch / "original.c", fuel::unfixed_candidate(rules.tuning, overrides.words()));
      setenv("RESPAWNLAB_BENCH_SET", replaced(overrides.words(), " --set ", " ").c_str(), 1);
      Compiler theirs(fuel::candidate_code(subject.candidate, joined(subject.compiler_flags, " ")));
      Compiler games(fuel::candidate_code({scratch / "original.c"}, ""));
      libraries = {theirs.library(Compilation::kOptimised), games.library(Compilation::kOptimised)};
      setenv("RESPAWNLAB_BENCH_CANDIDATE", libraries[0]->path().c_str(), 1);
      setenv("RESPAWNLAB_BENCH_ORIGINAL", libraries[1]->path().c_str(), 1);
    }
    const auto time = [&](const std::string& pattern) {
      return run_tool(fmt::format("timeout --foreground -s KILL {}", of_candidate ? deadline : 0),
                      {part_of_the_command("respawnlab-bench"), "--benchmark_filter=" + pattern,
                       fmt::format("--benchmark_repetitions={}", repetitions),
                       "--benchmark_min_time=0.04", "--benchmark_enable_random_interleaving=true",
                       "--benchmark_out=" + scratch / "out.json"});
    };
    const std::string pattern = filter.empty() ? std::string(of_candidate ? "." : kOfCore) : filter;
    ToolResult timed = time(pattern);
    if (timed.signal == SIGILL && pattern == kOfCore) {
      warn("native and stream are left out: they were built for another processor");
      timed = time(replaced(pattern, "|native|stream", ""));
    }
    if (!timed.succeeded) throw refusal(timed);
    Json report = parse_report(LineReader::open(scratch / "out.json").rest(kMaxJsonMiB));
    if (report.is_discarded()) throw refusal(timed);  // exit(0) leaves half of it
    return report;
  }

  InputError refusal(const ToolResult& timed) const {
    if (timed.output.find("Failed to match any benchmarks") != std::string::npos ||
        timed.output.find("Could not compile benchmark re") != std::string::npos)
      return {"--filter", in_quotes(filter) + " matches no JOB/WAY/SIZE"};
    constexpr std::string_view kSays = "respawnlab-bench: ";
    const std::size_t said = timed.output.rfind(kSays);
    const std::string name =
        subject.candidate.empty() ? "the benchmarks" : joined(subject.candidate, " ");
    if (said != std::string::npos)
      return {name, printable(timed.output.substr(said + kSays.size()))};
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
  app.description("Time your fix beside the game's logic, or core beside its baselines");
  app.footer(
      "Examples:\n  respawnlab bench --candidate fix.c\n  respawnlab bench --filter '^search/'");
  const auto bench = std::make_shared<Bench>();
  CLI::Option* candidate = bench->subject.declare_candidate(app);
  add_set(app, bench->subject.set)->needs(candidate);
  add_number(app, "--deadline", bench->deadline, 1, 1e6, "Seconds that timing a candidate may take")
      ->needs(candidate);
  app.add_option("--filter", bench->filter, "Only the benchmarks whose JOB/WAY/SIZE matches")
      ->type_name("REGEX");
  add_number(app, "--repetitions", bench->repetitions, 1, 99, "Of each benchmark, interleaved");
  add_output(app, "--out", bench->out, "Also write Google Benchmark's own JSON");
  add_json(app, bench->json);
  return std::bind_front(&Bench::run, bench);
}

}  // namespace respawn::cli
