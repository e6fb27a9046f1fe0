#include <filesystem>

#include "harness/cli/command.h"
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/oracle/overrides.h"
#include "harness/io/output.h"

namespace respawn::cli {

Command new_command(CLI::App& app) {
  app.description("Write the game's unfixed logic as a candidate");
  app.footer("Examples:\n  respawnlab new fix.c\n  respawnlab new fix.c --set spacing=4");
  const auto file = std::make_shared<std::string>();
  app.add_option("file", *file, "The file to create")->required();
  const auto set = std::make_shared<std::vector<std::string>>();
  add_set(app, *set);
  return [file, set](char** argv) {
    const fuel::Overrides overrides(*set);
    std::error_code missing;
    if (std::filesystem::exists(std::filesystem::symlink_status(*file, missing))) {
      throw InputError(*file, "already exists; choose another name");
    }
    write_whole(*file, fuel::unfixed_candidate(overrides.applied_to({}).tuning, overrides.words()));
    fmt::print(
        "Wrote {0}, the game's logic with its bugs. A PASS needs size-overflow and stationary-save "
        "mended. Next:\n  {1} verify --candidate {0}{2}\n",
        printable(shell_word(*file)), printable(shell_word(argv[0])), overrides.words());
    return kExitFine;
  };
}

}  // namespace respawn::cli
