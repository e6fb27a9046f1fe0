#pragma once
#include <optional>

#include "harness/check/run.h"
#include "harness/scenario/journey.h"
#include "harness/soak/tally.h"

namespace respawn::harness {

/// One subject on one journey. It is restarted when it breaks in-bounds, and dies once an accident,
/// since the journey goes on through the lake that killed it.
class Contestant final : private Subject, private Observer {
 public:
  /// `watcher` may be null.
  Contestant(Subject& subject, const Journey& journey, std::size_t vehicle, Observer* watcher)
      : subject_(subject), journey_(journey), vehicle_(vehicle), watcher_(watcher) {}

  /// Makes a new list if it needs one. Call it before each frame.
  void start();

  /// Plays the journey's current frame. `original` has already played it.
  void play(const Contestant& original);

  /// It crashed for good.
  [[nodiscard]] bool retired() const { return retired_; }

  /// Call once, after the last frame.
  const Tally& finish();

 private:
  void open() override { subject_.open(); }
  void close() override { subject_.close(); }
  void save(const VehicleState& state, const World& world) override { subject_.save(state, world); }
  void clear() override { subject_.clear(); }
  Death check_death(const VehicleState& state, float dt) override;
  Respawn respawn(const VehicleState& state, const World& world) override {
    return subject_.respawn(state, world);
  }
  [[nodiscard]] std::size_t size() const override { return subject_.size(); }
  [[nodiscard]] vec3 at(std::size_t index) const override { return subject_.at(index); }
  [[nodiscard]] std::optional<std::uint64_t> saves() const override { return subject_.saves(); }
  void observe(const Moment& moment, const World& world, const FrameResult& result) override;

  void end_run();

  Subject& subject_;
  const Journey& journey_;
  std::size_t vehicle_;
  Observer* watcher_;
  std::optional<Run> run_;
  std::optional<vec3> respawned_at_;  // in the current frame
  bool already_dead_ = false;
  bool retired_ = false;
  Tally tally_;
};

}  // namespace respawn::harness
