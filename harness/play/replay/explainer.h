#pragma once
#include "harness/io/output.h"
#include "harness/play/replay/margins.h"

namespace respawn::fuel {

/// Says why each point was saved or skipped and why the vehicle died. Core gives no reasons, so
/// they come from the model, which follows the run. A candidate is set beside the game.
class Explainer {
 public:
  Explainer(const Rules& rules, bool is_candidate, Rounding rounding, Spool& out)
      : rules_(rules), rounding_(rounding), out_(out) {
    if (!is_candidate) list_.emplace(rules);
  }

  /// A call on a candidate, in the frame that comes next.
  void add(const Call& call);
  void add(const FrameResult& result, const Readings& readings);

 private:
  void explain_tick(const TickReport& report, const VehicleState& vehicle);
  void explain_death(const FrameResult& result, const Respawn& respawn, const Readings& readings);
  void print(const std::string& line) { out_.write(line + "\n"); }

  Rules rules_;
  std::optional<ListModel> list_;  // none for a candidate
  Rounding rounding_;
  Spool& out_;
  std::string tick_, respawn_;  // what is said of a candidate's calls, until their frame comes
};

}  // namespace respawn::fuel
