#include "harness/fuel/scenario/rescaler.h"

#include <numeric>

#include "harness/fuel/scenario/reshape.h"

namespace respawn::fuel {
namespace {

Rate reduced(std::uint32_t frames, std::uint32_t seconds) {
  const std::uint32_t common = std::gcd(frames, seconds);
  return {frames / common, seconds / common};
}

/// Up to whole hundredths of a second, so that no frame comes before its tick.
Rate rate_of_ticks(float interval) {
  const double hundredths = std::ceil(100.0 * interval * (1 - 0x1p-24));
  return reduced(100, static_cast<std::uint32_t>(std::min<double>(hundredths, Rate::kMaxSeconds)));
}

}  // namespace

ScenarioRescaler::ScenarioRescaler(const Rules& rules)
    : plain_(rules),
      ticks_(rate_of_ticks(rules.tuning.save_interval)),
      lift_(has_floor(rules.tuning)
                ? std::max(0.0f, std::ceil(rules.tuning.min_y + 1 + farthest_ahead(rules.tuning)))
                : 0) {
  Tuning& tuning = plain_.tuning;
  tuning.save_interval = 1;
  tuning.min_y -= lift_;
  for (float* timer : {&tuning.side_time_slow, &tuning.side_time_fast, &tuning.close_time,
                       &plain_.params.landing_air_time})
    *timer = static_cast<float>(*timer * ticks_);
}

Scenario ScenarioRescaler::operator()(Scenario scenario) const {
  if (lift_ > 0) {
    state_first_pose(scenario);
    translate(scenario, {0, lift_, 0});
  }
  const Rate rate = reduced(scenario.rate.frames * ticks_.frames, ticks_.seconds);
  if (ticks_ == Rate{} || rate.frames > Rate::kMaxFrames) return scenario;
  scenario.rate = rate;
  for (Region& region : scenario.regions) {
    region.from = region.from / ticks_;
    region.until = region.until / ticks_;
  }
  for_each_step(scenario.steps, [&](Step& step) {
    step.seconds = step.seconds / ticks_;
    step.speed = static_cast<float>(step.speed * ticks_);
    if (step.action == Action::kSpin) step.amount = static_cast<float>(step.amount * ticks_);
  });
  return scenario;
}

}  // namespace respawn::fuel
