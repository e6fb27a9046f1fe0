#pragma once
#include <span>

#include "harness/cli/contender.h"
#include "harness/io/output.h"
#include "harness/io/table.h"
#include "harness/picture/sketch.h"

namespace respawn::cli {

/// Writes a replay's report as the run goes, so that its length costs no memory.
class ReplayReport final : public harness::Observer {
 public:
  ReplayReport(const Contender& contender, const Options& options, harness::Spool& out);

  void observe(const harness::Moment& moment, const fuel::World& world,
               const harness::FrameResult& result) override;
  void finish(const harness::Outcome& outcome, harness::Invariants required);
  void write_page(const harness::Outcome& outcome, const harness::Sketch& sketch,
                  std::span<const harness::Region> regions) const;

 private:
  [[nodiscard]] std::string summary(const harness::Outcome& outcome) const;

  const Contender& contender_;
  const Options& options_;
  harness::Spool& out_;
  harness::Table first_respawns_;
  std::uint64_t respawns_ = 0;
};

}  // namespace respawn::cli
