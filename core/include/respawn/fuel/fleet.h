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

// These settings of glm change how a vec3 is passed, so a game and a core must agree to link.
#if defined(__GNUC__) && \
    (GLM_CONFIG_SWIZZLE == GLM_SWIZZLE_OPERATOR || !GLM_CONFIG_DEFAULTED_FUNCTIONS)
class [[gnu::abi_tag("build_core_with_the_same_GLM_FORCE_macros")]] Fleet;
#endif

/// The instruction sets that this build can run on this machine, best first. The last is "scalar".
[[nodiscard]] std::vector<std::string_view> instruction_sets();

/// The respawn lists and death timers of many vehicles. A frame is one call of update(). A game
/// that keeps columns can take its steps instead: save() if a tick is due, check_deaths(), then
/// respawn() for those that died.
///
/// Only the constructor allocates or throws. `vehicle` must be below size(), and a Frame must have
/// that size: in every build, a call that breaks such a limit aborts with a message. Every
/// instruction set gives the same bits. Separate fleets share nothing.
class Fleet {
 public:
  struct Death {
    std::size_t vehicle = 0;
    Causes causes = 0;
    Respawn respawn;
  };

  /// `simd` is one of instruction_sets(), or empty for the best.
  /// Throws std::invalid_argument for another name or an impossible tuning.
  explicit Fleet(std::size_t vehicles, const Tuning& tuning = {}, std::string_view simd = {});
  /// Leaves `other` empty, with no vehicles and no instruction set.
  Fleet(Fleet&& other) noexcept;
  Fleet& operator=(Fleet&& other) noexcept;
  ~Fleet();

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::string_view instruction_set() const;

  /// A whole frame: the save tick if one is due, the death rules and the respawns. Returns the
  /// deaths in the order of their vehicles, valid until the next call; the game moves each vehicle.
  /// `states` has at most size() elements, and vehicles past its end are left alone.
  /// `time` is in seconds. If it is not finite or goes back, no time passes; see SaveClock.
  /// A vehicle passes over a place within Tuning::clearance of one that an earlier vehicle got in
  /// this call; where other vehicles stand is for `world` to say. If that throws, nobody respawns,
  /// and the next call judges each vehicle again.
  std::span<const Death> update(double time, std::span<const VehicleState> states,
                                const World& world);

  /// If on, vehicle v of the n given to update() ticks v / n of an interval after vehicle 0, so
  /// that no frame asks the World about them all. Off by default; it may change at any time.
  void spread_ticks(bool on);

  void set_params(std::size_t vehicle, const VehicleParams& params);

  /// A hub, a helipad or a mission: empties the list and forgets the last good position.
  void clear(std::size_t vehicle);

  /// For a new vehicle in this slot: no entries, no running timers, and the default params.
  void reset(std::size_t vehicle);

  /// For a game that moves its origin: adds `by` to every stored place, as the game does to its own
  /// positions. The area and the floor stay where they are. Does nothing if `by` is not finite.
  void shift_origin(glm::vec3 by);

  /// The save tick for every vehicle: the distance clear and three save attempts.
  /// A vehicle with a non-finite number in its state is left alone. Returns the entries added.
  std::size_t save(const Frame& frame);

  /// Advances every vehicle's timers by `dt`, or by 0 if that is negative or not finite, and
  /// applies the death rules. Returns one element a vehicle, valid until the next call.
  /// Here and in update(), a frame adds at most 0.25 s, or four times the last step if that is
  /// more.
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
  /// timers. With no entry in reach the vehicle stays where it died, unless it has drowned, is out
  /// of area, or is still stuck at its last respawn. Then it goes to its last good position, or
  /// else to an entry at any distance.
  Respawn respawn(std::size_t vehicle, const VehicleState& state);

  /// The same, but it passes over places that are by now in the void, inside something, or in water
  /// that the vehicle cannot drive on, and it leaves such a death position. `world` is asked about
  /// other entries only if the first choice fails.
  Respawn respawn(std::size_t vehicle, const VehicleState& state, const World& world);

  /// Which way to face the vehicle after its latest respawn. Assumed: as it faced when it saved
  /// that place, to within a degree; at the death position, as it faced then, but level. Always of
  /// unit length; at first +x.
  [[nodiscard]] glm::vec3 heading(std::size_t vehicle) const;

  [[nodiscard]] std::size_t entry_count(std::size_t vehicle) const;
  /// Oldest first. `index` must be below entry_count().
  [[nodiscard]] glm::vec3 entry(std::size_t vehicle, std::size_t index) const;

 private:
  // Negative for none: unlike an optional, a plain integer comes back in a register.
  [[nodiscard]] std::ptrdiff_t search(std::size_t vehicle, const glm::vec3& death) const;

  std::unique_ptr<detail::FleetState> state_;
};

}  // namespace respawn::fuel
