// A report takes the place only of an empty file or an earlier report, unless --force is given.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/io/json.h"

namespace respawn {

/// How to repeat this run. Every JSON and HTML report carries it.
struct Origin {
  std::string version;
  std::optional<std::uint64_t> seed;  ///< None if nothing is drawn at random.
  std::vector<std::string> inputs;
  std::string command;
  bool force = false;  ///< Whether a report may replace any file.
};

/// Set once the options are read.
inline Origin this_run;

/// `report` with the warnings so far, the origin, and whether the run was interrupted.
Json with_origin(Json report);

/// Stamped, on standard output.
void print_report(Json report);

/// Throws InputError unless a report may and can be written there. A page, a JUnit file or a JSON
/// report of any release may be replaced, but not one that holds other results beside ours.
void check_report_path(const std::string& path);

/// Checks again, since a run may be long. The file appears whole or not at all.
void write_report(const std::string& path, std::string_view text);

}  // namespace respawn
