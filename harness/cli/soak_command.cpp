#include <fmt/format.h>

#include <thread>

#include "harness/cli/contender.h"
#include "harness/cli/soak_report.h"
#include "harness/io/json.h"
#include "harness/io/text.h"
#include "harness/picture/drawings.h"
#include "harness/soak/soak.h"

namespace respawn::cli {

using namespace harness;

namespace {

RoadMap load_map(const std::vector<std::string>& files) {
  if (files.empty()) return RoadMap(built_in_roads());
  std::vector<Road> roads;
  for (const std::string& path : files) {
    LineReader lines = LineReader::open(path);
    RoadFile file = read_roads(lines);
    for (const std::string& warning : file.warnings) {
      fmt::print(stderr, "{}: warning: {}\n", printable(lines.name()), warning);
    }
    std::ranges::move(file.roads, std::back_inserter(roads));
  }
  try {
    return RoadMap(roads);
  } catch (const InputError& error) {
    throw InputError(files.front(), error.what());
  }
}

SoakOptions soak_options(const Options& options, Progress& progress) {
  return {
      options.fleet, options.hours,
      options.seed,  options.threads > 0 ? options.threads : std::thread::hardware_concurrency(),
      options.simd,  [&progress](double share) { progress.show(share); }};
}

std::vector<SoakResult> rule_set_results(const RoadMap& map, const Options& options) {
  Progress progress("soak");
  PerRuleSet<Sketch> sketches;
  PerRuleSet<Observer*> watchers{};
  for (std::size_t set = 0; set < watchers.size() && !options.html.empty(); ++set) {
    watchers[set] = &sketches[set];
  }
  const PerRuleSet<Tally> tallies = soak_rule_sets(map, soak_options(options, progress), watchers);
  std::vector<SoakResult> results;
  results.reserve(tallies.size() + 1);
  for (std::size_t set = 0; set < tallies.size(); ++set) {
    results.push_back({std::string(kRuleSets[set]), tallies[set], sketches[set].sizes(),
                       draw_maps(sketches[set])});
  }
  return results;
}

SoakResult candidate_result(const Contender& candidate, const RoadMap& map,
                            const Options& options) {
  Progress progress("soak " + printable(candidate.name()));
  const Json packed = Json::parse(candidate.run([&](Subject& subject) {
    Sketch sketch;
    const Tally tally = soak_subject(subject, map, soak_options(options, progress),
                                     options.html.empty() ? nullptr : &sketch);
    return dump({pack(tally), sketch.sizes(), draw_maps(sketch)});
  }));
  return {candidate.name(), unpack_tally(packed[0]), packed[1].get<SizeCurve>(), packed[2]};
}

}  // namespace

int soak_command(const Options& options) {
  instruction_set(options);  // an unknown one is refused before the work
  const Invariants required = required_invariants(options);
  const RoadMap map = load_map(options.roads);
  std::optional<Contender> candidate;
  if (!options.candidate.empty()) {
    // A candidate that cannot be loaded is refused before the long run too.
    candidate.emplace(options).run([](Subject& subject) {
      Run(subject, {}).finish();
      return std::string();
    });
  }
  catch_interrupts();

  SoakReport report{options, map.length(), rule_set_results(map, options)};
  bool broken = !report.results.back().tally.broken().empty();
  if (candidate && !interrupted()) {
    report.results.push_back(candidate_result(*candidate, map, options));
    broken = broken || report.results.back().tally.broken().overlaps(required);
  }
  fmt::print("{}", options.json ? report.json() : report.text());
  if (!options.html.empty()) report.write_page();
  return broken ? kExitBroken : kExitFine;
}

}  // namespace respawn::cli
