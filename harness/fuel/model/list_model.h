#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "harness/fuel/model/rules.h"

namespace respawn::fuel {

/// Which part of line 3 of the save rules applies, or null in a good state.
inline const char* bad_state(const VehicleState& vehicle, const Tuning& tuning) {
  if (out_of_area(vehicle.position, tuning)) return "the vehicle is out of area";
  if (vehicle.up.y < 0) return "the vehicle is upside down";
  if (!vehicle.all_wheels_down) return "not every wheel is down";
  if (vehicle.velocity.y < tuning.min_velocity_y)
    return "the vehicle falls faster than {fall:g} m/s";
  if (vehicle.steepness < tuning.min_steepness) return "the ground is too steep";
  if (vehicle.forward.y > tuning.max_forward_y) return "the nose is too high";
  if (vehicle.forward.y < tuning.min_forward_y) return "the nose is too low";
  if (vehicle.underwater > 0) return "the vehicle is in water";
  return nullptr;
}

/// The rules give their reasons as patterns, which cost nothing until this puts the numbers in.
std::string with_numbers(const char* reason, const Tuning& tuning);

/// Of the numbers that a save tick reads.
bool is_finite(const VehicleState& vehicle);

/// Why a place is not safe at this moment, or null.
const char* hazard_at(vec3 place, const World& world, const Tuning& tuning,
                      bool drives_on_water = false);

/// Which of lines 3 to 5 refuses `point`, or null.
const char* refusal(vec3 point, const VehicleState& vehicle, const World& world,
                    const Tuning& tuning);

/// Whether a death is a repeat, given that it is near the last respawn with no good tick since.
inline bool is_stuck(const VehicleState& vehicle, const Rules& rules) {
  return bad_state(vehicle, rules.tuning) != nullptr &&
         !(rules.params.drives_on_water && vehicle.underwater > 0);
}

/// Line 2 of the save rules, for a point this far from the newest entry.
bool passes_spacing(float squared_distance, const Tuning& tuning);

/// How far ahead each of a tick's three points lies.
inline std::array<float, 3> distances_ahead(const Tuning& tuning) {
  return {0, tuning.near_ahead, tuning.far_ahead};
}

/// The three points that a tick tries, in turn.
inline std::array<vec3, 3> save_points(const VehicleState& vehicle, const Tuning& tuning) {
  return {vehicle.position, vehicle.position + vehicle.forward * tuning.near_ahead,
          vehicle.position + vehicle.forward * tuning.far_ahead};
}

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
  explicit ListModel(const Rules& rules);

  TickReport tick(const VehicleState& vehicle, const World& world);
  void clear();
  Respawn respawn(const VehicleState& vehicle, const World& world);

  /// Whether the vehicle dies with no progress since its last respawn.
  bool is_repeat(const VehicleState& vehicle) const;
  /// The farthest entry in reach that these rules take for safe.
  std::optional<std::size_t> search(vec3 death, const World& world) const;

  const std::deque<vec3>& entries() const { return entries_; }
  std::uint64_t saves() const { return saves_; }
  /// Of the latest respawn.
  vec3 heading() const { return heading_; }

  /// The 16-bit size is 0 while the list is not empty, so the game's next attempt reads entry -1.
  bool wrapped() const;

 private:
  Attempt attempt(vec3 point, const VehicleState& vehicle, const World& world) const;
  void append(vec3 point, vec3 forward);
  bool is_safe(vec3 place, const World& world) const;
  Respawn choose(const VehicleState& vehicle, const World& world);
  Respawn take(std::size_t entry);

  Rules rules_;
  std::deque<vec3> entries_;
  std::deque<vec3> forwards_;  // one an entry
  std::optional<vec3> last_saved_from_;
  std::optional<vec3> last_good_;
  vec3 last_good_forward_{0};
  std::optional<vec3> last_respawn_;
  std::uint64_t saves_ = 0;
  vec3 heading_{1, 0, 0};
};

/// The index that the backward farthest-in-reach search names, of the entries that are usable.
std::optional<std::size_t> find_respawn(const std::deque<vec3>& entries, vec3 death,
                                        const Tuning& tuning,
                                        const std::function<bool(vec3)>& is_usable = {});

/// Which way a vehicle faces at a place that it saved, and at its death position.
vec3 saved_heading(vec3 forward);
vec3 level_heading(vec3 forward);

}  // namespace respawn::fuel
