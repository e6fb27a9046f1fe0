#pragma once
#include <cstdint>
#include <glm/vec3.hpp>

namespace respawn::fuel {

static_assert(
    sizeof(glm::vec3) == 3 * sizeof(float),
    "respawnlab needs glm's packed vec3: do not define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES "
    "for this file, or use respawn/fuel/c_api.h, which has no glm");

/// One vehicle in one frame. y is up, and directions have unit length.
struct VehicleState {
  glm::vec3 position{0, 0, 0};
  glm::vec3 forward{1, 0, 0};
  glm::vec3 up{0, 1, 0};
  glm::vec3 velocity{0, 0, 0};
  glm::vec3 normal{0, 1, 0};  ///< Of the ground below, also in the air.
  float steepness = 1;        ///< Of the ground below: 1 level, 0 vertical.
  float underwater = 0;       ///< Above 0 in water.
  float damage = 0;           ///< 1 kills.
  bool on_ground = true;      ///< Any wheel touches.
  bool all_wheels_down = true;
  bool too_close = false;  ///< To an object that kills by proximity.
  bool immune = false;     ///< To `destroy`.
  bool destroy = false;    ///< A script kills the vehicle.
  bool reset = false;      ///< The player asks to respawn. Set it for one frame.
  bool switching = false;  ///< The player changes vehicle.

  bool operator==(const VehicleState&) const = default;
};

/// What the game knows about its world. A save tick asks about up to three points a vehicle, and
/// takes water at the vehicle itself from VehicleState::underwater. A respawn asks about the place
/// that it would choose. is_colliding(p, p) means that p is inside something.
class World {
 public:
  virtual ~World() = default;
  [[nodiscard]] virtual bool exists(glm::vec3 at) const = 0;
  [[nodiscard]] virtual bool is_water(glm::vec3 at) const = 0;
  [[nodiscard]] virtual bool is_colliding(glm::vec3 from, glm::vec3 to) const = 0;
  [[nodiscard]] virtual float ground_y(glm::vec3 at) const = 0;  ///< -infinity if none.
};

/// Why a vehicle must respawn: a set of Cause bits, 0 if it lives.
using Causes = std::uint16_t;

enum Cause : Causes {
  kOnSide = 1U << 0U,
  kForced = 1U << 1U,
  kDamage = 1U << 2U,  ///< Drowning counts as damage.
  kFlipped = 1U << 3U,
  kSideways = 1U << 4U,
  kTilted = 1U << 5U,
  kLandingPitch = 1U << 6U,
  kLandingRoll = 1U << 7U,
  kProximity = 1U << 8U,
  kOutOfArea = 1U << 9U,
  kReset = 1U << 10U,
  kSwitch = 1U << 11U,  ///< A change of vehicle in a bad state. Never set with another cause.
};

/// A death plays its cutscene once, whatever its causes; a switch plays none.
constexpr bool plays_cutscene(Causes causes) { return causes != 0 && causes != kSwitch; }

struct Respawn {
  enum class Source : std::uint8_t { kList, kLastGood, kDeathPosition };

  glm::vec3 position{0, 0, 0};
  Source source = Source::kDeathPosition;
};

}  // namespace respawn::fuel
