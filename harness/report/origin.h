#pragma once
#include <optional>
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

/// This process's, which is set once the options are read.
Origin& origin();

/// `report` with the warnings so far, the origin, and whether the run was interrupted.
Json stamped(Json report);

/// Stamped, on standard output.
void print_report(Json report);

}  // namespace respawn
