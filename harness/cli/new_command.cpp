#include <fmt/format.h>

#include <filesystem>

#include "harness/candidate/sources.h"
#include "harness/cli/commands.h"
#include "harness/io/input_error.h"
#include "harness/io/output.h"
#include "harness/io/text.h"

namespace respawn::cli {

int new_command(const Options& options) {
  using namespace harness;
  std::error_code missing;
  if (std::filesystem::exists(std::filesystem::symlink_status(options.file, missing))) {
    throw InputError(options.file, "already exists; choose another name");
  }
  write_whole(options.file, unfixed_candidate());
  const std::string file = printable(shell_word(options.file));
  fmt::print("Wrote {}, the game's logic with its bugs. Next:\n  {} verify --candidate {}\n", file,
             printable(shell_word(options.program)), file);
  return kExitFine;
}

}  // namespace respawn::cli
