#pragma once
#include <cstddef>
#include <cstdint>
#include <span>

#include "respawn/fuel/columns.h"
#include "respawn/fuel/tuning.h"
#include "respawn/fuel/vehicle.h"

namespace respawn::fuel {

/// What the game tells a Fleet about one frame, as a structure of arrays. Fill it a vehicle at a
/// time with set() and survey(), or write the columns in place. Values stay until overwritten.
/// A `vehicle` that is not below size() aborts with a message.
class Frame {
 public:
  /// The numbers of VehicleState, then World::ground_y at the two points ahead.
  // clang-format off
  enum Column : std::uint8_t {
    kPositionX, kPositionY, kPositionZ,
    kForwardX, kForwardY, kForwardZ,
    kUpX, kUpY, kUpZ,
    kVelocityX, kVelocityY, kVelocityZ,
    kNormalX, kNormalY, kNormalZ,
    kSteepness, kUnderwater, kDamage,
    kNearGroundY, kFarGroundY,
  };
  // clang-format on

  /// The booleans of VehicleState, then the World's answers.
  enum Flag : std::uint16_t {
    kOnGround = 1U << 0U,
    kAllWheelsDown = 1U << 1U,
    kTooClose = 1U << 2U,
    kImmune = 1U << 3U,
    kDestroy = 1U << 4U,
    kReset = 1U << 5U,
    kSwitching = 1U << 6U,
    kHereBlocked = 1U << 8U,  ///< The vehicle collides. With no world, set all three.
    kNearBlocked = 1U << 9U,  ///< The point is in water, or something is in the way.
    kFarBlocked = 1U << 10U,
  };

  /// Every vehicle starts as a default VehicleState. Throws std::length_error above 2^31.
  explicit Frame(std::size_t vehicles);

  /// 0 for a Frame that has been moved from.
  [[nodiscard]] std::size_t size() const { return flags_[0] != nullptr ? size_ : 0; }

  void set(std::size_t vehicle, const VehicleState& state);

  /// Asks `world` about the three points of a save tick. Call it after set(), on ticks only.
  /// `tuning` says where the points lie, so pass the fleet's if that is not the default.
  void survey(std::size_t vehicle, const World& world, const Tuning& tuning = {});

  [[nodiscard]] std::span<float> column(Column which) { return {numbers_[which], size()}; }
  [[nodiscard]] std::span<const float> column(Column which) const {
    return {numbers_[which], size()};
  }
  [[nodiscard]] std::span<std::uint16_t> flags() { return {flags_[0], size()}; }
  [[nodiscard]] std::span<const std::uint16_t> flags() const { return {flags_[0], size()}; }

 private:
  std::size_t size_;
  detail::Columns<float> numbers_;
  detail::Columns<std::uint16_t> flags_;
};

}  // namespace respawn::fuel
