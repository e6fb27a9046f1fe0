#include <filesystem>

#include "harness/cli/command.h"
#include "harness/fuel/candidate/candidate.h"
#include "harness/io/output.h"

namespace respawn::cli {

Command new_command(CLI::App& app) {
  app.description("Write the game's unfixed logic as a candidate");
  app.footer("Examples:\n  respawnlab new fix.c");
  const auto file = std::make_shared<std::string>();
  app.add_option("file", *file, "The file to create")->required();
  return [file](char** argv) {
    std::error_code missing;
    if (std::filesystem::exists(std::filesystem::symlink_status(*file, missing))) {
      throw InputError(*file, "already exists; choose another name");
    }
    write_whole(*file, fuel::unfixed_candidate());
    fmt::print("Wrote {0}, the game's logic with its bugs. Next:\n  {1} verify --candidate {0}\n",
               printable(shell_word(*file)), printable(shell_word(argv[0])));
    return kExitFine;
  };
}

}  // namespace respawn::cli
