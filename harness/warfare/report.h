// What the command `warfare` prints.
#pragma once
#include "harness/warfare/parameters.h"
#include "harness/warfare/rules.h"

namespace respawn::warfare {

/// The command's options, as they were given.
struct ReportOptions {
  std::string file;
  std::string rules;
  std::vector<std::string> fixes;
  std::vector<std::string> require;
  bool threeway = false;
  bool check = false;
  bool json = false;
};

/// The lobby's settings, and those of `unfixed` that they expose.
void print_settings(const ReportOptions& options, const ParameterFile& lobby, Defects unfixed);

/// False if --check finds a difference, or an invariant of --require is broken.
bool print_decisions(const ReportOptions& options, const Parameters& lobby, Defects defects);

}  // namespace respawn::warfare
