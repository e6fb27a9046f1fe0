#include "harness/soak/contestant.h"

namespace respawn::harness {

Death Contestant::check_death(const VehicleState& state, float dt) {
  const Death death = subject_.check_death(state, dt);
  if (!journey_.in_trouble()) already_dead_ = false;
  if (death.causes == 0 || already_dead_) return {};
  already_dead_ = true;
  return death;
}

void Contestant::start() {
  // Starting on a whole second keeps its ticks in step with the other subjects'.
  const double time = journey_.moment().time;
  if (run_ || retired_ || time != std::floor(time)) return;
  RunOptions options{.observers = {this}};
  if (watcher_ != nullptr) options.observers.push_back(watcher_);
  run_.emplace(static_cast<Subject&>(*this), std::move(options));
}

void Contestant::play(const Contestant& original) {
  respawned_at_.reset();
  if (!retired_) ++tally_.frames;
  if (!run_) return;
  run_->play(journey_.moment(), journey_.world());
  if (respawned_at_ && original.respawned_at_ && *respawned_at_ != *original.respawned_at_) {
    tally_.moved.add(distance_between(*respawned_at_, *original.respawned_at_));
  }
  if (run_->ended()) end_run();
}

void Contestant::observe(const Moment& moment, const World& world, const FrameResult& result) {
  if (!result.respawn) return;
  const vec3 position = result.respawn->position;
  respawned_at_ = position;
  tally_.respawns.add(distance_between(position, moment.vehicle.position));
  if (!is_finite(position) || out_of_area(position) || world.is_water(position)) ++tally_.loops;
  for (std::size_t bit = 0; bit < tally_.deaths.size(); ++bit) {
    tally_.deaths[bit] += (result.death.causes >> bit) & 1U;
  }
}

void Contestant::end_run() {
  if (!run_) return;
  const Outcome outcome = run_->finish();
  run_.reset();
  // A subject that cannot even make a list has no journey left to be judged on.
  retired_ = outcome.frames == 0;
  if (retired_ && tally_.overflows > 0) return;
  tally_.saves += outcome.saves;
  tally_.peak_size = std::max(tally_.peak_size, outcome.peak_size);
  for (const Invariant invariant : kInvariants.values()) {
    const std::optional<Violation>& violation = outcome.violations[invariant];
    if (!violation) continue;
    const Incident incident{violation->time, vehicle_, violation->happened};
    tally_.add_violation(invariant, incident);
    if (invariant == Invariant::kInBounds) tally_.add_overflow(incident);
  }
}

const Tally& Contestant::finish() {
  end_run();
  return tally_;
}

}  // namespace respawn::harness
