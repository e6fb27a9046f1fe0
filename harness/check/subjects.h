#pragma once
#include <memory>
#include <string>

#include "harness/check/subject.h"
#include "harness/model/list_model.h"
#include "respawn/fuel/fleet.h"

namespace respawn::harness {

class ModelSubject final : public Subject {
 public:
  explicit ModelSubject(const Rules& rules, const VehicleParams& params = {})
      : rules_(rules), list_(rules), death_(rules, params) {}

  void open() override;
  /// Throws SubjectFault at the tick that wraps the 16-bit size.
  void save(const VehicleState& vehicle, const World& world) override;
  void clear() override { list_.clear(); }
  Death check_death(const VehicleState& vehicle, float dt) override {
    return death_.check(vehicle, dt);
  }
  Respawn respawn(const VehicleState& vehicle, const World& world) override;
  [[nodiscard]] std::optional<std::uint64_t> saves() const override {
    return earlier_saves_ + list_.saves();
  }
  [[nodiscard]] std::size_t size() const override { return list_.entries().size(); }
  [[nodiscard]] vec3 at(std::size_t index) const override { return list_.entries()[index]; }

 private:
  Rules rules_;
  ListModel list_;
  DeathModel death_;
  std::uint64_t earlier_saves_ = 0;
};

/// Whether core can be tuned to these rules.
bool core_has(const Rules& rules);
fuel::Tuning tuning_for(const Rules& rules);

/// Core if it has these rules, or else the model.
std::unique_ptr<Subject> make_subject(const Rules& rules, const VehicleParams& params = {},
                                      const std::string& simd = {});

}  // namespace respawn::harness
