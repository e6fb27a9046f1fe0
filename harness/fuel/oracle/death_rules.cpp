// The claims about a death itself.
#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {

constexpr unsigned kLandings = kLandingPitch | kLandingRoll;

void TimerHistory::add(const FrameInput& input, const Tuning& tuning) {
  const VehicleState& vehicle = input.vehicle;
  unsigned now = vehicle.on_ground ? 0 : kLandings;
  if (vehicle.too_close) now |= kProximity;
  if (sed(vehicle.up, vehicle.normal) >= tuning.side_sed) now |= kOnSide;
  // A landing reads the air time of the frame before.
  const unsigned before_landing = just_started & kLandings;
  just_started = smooth_seconds > 1 - 1e-6 ? now & ~running : 0;
  unfair = (just_started & ~kLandings) | before_landing;
  running = now;
  smooth_seconds = input.dt <= kMaxTimerStep / 4 ? smooth_seconds + input.dt : 0;
}

CheckResult fair_timers(const Call& call, InvariantState& /*state*/) {
  const Tuning& tuning = call.tuning;
  unsigned judged = call.rules.params.landing_air_time >= kMaxTimerStep ? kLandings : 0;
  if (tuning.close_time >= kMaxTimerStep) judged |= kProximity;
  if (std::min(tuning.side_time_slow, tuning.side_time_fast) >= kMaxTimerStep) judged |= kOnSide;
  if ((call.death.causes & judged) == 0) return kNotExercised;
  const auto unfair = static_cast<Causes>(call.death.causes & judged & call.past.timers.unfair);
  if (unfair == 0) return kHolds;
  return Finding{"no death for what has lasted one frame, however long that frame is",
                 fmt::format("one long frame kills ({})", joined(cause_names(unfair)))};
}

/// A game plays by a frame's causes, so they must not be both a switch and a death.
CheckResult one_death(const Call& call, InvariantState& /*state*/) {
  if (call.kind != Call::kRespawn) return kNotExercised;
  const auto [causes, cutscenes] = call.death;
  const bool switches = (causes & kSwitch) != 0;
  if (switches ? causes == kSwitch && cutscenes == 0 : cutscenes == 1) return kHolds;
  return Finding{switches ? "a switch alone, with no cutscene" : "one cutscene",
                 fmt::format("{} for {}",
                             count_of(static_cast<std::uint64_t>(cutscenes), "cutscene plays",
                                      "cutscenes play"),
                             joined(cause_names(causes), " with "))};
}

}  // namespace respawn::fuel
