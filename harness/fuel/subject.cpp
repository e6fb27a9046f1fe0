#include "harness/fuel/subject.h"

#include "harness/isolate/watch.h"

namespace respawn::fuel {
namespace {

/// The only lane of a fleet of its own.
class CoreSubject final : public LaneSubject {
 public:
  CoreSubject(const Rules& rules, std::string_view simd)
      : LaneSubject(rules, std::make_shared<CoreFleet>(1, rules, simd), 0) {}

  void open() override { *core_ = CoreFleet(1, rules(), core_->fleet.instruction_set()); }
  void save(const VehicleState& vehicle, const World& world) override {
    core_->frame.set(0, vehicle);
    core_->frame.survey(0, world, rules().tuning);
    saves_ += core_->fleet.save(core_->frame);
  }
  Death check_death(const VehicleState& vehicle, float dt) override {
    core_->frame.set(0, vehicle);
    core_->causes = core_->fleet.check_deaths(core_->frame, dt);
    return LaneSubject::check_death(vehicle, dt);
  }
  std::optional<std::uint64_t> saves() const override { return saves_; }

 private:
  std::uint64_t saves_ = 0;
};

}  // namespace

void ModelSubject::open() {
  earlier_saves_ += list_.saves();
  list_ = ListModel(rules());
  zero_timers();
}

void ModelSubject::save(const VehicleState& vehicle, const World& world) {
  list_.tick(vehicle, world);
  if (list_.wrapped()) {
    throw SubjectFault("entry 65,536 wraps the 16-bit size to 0, so the game reads entry -1");
  }
}

Respawn ModelSubject::respawn(const VehicleState& vehicle, const World& /*world*/) {
  zero_timers();
  return list_.respawn(vehicle);
}

CoreFleet::CoreFleet(std::size_t vehicles, const Rules& rules, std::string_view simd)
    : fleet(vehicles, rules.tuning, simd), frame(vehicles) {
  for (std::size_t lane = 0; lane < vehicles; ++lane) fleet.set_params(lane, rules.params);
}

Death LaneSubject::check_death(const VehicleState& /*vehicle*/, float /*dt*/) {
  const Causes causes = core_->causes[lane_];
  return {causes, plays_cutscene(causes) ? 1 : 0};
}

std::unique_ptr<Subject> make_subject(const Rules& rules, std::string_view simd) {
  if (core_has(rules)) return std::make_unique<CoreSubject>(rules, simd);
  return std::make_unique<ModelSubject>(rules);
}

}  // namespace respawn::fuel
