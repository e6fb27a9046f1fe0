#pragma once
#include <functional>

#include "harness/check/run.h"
#include "harness/model/list_model.h"

namespace respawn::cli {

/// Says why each point was saved or skipped and why the vehicle died. Core gives no reasons, so
/// they come from the model, which follows the run; of a candidate it tells what it can see.
class Explainer final : public harness::Observer {
 public:
  using Print = std::function<void(const std::string& line)>;

  /// `rules` is empty for a candidate.
  Explainer(const std::optional<harness::Rules>& rules, harness::Angles angles,
            const fuel::VehicleParams& params, harness::Rounding rounding, Print print);

  void observe(const harness::Moment& moment, const fuel::World& world,
               const harness::FrameResult& result) override;
  void restart() override;

 private:
  void explain_tick(const harness::TickReport& report, const fuel::VehicleState& vehicle);
  void explain_candidate_tick(const harness::Change& change, const fuel::VehicleState& vehicle,
                              const fuel::World& world);
  void explain_death(const fuel::VehicleState& vehicle, const harness::FrameResult& result);

  std::optional<harness::Rules> rules_;
  std::optional<harness::ListModel> list_;
  harness::DeathModel death_;
  harness::Rounding rounding_;
  Print print_;
};

}  // namespace respawn::cli
