#include "harness/check/run.h"

#include "harness/scenario/player.h"

namespace respawn::harness {

template <class Steps>
void Run::guarded(Steps steps) {
  try {
    const RoundingScope rounding(options_.rounding);
    steps();
  } catch (const SubjectFault& fault) {
    checker_.on_fault(fault);
  }
  ended_ = checker_.ended() || (options_.stop_at_first_break && checker_.found_any());
}

Run::Run(Subject& subject, RunOptions options)
    : subject_(subject), options_(std::move(options)), checker_(outcome_, options_.judged) {
  guarded([&] {
    subject_.open();
    checker_.at_end(subject_);
  });
}

void Run::take_steps(const Moment& moment, const World& world, FrameResult& result) {
  const VehicleState& vehicle = moment.vehicle;
  if (moment.clears) {
    subject_.clear();
    checker_.after_clear(subject_);
  }
  if (result.ticked && !checker_.ended()) {
    subject_.save(vehicle, world);
    result.change = checker_.after_save(subject_, vehicle, world);
  }
  if (checker_.ended()) return;

  result.death = subject_.check_death(vehicle, moment.dt);
  if (result.death.causes == 0) return;
  checker_.after_death(result.death);
  checker_.before_respawn(subject_);
  if (checker_.ended()) return;
  result.respawn = subject_.respawn(vehicle, world);
  checker_.after_respawn(subject_, vehicle, world, result.respawn->position);
}

std::optional<vec3> Run::play(const Moment& moment, const World& world) {
  if (ended_) return std::nullopt;
  ++outcome_.frames;
  checker_.locate(moment.time, moment.line);
  FrameResult result{.ticked = clock_.due(moment.time)};
  guarded([&] { take_steps(moment, world, result); });
  result.list_size = subject_.saves() ? subject_.size() : outcome_.list_size;
  for (Observer* observer : options_.observers) observer->observe(moment, world, result);
  if (!result.respawn) return std::nullopt;
  return result.respawn->position;
}

void Run::restart() {
  guarded([&] {
    checker_.at_end(subject_);
    subject_.open();
    checker_.restart();
    checker_.at_end(subject_);
  });
  for (Observer* observer : options_.observers) observer->restart();
}

Outcome Run::finish() {
  if (const std::optional<std::uint64_t> saves = subject_.saves()) {
    outcome_.saves = *saves - earlier_saves_;
    outcome_.list_size = subject_.size();
    outcome_.peak_size = std::max(outcome_.peak_size, outcome_.list_size);
  }
  guarded([&] {
    checker_.at_end(subject_);
    if (!checker_.ended()) subject_.close();
  });
  return outcome_;
}

Outcome run(Subject& subject, const Scenario& scenario, const RunOptions& options) {
  Run running(subject, options);
  play(scenario, running);
  return running.finish();
}

}  // namespace respawn::harness
