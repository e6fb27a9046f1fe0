#include "race.h"

namespace race {
namespace {

constexpr int kStepsALevel = 8 * kStepsAMinute;
constexpr int kStepsBeforeTheBridgeFalls = 3 * kStepsAMinute;

}  // namespace

Race::Race(std::uint32_t seed) : random_(seed) {
  for (std::size_t i = 0; i < kCarCount; ++i) {
    cars_.emplace_back(physics_.world);
    drivers_.emplace_back(random_());
  }
  start_level();
}

void Race::start_level() {
  level_.set_bridge(true);
  for (std::size_t i = 0; i < kCarCount; ++i) {
    cars_[i].place(Level::grid_position(i), Level::kGridHeading, world_);
    drivers_[i].start_again();
    // Or a car would respawn where it drove before the restart. This also restores the default
    // VehicleParams, so a game with its own calls set_params() next.
    fleet_.reset(i);
    states_[i] = cars_[i].state(world_);
  }
  // The clock may start again: core treats a time that goes back as a restart.
  time_ = 0;
  level_steps_ = 0;
}

void Race::step(const std::function<void(const RaceFrame&)>& watch) {
  const bool restarts_now = level_steps_ == kStepsALevel;
  if (restarts_now) {
    start_level();
    ++restarts;
  }
  ++level_steps_;
  time_ += kStep;
  // Core needs no word of a pause: one long frame adds little to its timers.
  if (random_() % (2 * kStepsAMinute) == 0) {
    time_ += static_cast<double>(1 + random_() % 30);
    ++pauses;
  }

  for (std::size_t i = 0; i < kCarCount; ++i) {
    drivers_[i].drive(cars_[i], states_[i], level_);
    if (level_steps_ > kStepsBeforeTheBridgeFalls && Level::is_over_the_lake(states_[i].position))
      level_.set_bridge(false);
  }
  physics_.world.stepSimulation(kStep, 0);
  for (std::size_t i = 0; i < kCarCount; ++i) {
    cars_[i].take_damage();
    states_[i] = cars_[i].state(world_);
    states_[i].reset = drivers_[i].wants_reset();
  }

  const std::span<const fuel::Fleet::Death> deaths = fleet_.update(time_, states_, world_);
  watch({time_, restarts_now, states_, world_, deaths});
  respawn(deaths);
}

void Race::respawn(std::span<const fuel::Fleet::Death> deaths) {
  for (const auto& [car, causes, respawn] : deaths) {
    cars_[car].place(respawn.position, fleet_.heading(car), world_);
    drivers_[car].start_again();
    states_[car] = cars_[car].state(world_);
  }
  for (const auto& [car, causes, respawn] : deaths) {
    if (states_[car].underwater > 0 || !world_.exists(respawn.position) ||
        cars_[car].is_inside_a_wall_or_a_car())
      ++bad_placements;
  }
}

}  // namespace race
