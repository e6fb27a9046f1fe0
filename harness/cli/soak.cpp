#include <thread>

#include "harness/cli/subject_options.h"
#include "harness/io/output.h"
#include "harness/play/soak/soak.h"

namespace respawn::cli {
namespace {

using namespace fuel;

RoadMap load_map(const std::vector<std::string>& files, const std::string& unit,
                 const Tuning& tuning) {
  if (files.empty() && !unit.empty())
    throw InputError("--unit is for files of roads, and none is given");
  if (files.empty()) return RoadMap(built_in_roads(tuning));
  std::vector<RoadFile> read;
  for (const std::string& path : files) {
    LineReader lines = LineReader::open(path);
    read.push_back(read_roads(lines));
  }
  const PlacedRoads placed = place_roads(std::move(read), unit, tuning);
  if (!placed.note.empty()) fmt::print(stderr, "respawnlab: {}\n", placed.note);
  std::ranges::for_each(placed.warnings, warn);
  try {
    return RoadMap(placed.roads);
  } catch (const InputError& error) {
    throw InputError(files.front(), error.what());
  }
}

struct Soak {
  SubjectOptions subject;
  std::vector<std::string> roads;
  std::string unit;
  SoakOptions options{.threads = std::thread::hardware_concurrency()};
  bool json = false;
  std::string html;

  int run(char** argv) {
    const InvariantSet required = subject.required();
    FuelSystem system = subject.prepare_subject("fixed", argv);
    options.set = subject.overrides();
    options.baseline = subject.games_rules();
    system.rules = options.set.applied_to(options.baseline);
    for (const char* name : {"max_sideways_speed", "landing_air_time", "max_landing_pitch",
                             "max_landing_roll", "close_time"}) {
      if (options.set.has(name))
        warn(
            fmt::format("these journeys never slide, land askew or graze anything, so they do not "
                        "try {}; replay does",
                        name));
    }
    const RoadMap map = load_map(roads, unit, system.rules.tuning);
    options.drawing = !html.empty();
    catch_interrupts();
    const SoakReport report = soak(system, map, options);
    if (!json) fmt::print("{}", report.text());
    std::ranges::for_each(report.warnings(), warn);
    if (json) print_report(report.json());
    if (!html.empty()) {
      Page page("respawnlab soak " + joined(roads, " ") + options.set.words());
      report.add_to(page);
      page.write(html);
    }
    const auto is_required = [&](const auto& violation) { return required[violation.first]; };
    const bool fixed_holds = report.results[kRuleSets.size() - 1].tally.violations.empty();
    const bool last_holds =
        std::ranges::none_of(report.results.back().tally.violations, is_required);
    return fixed_holds && last_holds ? kExitFine : kExitBroken;
  }
};

}  // namespace

Command soak_command(CLI::App& app) {
  app.description("Drive for hours under each fix, and compare the respawns with the game's");
  app.footer(
      "Examples:\n  respawnlab soak --html soak.html\n"
      "  respawnlab soak roads.geojson --fleet 16 --hours 24 --candidate fix.c");
  const auto soak = std::make_shared<Soak>();
  app.add_option("roads", soak->roads, "GeoJSON files; with none, a built-in map");
  add_unit(app, soak->unit, "The unit of the roads; by default degrees where they fit, else m");
  soak->subject.declare(app);
  soak->subject.declare_vehicle(app);
  add_rounding(app, soak->subject.rounding);
  add_number(app, "--fleet", soak->options.vehicles, 1, 1e6, "How many vehicles drive");
  add_number(app, "--hours", soak->options.hours, 1e-4, 1e5, "Game hours that each drives");
  add_number(app, "--threads", soak->options.threads, 1, 256,
             "Threads to use; the result is the same with any number");
  add_seed(app, soak->options.seed);
  add_json(app, soak->json);
  add_html(app, soak->html);
  return std::bind_front(&Soak::run, soak);
}

}  // namespace respawn::cli
