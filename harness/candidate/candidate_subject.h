#pragma once
#include <string>

#include "harness/candidate/respawnlab/candidate.h"
#include "harness/check/subject.h"

namespace respawn::harness {

/// Loads a compiled candidate for good. Throws InputError, naming `source`, for a missing symbol,
/// a null function or a wrong ABI version.
const respawnlab_candidate& load_candidate(const std::string& library, const std::string& source);

/// Told of every call into a candidate. enter() and check_leaks() may throw SubjectFault.
class CallGuard {
 public:
  virtual ~CallGuard() = default;
  /// Returns the candidate. `function` is a string literal.
  virtual const respawnlab_candidate& enter(const char* function) = 0;
  virtual void leave() {}
  /// The last list has been destroyed.
  virtual void check_leaks() {}
};

/// A user's list behind the C interface. It dies by the fixed death rules.
class CandidateSubject final : public Subject {
 public:
  CandidateSubject(CallGuard& guard, const VehicleParams& params, Angles angles = Angles::kDot)
      : guard_(guard), death_({.angles = angles}, params) {}

  void open() override;
  void close() override;
  void save(const VehicleState& vehicle, const World& world) override;
  void clear() override;
  Death check_death(const VehicleState& vehicle, float dt) override {
    return death_.check(vehicle, dt);
  }
  Respawn respawn(const VehicleState& vehicle, const World& world) override;
  [[nodiscard]] std::size_t size() const override;
  [[nodiscard]] vec3 at(std::size_t index) const override;

 private:
  void destroy();

  CallGuard& guard_;
  DeathModel death_;
  void* list_ = nullptr;
  bool open_ = false;
};

}  // namespace respawn::harness
