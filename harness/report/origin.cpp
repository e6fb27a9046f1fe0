#include "harness/report/origin.h"

#include <fmt/format.h>

#include "harness/io/output.h"
#include "harness/io/stop.h"

namespace respawn {

Origin& origin() {
  static Origin of_this_process;
  return of_this_process;
}

Json stamped(Json report) {
  const auto& [version, seed, inputs, command, force] = origin();
  report["warnings"] = warnings_given();
  report["version"] = version;
  report["seed"] = seed ? Json(*seed) : Json();
  report["inputs"] = inputs;
  report["command"] = command;
  report["interrupted"] = interrupted();
  return report;
}

void print_report(Json report) { fmt::print("{}\n", dump(stamped(std::move(report)), 2)); }

}  // namespace respawn
