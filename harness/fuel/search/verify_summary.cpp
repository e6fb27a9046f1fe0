#include "harness/fuel/search/searches.h"

#include "harness/fuel/scenario/reshape.h"
#include "harness/io/output.h"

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

Json as_json(const std::vector<SourceLine>& lines) {
  Json listed = Json::array();
  for (const auto& [file, line] : lines) listed.push_back({{"file", file}, {"line", line}});
  return listed;
}

void add_coverage(SubjectReport& report, const FuelSystem& system) {
  const bool counted = counts_lines(system.build.compilation);
  const std::optional<Coverage> found = counted ? system.compiler->coverage() : std::nullopt;
  if (!found) {
    report.summary +=
        counted ? "\nLine coverage was not measured: it needs the compiler's gcov or llvm-cov."
                : "\nLine coverage is measured only in the sanitised and debug builds.";
    return;
  }
  report.figures["unreached"] = as_json(found->unreached);
  report.summary += found->unreached.empty() ? "\nEvery line of its code ran."
                                             : "\nNot tested, since no scenario ran them: " +
                                                   as_ranges(found->unreached);
  if (!found->untaken) return;
  report.figures["untaken"] = as_json(*found->untaken);
  report.summary += found->untaken->empty()
                        ? "\nEvery branch went both ways."
                        : "\nOnly one side of these branches ran (normal for a test of malloc): " +
                              as_ranges(*found->untaken);
}

std::string name_of(const Loop& loop) {
  constexpr std::array kNames{"parked for ever", "driving for ever", "every kind of call in turn"};
  if (loop.kind < kNames.size()) return kNames.at(loop.kind);
  std::vector<std::string_view> words;
  const auto add = [&](std::string_view word) {
    if (std::ranges::count(words, word) == 0) words.push_back(word);
  };
  for_each_step(loop.body, [&](const Step& step) { add(kActions[step.action]); });
  for (const Region& region : loop.start.regions) add(kTerrains[region.terrain]);
  return "a sequence with " + joined(words);
}

void add_age(SubjectReport& report, const VerifyResult& found) {
  Json& age = report.figures["age"];
  if (!found.aged) return;
  age = {{"loops", found.loops}, {"proved", found.proved.size()}, {"drifting", Json::array()}};
  report.summary += fmt::format("\nProved safe to repeat for ever: {} of {} sequences of calls",
                                found.proved.size(), found.loops);
  if (std::ranges::count(found.proved, Loop::kParked) > 0)
    report.summary += "\n  parked for ever: proved, at the origin";
  if (std::ranges::count(found.proved, Loop::kDriving) > 0)
    report.summary += "\n  driving for ever: proved, on a lap of seven ticks";
  for (const auto& [loop, what, calls, calls_in_first_build] : found.drifting) {
    age["drifting"].push_back(
        {{"loop", to_text(loop.played(0, 1))}, {"what", what}, {"calls", calls}});
    report.summary += fmt::format(
        "\n  {}: not proved, but no fault in {} calls ({} in the {} build)\n    what keeps "
        "changing: {}",
        name_of(loop), with_commas(calls), with_commas(calls_in_first_build), found.builds[0],
        what);
  }
  if (found.not_aged > 0) {
    report.summary += fmt::format("\n  Neither proved nor run for long: {}; --thorough runs more.",
                                  count_of(found.not_aged, "sequence", "sequences"));
  }
}

}  // namespace

void add_summary(SubjectReport& report, const FuelSystem& system, const VerifyResult& found) {
  const std::string where =
      system.is_candidate() ? ", built as " + joined(found.builds) : " on " + system.runs_on();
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
  for (const Build& build : found.not_offered) {
    report.summary += fmt::format("\nNot tried: {}, since the compiler cannot make that build:\n{}",
                                  build.name(), system.compiler->why_left_out(build.compilation));
    if (!build.is_a_program()) continue;
    report.caveat = ", but was not judged in i386, as the 32-bit game runs it";
    warn("i386 is not judged, since the compiler cannot make a 32-bit build of " + system.name);
  }
  if (system.build.is_a_program()) {
    report.caveat = ", as far as --program can check";
    report.summary +=
        "\nNot checked with --program: leaks, bad accesses that do not crash, coverage, narrow "
        "conditions and very long play. `verify --candidate` checks those.";
  }
  if (!found.aged && system.compiler && found.broken().any() && !must_stop())
    report.summary += "\nThe search stopped at this failure, so its later stages may show more.";
  report.figures["steered"] = found.steered;
  add_age(report, found);
  report.figures["unreached"] = report.figures["untaken"] = Json();
  if (!found.gave_up_jobs && !system.build.is_a_program()) add_coverage(report, system);
}

}  // namespace respawn::fuel
