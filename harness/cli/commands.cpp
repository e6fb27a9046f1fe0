#include "harness/cli/command.h"
#include "harness/io/output.h"
#include "harness/io/stop.h"
#include "harness/report/report_file.h"

namespace respawn::cli {
namespace {

constexpr int kExitSignalled = 128;

bool is_among(const CLI::Option& option, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, option.get_name()) > 0;
}

std::vector<std::string> values_of(const CLI::App& command,
                                   std::initializer_list<std::string_view> names) {
  std::vector<std::string> values;
  for (const CLI::Option* option : command.get_options()) {
    if (is_among(*option, names))
      std::ranges::remove_copy(option->results(), std::back_inserter(values), "");
  }
  return values;
}

/// Without the options that cannot change the result, so that equal runs give equal reports.
Origin origin_of(const CLI::App& command) {
  Origin origin{RESPAWNLAB_VERSION};
  origin.inputs = values_of(
      command, {"file", "roads", "--candidate", "--vehicles", "--parameters", "--corpus"});
  const CLI::Option* force = command.get_option_no_throw("--force");
  origin.force = force != nullptr && force->as<bool>();
  std::vector<std::string> words{"respawnlab", command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    if (is_among(*option, {"--html", "--junit", "--out", "--force", "--threads"})) continue;
    const std::string name = option->get_name();
    std::vector<std::string> values = option->results();
    if (name == "--seed") {
      values.resize(1, option->get_default_str());
      origin.seed = std::stoull(values[0]);
    }
    for (const std::string& value : values) {
      if (option->get_positional()) {
        words.push_back(shell_word(value.starts_with('-') && value != "-" ? "./" + value : value));
      } else if (option->get_expected() == 0) {
        words.push_back(name);
      } else {
        words.push_back(name + (value.starts_with('-') ? "=" : " ") + shell_word(value));
      }
    }
  }
  origin.command = joined(words, " ");
  return origin;
}

/// Before the work, so that none is wasted.
void check_outputs(const CLI::App& command) {
  const std::vector<std::string> outputs = values_of(command, {"--html", "--junit", "--out"});
  if (outputs.size() == 2 && are_one_output(outputs[0], outputs[1]))
    throw InputError(outputs[1], "--html and --junit need a file each");
  for (const std::string& path : outputs) {
    check_report_path(path);
    if (path != "/dev/null" && is_standard_output(path) && !values_of(command, {"--json"}).empty())
      throw InputError(path, "this is standard output, which holds only the JSON with --json");
  }
}

/// Leaves out which options need or exclude others. A mistake there gets its own message.
struct HelpFormatter final : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_type_size() == 0 || option->get_positional()) return "";
    const std::string usual = option->get_default_str();
    return " " + replaced(option->get_type_name(), "TEXT:", "") +
           (usual.empty() ? "" : " [" + usual + "]");
  }
};

int run(int argc, char** argv) {
  CLI::App app("Reproduces respawn bugs of FUEL and WASP Warfare, and verifies fixes for them.",
               "respawnlab");
  app.set_version_flag("--version", "respawnlab " RESPAWNLAB_VERSION);
  app.formatter(std::make_shared<HelpFormatter>());
  app.require_subcommand(0, 1);
  Command chosen;
  for (const auto& [name, declare] : {std::pair{"verify", &verify_command},
                                      {"fuzz", &fuzz_command},
                                      {"bench", &bench_command},
                                      {"new", &new_command},
                                      {"replay", &replay_command},
                                      {"soak", &soak_command},
                                      {"epsilon", &epsilon_command},
                                      {"warfare", &warfare_command}}) {
    CLI::App& subcommand = *app.add_subcommand(name);
    subcommand.callback([&chosen, command = declare(subcommand)] { chosen = command; });
  }
  app.footer(
      "Examples:\n"
      "  respawnlab new fix.c && respawnlab verify --candidate fix.c\n"
      "  respawnlab verify --help\n\n"
      "Exit code: 0 passed, 1 a check failed, 2 bad usage or input.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()) + "; see --help");
  }
  if (!chosen) {
    std::fputs(app.help().c_str(), stderr);
    return kExitBadInput;
  }
  this_run = origin_of(*app.get_subcommands().front());
  check_outputs(*app.get_subcommands().front());
  const int code = chosen(argv);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw InputError("standard output", "cannot write");
  return interrupted() ? kExitSignalled + interruption() : code;
}

}  // namespace
}  // namespace respawn::cli

/// The command is a shared library, so that a runner with a sanitizer linked in can start it too.
extern "C" [[gnu::visibility("default")]] int respawnlab_main(int argc, char** argv) {
  respawn::tidy_up_at_sudden_end();
  try {
    return respawn::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("respawnlab: out of memory\n", stderr);
  } catch (const std::exception& error) {
    // Such as of a compiler that was stopped, which is no fault of the input.
    if (respawn::interrupted()) return respawn::cli::kExitSignalled + respawn::interruption();
    std::fprintf(stderr, "respawnlab: %s\n", error.what());
  }
  return respawn::cli::kExitBadInput;
}
