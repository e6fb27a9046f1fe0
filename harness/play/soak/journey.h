#pragma once
#include "harness/engine/dice.h"
#include "harness/fuel/scenario/player.h"
#include "harness/play/soak/roads.h"

namespace respawn::fuel {

/// Generated lakes, and ground that is level with the road.
class Landscape final : public World {
 public:
  bool exists(vec3 /*at*/) const override { return true; }
  bool is_water(vec3 at) const override;
  bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return false; }
  float ground_y(vec3 /*at*/) const override { return road_height; }

  float road_height = 0;
};

/// One vehicle's endless, kinematic drive along the roads, with a stop, a jump or a roll-over every
/// few minutes. It depends only on the map and the seed: no respawn moves the vehicle.
class Journey {
 public:
  static constexpr int kFramesASecond = 4;

  Journey(const RoadMap& map, std::uint64_t seed);

  /// To the first frame, and then to each next one.
  void advance();

  const FrameInput& input() const { return input_; }
  const World& world() const { return landscape_; }

  /// In water, out of area or rolling over: whatever killed the vehicle still lasts.
  bool in_hazard(const Tuning& tuning) const;

 private:
  enum class Phase : std::uint8_t { kCruise, kStop, kJump, kRollOver };

  void change_phase();
  void travel(double distance);
  void turn_at_junction();
  void pose(double distance);

  std::span<const RoadMap::Junction> junctions_;
  Random random_;
  std::uint32_t from_;
  std::uint32_t to_;
  double piece_length_ = 0;  // between those two junctions
  double along_ = 0;
  double speed_ = 0;
  double wanted_speed_ = 0;
  double slope_ = 0;
  double height_ = 0;
  Phase phase_ = Phase::kStop;
  double phase_start_ = 0;
  double phase_end_ = 0;
  std::uint64_t frames_ = 0;
  FrameInput input_;
  Landscape landscape_;
};

}  // namespace respawn::fuel
