#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "harness/candidate/compiler.h"
#include "harness/cli/commands.h"
#include "harness/io/input_error.h"
#include "harness/io/output.h"
#include "harness/io/progress.h"
#include "harness/io/text.h"

namespace respawn::cli {
namespace {

/// Unlike CLI::Range, it refuses NaN and names the limits in plain numbers.
CLI::Validator within(double low, double high) {
  const auto check = [=](const std::string& text) {
    const double value = harness::parse_number<double>(text).value_or(NAN);
    if (value >= low && value <= high) return std::string();
    std::ostringstream message;
    message << std::setprecision(12) << harness::in_quotes(text) << " is not a number from " << low
            << " to the limit of " << high;
    return message.str();
  };
  return {check, ""};
}

void add_choice(CLI::App& command, const std::string& name, std::string& value,
                const std::vector<std::string>& choices, const std::string& help) {
  command.add_option(name, value, help)->check(CLI::IsMember(choices))->capture_default_str();
}

void add_json(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Print one JSON document and nothing else");
}

void add_seed(CLI::App& command, Options& options) {
  command.add_option("--seed", options.seed, "The same seed gives the same result")
      ->check(within(0, 1e18))
      ->capture_default_str();
}

void add_rounding(CLI::App& command, Options& options) {
  add_choice(command, "--rounding", options.rounding, {"nearest", "down"}, "The game rounds down");
}

CLI::Option* add_subject_options(CLI::App& command, Options& options) {
  CLI::Option* candidate =
      command.add_option("--candidate", options.candidate, "Your fix: one .c or .cpp file")
          ->type_name("FILE")
          ->check([](const std::string& file) { return file.empty() ? "the name is empty" : ""; });
  command.add_option("--cflags", options.compiler_flags, "More flags for the candidate's compiler")
      ->allow_extra_args(false)
      ->needs(candidate);
  command.add_option("--require", options.require, "More invariants that must hold")
      ->type_name("INVARIANT,...")
      ->allow_extra_args(false);
  command.add_option("--simd", options.simd, "Pin an instruction set; scalar always exists");
  command.add_option("--html", options.html, "Also write a page with pictures")->type_name("FILE");
  add_json(command, options);
  return candidate;
}

using Command = int (*)(const Options&);

CLI::App& add_command(CLI::App& app, Command& chosen, Command command, const std::string& name,
                      const std::string& summary, const std::string& examples) {
  return *app.add_subcommand(name, summary)
              ->footer("Examples:\n" + examples)
              ->callback([&chosen, command] { chosen = command; });
}

void add_verify(CLI::App& verify, Options& options) {
  add_subject_options(verify, options);
  add_seed(verify, options);
  add_rounding(verify, options);
  add_choice(verify, "--game", options.game, {"fuel", "warfare"}, "Whose rules to verify");
  verify.add_option("--junit", options.junit, "Also write JUnit XML")->type_name("FILE");
}

void add_replay(CLI::App& replay, Options& options) {
  replay.add_option("file", options.file, "A scenario or a CSV trace; - is standard input")
      ->required();
  CLI::Option* candidate = add_subject_options(replay, options);
  replay.add_option("--rules", options.rules, "original, epsilon, fixed, or one defect's name")
      ->capture_default_str()
      ->excludes(candidate);
  replay.add_flag("--explain", options.explain, "Say why each point was saved and each death came");
  CLI::Option* table =
      replay.add_option("--vehicles", options.vehicle_table, "The game's vehicle table")
          ->type_name("FILE");
  table->needs(
      replay.add_option("--vehicle", options.vehicle, "A name in that table")->needs(table));
  replay.add_option("--columns", options.columns, "A trace's columns, by heading or number from 1")
      ->type_name("t=Time,x=2,...")
      ->allow_extra_args(false);
  add_choice(replay, "--up", options.up, {"y", "z"}, "The trace's vertical axis");
  replay.add_option("--speed", options.speed, "Drive along a path with no time, in m/s")
      ->check(within(0.001, 10000));
  add_choice(replay, "--angles", options.angles, {"dot", "sed"},
             "How the death rules measure angles");
  add_rounding(replay, options);
}

void add_soak(CLI::App& soak, Options& options) {
  soak.add_option("roads", options.roads, "GeoJSON files; with none, a built-in map");
  add_subject_options(soak, options);
  soak.add_option("--fleet", options.fleet, "Vehicles")
      ->check(within(1, 1e6))
      ->capture_default_str();
  soak.add_option("--hours", options.hours, "Game hours a vehicle")
      ->check(within(1e-4, 1e5))
      ->capture_default_str();
  soak.add_option("--threads", options.threads, "By default, one a core")->check(within(1, 256));
  add_seed(soak, options);
}

void add_epsilon(CLI::App& epsilon, Options& options) {
  epsilon.add_option("--extent", options.extent, "The map reaches this far from 0, in metres")
      ->check(within(1, 1e7))
      ->capture_default_str();
  epsilon.add_option("--poses", options.poses, "Parked poses to try")
      ->check(within(1, 1e7))
      ->capture_default_str();
  add_rounding(epsilon, options);
  add_seed(epsilon, options);
  add_json(epsilon, options);
}

void add_warfare(CLI::App& warfare, Options& options) {
  warfare.add_option("file", options.file, "One situation, or JSON Lines of them");
  add_choice(warfare, "--rules", options.rules, {"original", "fixed"},
             "With or without the defects");
  warfare.add_option("--fix", options.fixes, "The original rules with only these defects fixed")
      ->type_name("ID,...")
      ->allow_extra_args(false);
  warfare.add_option("--parameters", options.parameters, "The mission's Parameters.hpp")
      ->type_name("FILE");
  add_json(warfare, options);
}

void add_commands(CLI::App& app, Options& options, Command& chosen) {
  add_verify(
      add_command(app, chosen, verify_command, "verify",
                  "Judge the rule sets, or your fix, against the invariants",
                  "  respawnlab verify\n"
                  "  respawnlab verify --candidate fix.c --require idle-flat --junit fix.xml\n"
                  "  respawnlab verify --game warfare"),
      options);
  add_command(app, chosen, new_command, "new", "Write the game's unfixed logic as a candidate",
              "  respawnlab new fix.c")
      .add_option("file", options.file, "The file to create")
      ->required();
  add_replay(
      add_command(app, chosen, replay_command, "replay", "Run a scenario or a recorded trace",
                  "  echo 'park for 10 h' | respawnlab replay - --rules original\n"
                  "  respawnlab replay drive.csv --columns t=4,x=1,y=2,z=3 --up z --explain"),
      options);
  add_soak(
      add_command(app, chosen, soak_command, "soak", "Compare how the fixes play on long drives",
                  "  respawnlab soak --html soak.html\n"
                  "  respawnlab soak roads.geojson --fleet 16 --hours 24 --candidate fix.c"),
      options);
  add_epsilon(add_command(app, chosen, epsilon_command, "epsilon",
                          "Find the smallest epsilon that stops parked saves on a map",
                          "  respawnlab epsilon --extent 65530 --rounding down"),
              options);
  add_warfare(
      add_command(app, chosen, warfare_command, "warfare", "Decide a WASP Warfare situation",
                  "  respawnlab warfare situation.json --rules original\n"
                  "  respawnlab warfare --parameters Parameters.hpp"),
      options);
}

/// Before the work, so that a wrong name costs no time and overwrites no input.
void check_outputs(const Options& options) {
  std::vector<std::string> inputs = options.roads;
  inputs.insert(inputs.end(), {options.file, options.candidate, options.vehicle_table});
  for (const std::string& output : {options.html, options.junit}) {
    if (output.empty()) continue;
    for (const std::string& input : inputs) {
      std::error_code missing;
      if (std::filesystem::equivalent(input, output, missing)) {
        throw harness::InputError(output, "this is an input; write to another file");
      }
    }
    harness::check_writable(output);
  }
  if (!options.html.empty() && options.html == options.junit) {
    throw harness::InputError(options.html, "--html and --junit need a file each");
  }
}

int run(int argc, char** argv) {
  Options options{.program = argv[0]};
  Command chosen = nullptr;
  CLI::App app("Reproduces respawn bugs of FUEL and WASP Warfare, and verifies fixes for them.",
               "respawnlab");
  app.set_version_flag("--version", "respawnlab " RESPAWNLAB_VERSION);
  app.require_subcommand(0, 1);
  add_commands(app, options, chosen);
  app.footer(
      "Examples:\n"
      "  respawnlab verify\n"
      "  respawnlab new fix.c && respawnlab verify --candidate fix.c\n"
      "  respawnlab replay --help\n\n"
      "Exit code: 0 all is as it should be, 1 a required invariant is broken, 2 bad usage or "
      "input.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw harness::InputError(harness::printable(error.what()) + "; see --help");
  }
  if (chosen == nullptr) {
    std::fputs(app.help().c_str(), stderr);
    return kExitBadInput;
  }
  if (chosen == warfare_command && !options.fixes.empty()) {
    if (app.get_subcommand("warfare")->count("--rules") > 0 && options.rules == "fixed") {
      throw harness::InputError("--fix applies to --rules original; 'fixed' has every fix already");
    }
    options.rules = "original";
  }
  if (options.game == "warfare") chosen = verify_warfare_command;
  check_outputs(options);
  if (!options.candidate.empty()) harness::restart_under_sanitizer(options.candidate, argv);
  const int code = chosen(options);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw harness::InputError("standard output", "cannot write");
  }
  return harness::interrupted() ? kExitInterrupted : code;
}

}  // namespace
}  // namespace respawn::cli

int main(int argc, char** argv) {
  try {
    return respawn::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("respawnlab: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "respawnlab: %s\n", error.what());
  }
  return respawn::cli::kExitBadInput;
}
