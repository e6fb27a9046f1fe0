#pragma once
#include <span>

#include "harness/cli/commands.h"
#include "harness/io/table.h"
#include "harness/picture/sketch.h"
#include "harness/soak/tally.h"

namespace respawn::cli {

struct SoakResult {
  std::string name;
  harness::Tally tally;
  harness::SizeCurve sizes;  ///< Of the first vehicle, if a page is wanted.
  std::string maps;          ///< Likewise.
};

struct SoakReport {
  const Options& options;
  double road_metres;
  std::vector<SoakResult> results;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  void write_page() const;
};

}  // namespace respawn::cli
