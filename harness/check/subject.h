#pragma once
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "harness/model/death_model.h"

namespace respawn::harness {

/// All that an invariant may see of a subject: its saved positions, oldest first.
class ListView {
 public:
  virtual ~ListView() = default;
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual vec3 at(std::size_t index) const = 0;
};

/// Thrown by a subject that has crashed, hung or is about to read out of bounds.
class SubjectFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Anything with a list, a tick, a clear and a respawn: core, the model, or a user's candidate.
class Subject : public ListView {
 public:
  /// Starts a new, empty list: before the first frame, and at each restart.
  virtual void open() = 0;
  /// After the last frame.
  virtual void close() {}

  virtual void save(const VehicleState& vehicle, const World& world) = 0;
  virtual void clear() = 0;
  virtual Death check_death(const VehicleState& vehicle, float dt) = 0;
  virtual Respawn respawn(const VehicleState& vehicle, const World& world) = 0;

  /// Entries ever appended, if the subject can tell.
  [[nodiscard]] virtual std::optional<std::uint64_t> saves() const { return std::nullopt; }
};

}  // namespace respawn::harness
