#include "harness/check/subjects.h"

namespace respawn::harness {
namespace {

class CoreSubject final : public Subject {
 public:
  CoreSubject(const fuel::Tuning& tuning, const VehicleParams& params, std::string simd)
      : tuning_(tuning), params_(params), simd_(std::move(simd)), fleet_(0, tuning_, simd_) {}

  void open() override {
    fleet_ = fuel::Fleet(1, tuning_, simd_);
    fleet_.set_params(0, params_);
  }
  void save(const VehicleState& vehicle, const World& world) override {
    frame_.set(0, vehicle);
    frame_.survey(0, world, tuning_);
    saves_ += fleet_.save(frame_);
  }
  void clear() override { fleet_.clear(0); }
  Death check_death(const VehicleState& vehicle, float dt) override {
    frame_.set(0, vehicle);
    const Causes causes = fleet_.check_deaths(frame_, dt)[0];
    return {causes, fuel::plays_cutscene(causes) ? 1 : 0};
  }
  Respawn respawn(const VehicleState& vehicle, const World& /*world*/) override {
    return fleet_.respawn(0, vehicle);
  }
  [[nodiscard]] std::optional<std::uint64_t> saves() const override { return saves_; }
  [[nodiscard]] std::size_t size() const override { return fleet_.entry_count(0); }
  [[nodiscard]] vec3 at(std::size_t index) const override { return fleet_.entry(0, index); }

 private:
  fuel::Tuning tuning_;
  VehicleParams params_;
  std::string simd_;
  fuel::Fleet fleet_;
  fuel::Frame frame_{1};
  std::uint64_t saves_ = 0;
};

}  // namespace

void ModelSubject::open() {
  earlier_saves_ += list_.saves();
  list_ = ListModel(rules_);
  death_.zero_timers();
}

void ModelSubject::save(const VehicleState& vehicle, const World& world) {
  list_.tick(vehicle, world);
  if (list_.wrapped()) {
    throw SubjectFault("entry 65,536 wraps the 16-bit size to 0, so the game reads entry -1");
  }
}

Respawn ModelSubject::respawn(const VehicleState& vehicle, const World& /*world*/) {
  death_.zero_timers();
  return list_.respawn(vehicle);
}

bool core_has(const Rules& rules) { return rules.defects.empty() && rules.angles == Angles::kDot; }

fuel::Tuning tuning_for(const Rules& rules) {
  fuel::Tuning tuning{.capacity = rules.capacity, .epsilon = rules.epsilon};
  if (rules.epsilon > 0) tuning.travel_gate = 0;
  return tuning;
}

std::unique_ptr<Subject> make_subject(const Rules& rules, const VehicleParams& params,
                                      const std::string& simd) {
  if (core_has(rules)) return std::make_unique<CoreSubject>(tuning_for(rules), params, simd);
  return std::make_unique<ModelSubject>(rules, params);
}

}  // namespace respawn::harness
