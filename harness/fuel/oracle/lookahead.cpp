// A round trip to a subject in another process costs far more than a tick. Until the vehicle dies,
// the calls do not depend on the subject's answers, so it is told of them ahead of the run.
#include "harness/fuel/oracle/run.h"

namespace respawn::fuel {

/// False if the frames that wait must be played now.
bool Run::put_off(const FrameInput& input, const ScenarioWorld& world) {
  constexpr std::size_t kMaxFrames = 4096;
  waiting_.push_back({input, world});
  const bool ticks = clock_ahead_.due(input.time);
  const RoundingScope rounding(options_.rounding);
  const bool dies = deaths_ahead_.check(input.vehicle, input.dt).causes != 0;
  if (dies) deaths_ahead_.zero_timers();
  const bool has_room = subject_.expect(input, world, {ticks, dies, unwatched_depth_ == 0});
  return has_room && !dies && waiting_.size() < kMaxFrames;
}

/// Only the last frame that waits can have a respawn.
std::optional<vec3> Run::catch_up() {
  std::optional<vec3> respawn;
  for (const auto& [input, world] : waiting_)
    respawn =
        input.open_ground ? play_now(input, OpenGround(world.ground())) : play_now(input, world);
  if (!waiting_.empty()) ++batches_;
  waiting_.clear();
  return respawn;
}

}  // namespace respawn::fuel
