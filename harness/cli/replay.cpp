#include "harness/fuel/replay/replay.h"

#include "harness/cli/subject_options.h"

namespace respawn::cli {
namespace {

struct Replay {
  SubjectOptions subject;
  fuel::ReplayOptions options;
  std::string rules = "fixed";
  std::string angles = "dot";
  std::string vehicle_table;
  std::string vehicle;
  std::vector<std::string> columns;
  std::string up;

  int run(char** argv) {
    check_writable(options.html, std::array{options.file, vehicle_table});
    check_writable(options.html, subject.candidate);
    options.required = subject.required();
    fuel::FuelSystem system = subject.candidate_or(rules, argv);
    if (angles == "sed") system.rules.angles = fuel::Angles::kSed;
    if (!vehicle_table.empty()) {
      LineReader table = LineReader::open(vehicle_table);
      system.rules.params = fuel::read_vehicle(table, vehicle);
    }
    options.trace.columns = joined(columns, ",");
    if (!up.empty()) options.trace.z_up = up == "z";
    return fuel::replay(system, options) ? kExitFine : kExitBroken;
  }
};

}  // namespace

Command replay_command(CLI::App& app) {
  app.description("Run a scenario or a recorded trace");
  app.footer(
      "Examples:\n  echo 'park for 10 h' | respawnlab replay - --rules original\n"
      "  respawnlab replay drive.csv --columns t=4,x=1,y=2,z=3 --up z --explain");
  const auto replay = std::make_shared<Replay>();
  app.add_option("file", replay->options.file, "A scenario or a CSV trace; - is standard input")
      ->required();
  CLI::Option* candidate = replay->subject.declare(app);
  app.add_option("--rules", replay->rules, "original, epsilon, fixed, or one defect's name")
      ->capture_default_str()
      ->excludes(candidate);
  app.add_flag("--explain", replay->options.explain,
               "Say why each point was saved and each death came");
  CLI::Option* table =
      app.add_option("--vehicles", replay->vehicle_table, "The game's vehicle table")
          ->type_name("FILE");
  table->needs(app.add_option("--vehicle", replay->vehicle, "A name in that table")->needs(table));
  add_list(app, "--columns", replay->columns, "t=Time,x=2,...",
           "A trace's columns, by heading or number from 1");
  add_choice(app, "--up", replay->up, {"y", "z"}, "The trace's vertical axis");
  add_number(app, "--speed", replay->options.trace.speed, 0.001, 10000,
             "Drive along a path with no time, in m/s");
  add_choice(app, "--angles", replay->angles, {"dot", "sed"}, "How the death rules measure angles");
  replay->subject.declare_builds(app);
  add_json(app, replay->options.json);
  add_html(app, replay->options.html);
  return std::bind_front(&Replay::run, replay);
}

}  // namespace respawn::cli
