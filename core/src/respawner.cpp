#include "respawn/fuel/respawner.h"

namespace respawn::fuel {

Respawner::Respawner(const VehicleParams& params, const Tuning& tuning)
    : tuning_(tuning), fleet_(1, tuning) {
  set_params(params);
}

std::optional<Respawner::Death> Respawner::update(double time, const VehicleState& state,
                                                  const World& world) {
  const auto dt = static_cast<float>(time - previous_time_.value_or(time));
  previous_time_ = time;

  frame_.set(0, state);
  if (clock_.due(time)) {
    frame_.survey(0, world, tuning_);
    fleet_.save(frame_);
  }
  const Causes causes = fleet_.check_deaths(frame_, dt)[0];
  if (causes == 0) return std::nullopt;
  return Death{causes, fleet_.respawn(0, state)};
}

}  // namespace respawn::fuel
