#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "harness/model/geometry.h"
#include "harness/model/rules.h"

namespace respawn::harness {

/// Which part of line 3 of the save rules applies, or null in a good state.
const char* bad_state(const VehicleState& vehicle);

/// Of the numbers that a save tick reads.
bool is_finite(const VehicleState& vehicle);

/// The three points that a tick tries, in turn.
std::array<vec3, 3> save_points(const VehicleState& vehicle);

struct Attempt {
  bool saved = false;
  const char* why = "";
};

struct TickReport {
  bool cleared = false;
  const char* skipped = nullptr;  ///< Why no point was tried, if none was.
  std::array<Attempt, 3> attempts{};
};

/// FUEL's respawn list as plain scalar code, each defect a switch.
class ListModel {
 public:
  explicit ListModel(const Rules& rules) : rules_(rules) {}

  TickReport tick(const VehicleState& vehicle, const World& world);
  void clear();
  Respawn respawn(const VehicleState& vehicle);

  [[nodiscard]] const std::deque<vec3>& entries() const { return entries_; }
  [[nodiscard]] std::uint64_t saves() const { return saves_; }

  /// The 16-bit size is 0 while the list is not empty, so the game's next attempt reads entry -1.
  [[nodiscard]] bool wrapped() const;

 private:
  [[nodiscard]] Attempt attempt(vec3 point, const VehicleState& vehicle, const World& world) const;
  [[nodiscard]] bool far_enough_from_newest(vec3 point) const;
  [[nodiscard]] bool gated(vec3 position) const;
  void append(vec3 point);

  Rules rules_;
  std::deque<vec3> entries_;
  std::optional<vec3> last_saved_from_;
  std::optional<vec3> last_good_;
  std::uint64_t saves_ = 0;
};

/// The index that the backward farthest-within-100 search names.
std::optional<std::size_t> find_respawn(const std::deque<vec3>& entries, vec3 death);

}  // namespace respawn::harness
