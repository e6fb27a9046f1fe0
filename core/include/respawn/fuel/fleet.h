#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "respawn/fuel/frame.h"
#include "respawn/fuel/tuning.h"
#include "respawn/fuel/vehicle.h"

namespace respawn::fuel {

namespace detail {
struct FleetState;
}

/// The instruction sets that this build can run on this machine, best first. The last is "scalar".
[[nodiscard]] std::vector<std::string_view> instruction_sets();

/// The respawn lists and death timers of many vehicles. A frame goes: clear() for those that
/// entered a hub, save() if a tick is due, check_deaths(), then respawn() for those that died.
///
/// Only the constructor allocates or throws. `vehicle` must be below size(), and a Frame must have
/// that size. Every instruction set gives the same bits. Separate fleets share nothing.
class Fleet {
 public:
  /// `simd` is one of instruction_sets(), or empty for the best.
  /// Throws std::invalid_argument for another name or an impossible tuning.
  explicit Fleet(std::size_t vehicles, const Tuning& tuning = {}, std::string_view simd = {});
  Fleet(Fleet&& other) noexcept;
  Fleet& operator=(Fleet&& other) noexcept;
  ~Fleet();

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::string_view instruction_set() const;

  void set_params(std::size_t vehicle, const VehicleParams& params);

  /// A hub, a helipad or a mission: empties the list and forgets the last good position.
  void clear(std::size_t vehicle);

  /// The once-a-second tick for every vehicle: the distance clear and three save attempts.
  /// A vehicle with a non-finite number in its state is left alone. Returns the entries added.
  std::size_t save(const Frame& frame);

  /// Advances every vehicle's timers by `dt` and applies the death rules.
  /// Returns one element a vehicle, valid until the next call.
  std::span<const Causes> check_deaths(const Frame& frame, float dt);

  /// Walks from newest to oldest, stops at the first entry not within the search radius of `death`,
  /// and returns the index of the farthest entry it passed. Assumed: ties go to the newer entry.
  [[nodiscard]] std::optional<std::size_t> find_respawn(std::size_t vehicle,
                                                        const glm::vec3& death) const {
    const std::ptrdiff_t index = search(vehicle, death);
    if (index < 0) return std::nullopt;
    return static_cast<std::size_t>(index);
  }

  /// Takes the entry that find_respawn() names, discards it and all newer ones, and zeroes the
  /// timers. With no entry in reach, a vehicle in water or out of area goes to its last good
  /// position if it has one, and any other stays where it died.
  Respawn respawn(std::size_t vehicle, const VehicleState& state);

  [[nodiscard]] std::size_t entry_count(std::size_t vehicle) const;
  /// Oldest first. `index` must be below entry_count().
  [[nodiscard]] glm::vec3 entry(std::size_t vehicle, std::size_t index) const;

 private:
  // Negative for none: unlike an optional, a plain integer comes back in a register.
  [[nodiscard]] std::ptrdiff_t search(std::size_t vehicle, const glm::vec3& death) const;

  std::unique_ptr<detail::FleetState> state_;
};

}  // namespace respawn::fuel
