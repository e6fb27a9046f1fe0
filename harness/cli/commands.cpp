#include "harness/cli/command.h"
#include "harness/io/progress.h"

namespace respawn::cli {
namespace {

constexpr int kExitBadInput = 2;
constexpr int kExitInterrupted = 130;

int run(int argc, char** argv) {
  CLI::App app("Reproduces respawn bugs of FUEL and WASP Warfare, and verifies fixes for them.",
               "respawnlab");
  app.set_version_flag("--version", "respawnlab " RESPAWNLAB_VERSION);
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
      "  respawnlab verify\n"
      "  respawnlab new fix.c && respawnlab verify --candidate fix.c\n"
      "  respawnlab fuzz --candidate fix.c && respawnlab bench --candidate fix.c\n"
      "  respawnlab replay --help\n\n"
      "Exit code: 0 all is as it should be, 1 a required invariant is broken, 2 bad usage or "
      "input.");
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
  const int code = chosen(argv);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw InputError("standard output", "cannot write");
  return interrupted() ? kExitInterrupted : code;
}

}  // namespace
}  // namespace respawn::cli

/// The command is a shared library, so that a runner with a sanitizer linked in can start it too.
extern "C" [[gnu::visibility("default")]] int respawnlab_main(int argc, char** argv) {
  try {
    return respawn::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("respawnlab: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "respawnlab: %s\n", error.what());
  }
  return respawn::cli::kExitBadInput;
}
