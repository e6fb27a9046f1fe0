// Presents the JSON that respawnlab-bench writes, for both `respawnlab bench` and ci/bench.
#include <algorithm>
#include <map>

#include "harness/io/json.h"
#include "harness/io/line_reader.h"
#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn::bench {
namespace {

using Numbers = std::vector<double>;
using Row = std::vector<std::string>;

double median(Numbers numbers) {
  std::ranges::sort(numbers);
  return (numbers[numbers.size() / 2] + numbers[(numbers.size() - 1) / 2]) / 2;
}

struct Benchmark {
  std::string job, way, size;
  /// Each repetition's "cpu_time", in nanoseconds, and its counters.
  std::map<std::string, Numbers> values;

  std::string name() const { return job + "/" + way + "/" + size; }
  const Numbers& times() const { return values.at("cpu_time"); }
  double time() const { return median(times()); }
};

struct Results {
  std::string simd, compiler;
  std::vector<Benchmark> benchmarks;  ///< In the order in which they were registered.

  /// The same job and size as `one`, done in that way. Null if that was not timed.
  const Benchmark* find(const Benchmark& one, std::string_view way) const {
    for (const Benchmark& other : benchmarks) {
      if (other.job == one.job && other.way == way && other.size == one.size) return &other;
    }
    return nullptr;
  }
};

Results read_results(const std::string& path) {
  const Json report = parse_report(LineReader::open(path).rest(kMaxJsonMiB));
  std::map<int, Benchmark> by_index;
  for (const Json& run : report.at("benchmarks")) {
    if (run.at("run_type") != "iteration") continue;
    const std::string name = run.at("name");
    const std::vector<std::string_view> parts = split(name, '/');
    Benchmark& benchmark = by_index[run.at("family_index")];
    benchmark.job = parts.at(0);
    benchmark.way = parts.at(1);
    benchmark.size = parts.at(2);
    for (const auto& [key, value] : run.items()) {
      if (value.is_number()) benchmark.values[key].push_back(value);
    }
  }
  Results results{report.at("context").at("simd"), report.at("context").at("compiler")};
  for (const auto& [index, benchmark] : by_index) results.benchmarks.push_back(benchmark);
  return results;
}

/// Of two times. From `low` to `high` is the middle half of all pairs of their repetitions.
struct Ratio {
  double median, low, high;
};

std::optional<Ratio> ratio_of(const Benchmark* over, const Benchmark* under,
                              const std::string& value = "cpu_time") {
  if (over == nullptr || under == nullptr) return std::nullopt;
  Numbers pairs;
  for (const double a : over->values.at(value)) {
    for (const double b : under->values.at(value)) pairs.push_back(a / b);
  }
  std::ranges::sort(pairs);
  const std::size_t quarter = pairs.size() / 4;
  return Ratio{median(pairs), pairs[quarter], pairs[pairs.size() - 1 - quarter]};
}

/// Over the faster of scalar and native.
std::optional<Ratio> speed_up(const Results& results, const Benchmark& core) {
  const Benchmark* faster = results.find(core, "scalar");
  const Benchmark* native = results.find(core, "native");
  if (faster == nullptr || (native != nullptr && native->time() < faster->time())) faster = native;
  return ratio_of(faster, &core);
}

std::string ratio_text(const std::optional<Ratio>& ratio) {
  if (!ratio) return "";
  if (ratio->low == ratio->high) return fmt::format("{:.2f}x", ratio->median);
  return fmt::format("{:.2f}x ({:.2f}-{:.2f})", ratio->median, ratio->low, ratio->high);
}

std::string time_text(double ns) {
  if (ns < 999.5) return fmt::format("{:.3g} ns", ns);
  if (ns < 999'500) return fmt::format("{:.3g} us", ns / 1e3);
  return fmt::format("{:.2f} ms", ns / 1e6);
}

std::string time_text(const Benchmark* benchmark) {
  return benchmark != nullptr ? time_text(benchmark->time()) : "";
}

std::string counters_text(const Benchmark& benchmark) {
  Row texts;
  for (const auto& [key, unit] : {std::pair{"bytes", "bytes"},
                                  {"entries", "entries"},
                                  {"game_seconds", "game seconds a second"},
                                  {"bytes_per_second", "bytes a second"},
                                  {"items_per_second", "items a second"}}) {
    if (!benchmark.values.contains(key)) continue;
    const auto count = static_cast<std::uint64_t>(median(benchmark.values.at(key)));
    texts.push_back(with_commas(count) + " " + unit);
  }
  return joined(texts);
}

Row core_row(const Results& results, const Benchmark& core) {
  const std::string variant = replaced(replaced(core.way, "core", ""), "-", " ");
  Row row{core.job + "/" + core.size + variant, time_text(&core)};
  for (const char* way : {"scalar", "native", "stream"})
    row.push_back(time_text(results.find(core, way)));
  row.push_back(ratio_text(speed_up(results, core)));
  row.push_back(ratio_text(ratio_of(&core, results.find(core, "stream"))));
  return row;
}

Row physics_row(const Results& results, const Benchmark& way) {
  const auto count = [&](const char* key) {
    return with_commas(static_cast<std::uint64_t>(median(way.values.at(key))));
  };
  const Benchmark* core = way.way == "core-spread" ? nullptr : results.find(way, "core-spread");
  const double slowest = median(way.values.at("slowest_frame"));
  return {way.name(),
          time_text(slowest),
          time_text(&way),
          fmt::format("{:.1f}x", slowest / way.time()),
          count("questions_a_second"),
          count("most_questions_a_frame"),
          ratio_text(ratio_of(&way, core, "slowest_frame")),
          ratio_text(ratio_of(&way, core))};
}

Row candidate_row(const Results& results, const Benchmark& fix) {
  const Benchmark* original = results.find(fix, "original");
  return {fix.job + "/" + fix.size, time_text(original), time_text(&fix),
          original != nullptr ? fmt::format("{:.2f}x", fix.time() / original->time()) : ""};
}

void print_tables(const Results& results) {
  Table physics{
      {{"benchmark", "slowest frame", "mean frame", "slowest over mean", "questions a second",
        "most in a frame", "slowest over core-spread's", "mean over core-spread's"}}};
  Table cores{
      {{"case", "core", "scalar", "native", "stream", "core's speed-up", "time over stream"}}};
  Table fixes{{{"case", "original", "candidate", "candidate's time"}}};
  Table others{{{"benchmark", "time", "also"}}};
  for (const Benchmark& each : results.benchmarks) {
    if (each.job == "physics") {
      physics.rows.push_back(physics_row(results, each));
    } else if (each.way.starts_with("core")) {
      cores.rows.push_back(core_row(results, each));
    } else if (each.way == "candidate") {
      fixes.rows.push_back(candidate_row(results, each));
    } else if (results.find(each, "core") == nullptr &&
               results.find(each, "candidate") == nullptr) {
      others.rows.push_back({each.name(), time_text(&each), counters_text(each)});
    }
  }
  for (const Table& table : {physics, cores, fixes, others}) {
    if (table.rows.size() > 1) fmt::print("{}\n", table.to_text());
  }
  fmt::print("CPU time, as medians of {}",
             count_of(results.benchmarks.at(0).times().size(), "repetition", "repetitions"));
  if (physics.rows.size() > 1) fmt::print("; a slowest frame is by the wall clock");
  if (physics.rows.size() > 1 || cores.rows.size() > 1)
    fmt::print("; core runs on {}, built by compiler {}", results.simd, results.compiler);
  if (fixes.rows.size() > 1) {
    fmt::print(
        "; the original is the game's logic, compiled the same way.\n"
        "Your fix gave the right answers here. For a full check, run verify");
  }
  fmt::print(".\n");
}

void print_json(const Results& results) {
  Json document{{"simd", results.simd}, {"results", Json::array()}};
  for (const Benchmark& each : results.benchmarks) {
    Json& result =
        document["results"].emplace_back(Json{{"name", each.name()}, {"ns", each.time()}});
    if (each.job == "physics") result["slowest_ns"] = median(each.values.at("slowest_frame"));
  }
  fmt::print("{}\n", dump(document));
}

constexpr std::string_view kBarSvg = R"svg(<g transform="translate(160 {0})">
<text x="-8" y="14" text-anchor="end">{1}</text><rect width="{2:.1f}" height="19" fill="#7ae"/>
<path d="M{3:.1f} 9.5H{4:.1f}" stroke="#1d2330" stroke-width="2"/>
<text x="{4:.1f}" dx="8" y="14">{5:.1f}x</text></g>)svg";

constexpr std::string_view kChartSvg = R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="700"
viewBox="0 0 700 {0}" font-family="sans-serif" font-size="13" fill="#1d2330">
<rect width="700" height="{0}" fill="#fff"/><text x="12" y="22" font-weight="bold">
Speed-up of core over the faster of scalar and native, with {1}</text>
{2}<path d="M{3:.1f} 34V{4}" stroke="#1d2330" stroke-dasharray="3 3"/>
<text x="{3:.1f}" y="{4}" dy="15" text-anchor="middle">1x</text></svg>)svg";

/// A bar for each of core's speed-ups, with a line for its spread. With none, it writes nothing.
void write_chart(const Results& results, const std::string& path) {
  std::vector<std::pair<std::string, Ratio>> bars;
  double greatest = 1;
  for (const Benchmark& each : results.benchmarks) {
    const std::optional<Ratio> ratio = speed_up(results, each);
    if (each.way != "core" || each.job == "physics" || !ratio) continue;
    bars.emplace_back(each.job + "/" + each.size, *ratio);
    greatest = std::max(greatest, ratio->high);
  }
  if (bars.empty()) return;
  const double scale = 450 / greatest;  // the pixels of 1x
  std::string drawn;
  int y = 38;
  for (const auto& [label, ratio] : bars) {
    drawn += fmt::format(kBarSvg, y, label, ratio.median * scale, ratio.low * scale,
                         ratio.high * scale, ratio.median);
    y += 26;
  }
  write_whole(path, fmt::format(kChartSvg, y + 24, results.simd, drawn, 160 + scale, y));
  fmt::print("Wrote {}\n", path);
}

/// `files` are the old program's and the new one's in turn, a pair for each round. Returns whether
/// a benchmark is slower in every round, and by over 10% in the median. With equal programs and ten
/// rounds, chance does that to fewer than one benchmark in 1,000.
bool print_comparison(std::span<const std::string> files) {
  std::vector<Results> runs;
  for (const std::string& file : files) runs.push_back(read_results(file));
  Table table{{{"benchmark", "before", "now", "time", "rounds slower", "verdict"}}};
  for (const Benchmark& each : runs[0].benchmarks) {
    Numbers before, now, ratios;
    for (std::size_t i = 0; i + 1 < runs.size(); i += 2) {
      const Benchmark* old_one = runs[i].find(each, each.way);
      const Benchmark* new_one = runs[i + 1].find(each, each.way);
      if (old_one == nullptr || new_one == nullptr) continue;
      // Noise only adds time, so a round counts as its fastest repetition.
      before.push_back(std::ranges::min(old_one->times()));
      now.push_back(std::ranges::min(new_one->times()));
      ratios.push_back(now.back() / before.back());
    }
    if (ratios.empty()) continue;  // only one revision has it
    const auto slower = std::ranges::count_if(ratios, [](double ratio) { return ratio > 1; });
    const bool regressed = slower == std::ssize(ratios) && median(ratios) > 1.10;
    table.rows.push_back({each.name(), time_text(median(before)), time_text(median(now)),
                          fmt::format("{:.2f}x", median(ratios)),
                          fmt::format("{} of {}", slower, ratios.size()),
                          regressed ? "SLOWER" : "ok"});
  }
  fmt::print("{}", table.to_text());
  return std::ranges::any_of(table.rows, [](const Row& row) { return row.back() == "SLOWER"; });
}

}  // namespace
}  // namespace respawn::bench

int main(int argc, char** argv) try {
  using namespace respawn::bench;
  const std::string mode = argc > 1 ? argv[1] : "";
  const std::vector<std::string> files(argv + std::min(argc, 2), argv + argc);
  if (mode == "compare" && !files.empty()) return print_comparison(files) ? 1 : 0;
  if (mode == "tables" && files.size() == 1) {
    print_tables(read_results(files[0]));
  } else if (mode == "json" && files.size() == 1) {
    print_json(read_results(files[0]));
  } else if (mode == "chart" && files.size() == 2) {
    write_chart(read_results(files[0]), files[1]);
  } else {
    throw std::runtime_error("give tables FILE, json FILE, chart FILE SVG or compare (OLD NEW)...");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "respawnlab-bench-report: %s\n", error.what());
  return 2;
}
