#include "harness/play/replay/replay.h"

#include "harness/cli/subject_options.h"

namespace respawn::cli {
namespace {

struct Replay {
  SubjectOptions subject;
  fuel::ReplayOptions options;
  std::string rules = "fixed";
  std::string angles = "dot";
  std::vector<std::string> columns;
  std::string up;

  int run(char** argv) {
    options.required = subject.required();
    fuel::FuelSystem system = subject.prepare_subject(rules, argv);
    options.set = subject.overrides();
    options.baseline = fuel::rules_named(rules, subject.games_rules());
    if (angles == "sed") {
      system.rules.angles = fuel::Angles::kSed;
      options.baseline.angles = fuel::Angles::kSed;
    }
    system.rules.params = options.set.applied_to(options.baseline).params;
    subject.warn_of_ignored(system);
    options.trace.columns = joined(columns, ",");
    if (!up.empty()) options.trace.z_up = up != "y";
    options.trace.z_down = up == "-z";
    return fuel::replay(system, options) ? kExitFine : kExitBroken;
  }
};

}  // namespace

Command replay_command(CLI::App& app) {
  app.description("Play a scripted scenario or a recorded CSV trace, and list the deaths");
  app.footer(
      "Examples:\n  echo 'park for 10 h' | respawnlab replay - --rules original\n"
      "  respawnlab replay slide.scenario --set max_sideways_speed=45\n"
      "  respawnlab replay drive.csv --columns t=4,x=1,y=2,z=3 --up z --explain");
  const auto replay = std::make_shared<Replay>();
  app.add_option("file", replay->options.file, "A scenario or a CSV trace; - is standard input")
      ->required();
  replay->subject.declare(app);
  SubjectOptions::declare_rules(app, replay->rules);
  app.add_flag("--explain", replay->options.explain,
               "Give the reason for each save, skipped save, death and respawn");
  replay->subject.declare_vehicle(app);
  add_list(app, "--columns", replay->columns, "LIST",
           "Name a trace's columns by heading or number, as in t=Time,x=2,z=-Down");
  add_choice(app, "--up", replay->up, {"y", "z", "-z"}, "The trace's axis that points up");
  add_unit(app, replay->options.trace.unit,
           "The unit of a trace's lengths, where the heading gives none");
  add_choice(app, "--time-unit", replay->options.trace.time_unit, unit_symbols(Quantity::kTime),
             "The same for its times; d is a spreadsheet's dates");
  add_list(app, "--select", replay->options.trace.select, "COLUMN=VALUE",
           "Read only these rows of a trace, such as one vehicle's; repeat it for more");
  add_number(app, "--speed", replay->options.trace.speed, 0.001, 10000,
             "For a path with no time column: the speed to drive it at, in m/s");
  add_number(app, "--rate", replay->options.trace.rate, 0.001, 100000,
             "For a trace with no time column: its rows a second")
      ->excludes("--speed");
  add_choice(app, "--angles", replay->angles, {"dot", "sed"},
             "Measure the death rules' angles by dot product or squared distance");
  replay->subject.declare_builds(app);
  app.get_option("--program")->excludes("--rules");
  add_json(app, replay->options.json);
  add_html(app, replay->options.html);
  return std::bind_front(&Replay::run, replay);
}

}  // namespace respawn::cli
