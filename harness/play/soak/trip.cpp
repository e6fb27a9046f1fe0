#include "harness/play/soak/trip.h"

#include "harness/play/replay/troubles.h"

namespace respawn::fuel {
namespace {

bool kills(vec3 at, const World& world, const Rules& rules) {
  return !is_finite(at) || out_of_area(at, rules.tuning) ||
         (world.is_water(at) && !rules.params.drives_on_water);
}

/// A subject that has just chosen a deadly place is taken to go on by the game's own search.
double deaths_until_safe(const FrameResult& frame, const Rules& rules) {
  double deaths = 1;
  for (Choice choice{frame.respawn.value().position, frame.list_size};
       kills(choice.at, frame.world, rules); ++deaths) {
    const std::size_t before = choice.size_after;
    choice = games_respawn(frame.past.list, before, choice.at, rules.tuning);
    if (choice.size_after == before) return INFINITY;
  }
  return deaths;
}

}  // namespace

Trip::Trip(Subject& subject, std::size_t vehicle, RunOptions options, bool sketch)
    : subject_(subject), vehicle_(vehicle), options_(std::move(options)) {
  options_.on_frame = [this](const FrameResult& frame) { count(frame); };
  if (sketch && vehicle == 0) tally_.sketch.emplace(subject.rules().tuning);
}

void Trip::start(const Journey& journey) {
  if (at_games_values != nullptr) at_games_values->start(journey);
  if (clock_.due(journey.input().time) && !run_ && !retired_) run_.emplace(subject_, options_);
}

void Trip::play(const Journey& journey) {
  if (at_games_values != nullptr) at_games_values->play(journey);
  respawned_at_.reset();
  if (!retired_) ++tally_.frames;
  if (!run_) return;
  FrameInput input = journey.input();
  input.spared = dead_ = dead_ && journey.in_hazard(subject_.rules().tuning);
  respawned_at_ = run_->play(input, journey.world());
  const auto compare = [&](const Trip* other, Moves& moves) {
    if (respawned_at_ && other != nullptr && other->respawned_at_)
      moves.compare(*other->respawned_at_, *respawned_at_, input.time, vehicle_);
  };
  compare(original, tally_.moved);
  compare(at_games_values, tally_.games.moves);
  if (run_->ended()) end_run();
}

void Trip::end_run() {
  if (!run_) return;
  const Outcome outcome = run_->finish();
  run_.reset();
  // A subject that cannot even make a list has no journey left to be judged on.
  retired_ = outcome.frames == 0;
  if (!retired_ || tally_.overflows == 0) tally_.add(outcome, vehicle_);
}

const Tally& Trip::finish() {
  end_run();
  if (at_games_values != nullptr) tally_.games.totals = at_games_values->finish().totals;
  return tally_;
}

void Trip::count(const FrameResult& frame) {
  if (tally_.sketch) tally_.sketch->add(frame);
  tally_.totals.add(frame);
  if (!frame.respawn) return;
  dead_ = true;
  tally_.respawns.add(distance_between(frame.respawn->position, frame.input.vehicle.position));
  if (kills(frame.respawn->position, frame.world, subject_.rules())) count_loop(frame);
}

void Trip::count_loop(const FrameResult& frame) {
  const Rules& rules = subject_.rules();
  ++tally_.deadly_respawns;
  if (!frame.past.list.is_exact() || frame.past.list.size() != frame.list_size)
    return;  // it crashed
  const double deaths = deaths_until_safe(frame, rules);
  if (deaths < kDeathsOfALoop || tally_.loops++ >= Tally::kListed) return;
  const char* hazard = hazard_of(frame, rules);
  const std::string what =
      fmt::format("it respawns {} at {}, because {}", hazard != nullptr ? hazard : "out of area",
                  describe(frame.respawn.value().position), why_no_better(frame, rules.tuning));
  tally_.first_loops.insert(
      {{frame.input.time, vehicle_, what}, deaths, frame.input.vehicle.position});
}

}  // namespace respawn::fuel
