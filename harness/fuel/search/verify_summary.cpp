#include "harness/fuel/search/searches.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxRanges = 20;

/// "fix.c:7-9, fix.c:31"
std::string as_ranges(std::span<const SourceLine> lines) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    if (ranges.size() == kMaxRanges)
      return fmt::format("{} and {} more; --json lists all", joined(ranges), lines.size() - first);
    while (last + 1 < lines.size() && lines[last + 1].file == lines[first].file &&
           lines[last + 1].line == lines[last].line + 1)
      ++last;
    ranges.push_back(fmt::format("{}:{}{}", printable(lines[first].file), lines[first].line,
                                 last > first ? fmt::format("-{}", lines[last].line) : ""));
  }
  return joined(ranges);
}

void add_unreached(SubjectReport& report, const FuelSystem& system) {
  const bool counted = counts_lines(system.build.compilation);
  const auto lines = counted ? system.compiler->unreached() : std::nullopt;
  Json& listed = report.figures["unreached"] = lines ? Json::array() : Json();
  if (!lines) {
    report.summary +=
        counted ? "\nLine coverage was not measured: it needs the compiler's gcov or llvm-cov."
                : "\nLine coverage is measured only in the sanitised and debug builds.";
    return;
  }
  for (const auto& [file, line] : *lines) listed.push_back({{"file", file}, {"line", line}});
  report.summary += lines->empty()
                        ? "\nEvery line of its code ran."
                        : "\nNot tested, since no scenario ran them: " + as_ranges(*lines);
}

}  // namespace

void add_summary(SubjectReport& report, const FuelSystem& system, const VerifyResult& found) {
  const std::string where =
      system.is_candidate() ? ", built " + joined(found.builds) : " on " + system.runs_on();
  report.summary =
      fmt::format("{}{}: {} scenarios, {} frames, {} saves, at most {} entries{}",
                  printable(system.name), where, with_commas(found.cases),
                  with_commas(found.frames), with_commas(found.saves), with_commas(found.peak_size),
                  found.aged && !found.dropped_entries ? " (it never drops one)" : "");
  report.figures = {{"scenarios", found.cases},   {"frames", found.frames},
                    {"saves", found.saves},       {"clears", found.clears},
                    {"respawns", found.respawns}, {"peak_list_size", found.peak_size}};
  if (!system.is_candidate()) return;
  report.figures["builds"] = found.builds;
  for (const std::string& build : found.not_offered)
    report.summary += fmt::format("\nNot tried: {}, which this compiler cannot make of it.", build);
  if (!found.aged && found.broken().any() && !must_stop())
    report.summary +=
        "\nThe search stopped at this failure, so other builds or old age may show more.";
  if (found.aged && found.avoided_a_full_list)
    report.summary +=
        "\nIt shifts a large array at every save when full, so the longest drive stayed under "
        "full.";
  add_unreached(report, system);
}

}  // namespace respawn::fuel
