#include <filesystem>

#include "harness/cli/command.h"
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/oracle/overrides.h"
#include "harness/io/output.h"

namespace respawn::cli {

namespace {

struct New {
  std::string file;
  bool fixed = false;
  bool driver = false;
  std::vector<std::string> set;

  int run(char** argv) const {
    const fuel::Overrides overrides(set);
    std::error_code ignored;
    if (std::filesystem::exists(std::filesystem::symlink_status(file, ignored)))
      throw InputError(file, "already exists; choose another name");
    const std::string name = printable(shell_word(file)), command = printable(shell_word(argv[0]));
    if (driver) {
      check_writable(file);
      const auto header = std::filesystem::path(file).replace_filename(fuel::kCandidateHeaderPath);
      if (would_replace_content(header) &&
          replaced(contents_of(header), "\r", "") != fuel::kCandidateHeader)
        throw InputError(header, "already exists, with other contents; move it away");
      std::filesystem::create_directory(header.parent_path(), ignored);
      write_whole(header, fuel::kCandidateHeader);
      write_whole(file, fuel::driver_source());
      fmt::print(
          "Wrote {0} and {1}. Build them with your fix by any compiler, as in:\n"
          "  cc -I. fix.c {0} -o fix.exe\n  {2} verify --program ./fix.exe\n",
          name, printable(shell_word(header.string())), command);
      return kExitFine;
    }
    write_whole(file, fuel::starter_from(fixed ? fuel::kFixedTemplate : fuel::kUnfixedTemplate,
                                         overrides.applied_to({}).tuning, overrides.words()));
    fmt::print(
        "Wrote {0}, the game's logic with its bugs{1}. Next:\n  {2} verify --candidate {0}{3}\n",
        name, fixed ? " fixed" : " marked. To pass, fix size-overflow and stationary-save", command,
        overrides.words());
    return kExitFine;
  }
};

}  // namespace

Command new_command(CLI::App& app) {
  app.description("Write the game's respawn logic as a C file for you to fix");
  app.footer(
      "Examples:\n  respawnlab new fix.c\n  respawnlab new fix.c --fixed --set spacing=4\n"
      "  respawnlab new driver.c --driver");
  const auto options = std::make_shared<New>();
  app.add_option("file", options->file, "The file to create")->required();
  app.add_flag("--fixed", options->fixed, "Write our finished fix instead");
  add_set(app, options->set);
  app.add_flag("--driver", options->driver,
               "Write the main() that `verify --program` needs instead")
      ->excludes("--fixed", "--set");
  return std::bind_front(&New::run, options);
}

}  // namespace respawn::cli
