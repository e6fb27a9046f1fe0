#pragma once
#include <vector>

#include "harness/check/checker.h"
#include "harness/io/progress.h"
#include "harness/model/rounding.h"
#include "harness/scenario/moment.h"
#include "harness/scenario/scenario.h"
#include "respawn/fuel/save_clock.h"

namespace respawn::harness {

/// What one frame did.
struct FrameResult {
  bool ticked = false;
  const Change* change = nullptr;  ///< Null if there was no tick, or it broke in-bounds.
  Death death;
  std::optional<Respawn> respawn;
  std::size_t list_size = 0;
};

/// Sees a run go by, to explain or to draw it.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void observe(const Moment& moment, const World& world, const FrameResult& result) = 0;
  virtual void restart() {}
};

struct RunOptions {
  Invariants judged = kAllInvariants;
  bool stop_at_first_break = false;
  Rounding rounding = Rounding::kNearest;
  std::vector<Observer*> observers;
};

/// Plays frames to a subject in the game's order, and checks every step.
class Run final : public Audience {
 public:
  Run(Subject& subject, RunOptions options);

  std::optional<vec3> play(const Moment& moment, const World& world) override;
  void restart() override;
  [[nodiscard]] bool ended() const override { return ended_ || interrupted(); }

  /// Call once, after the last frame.
  Outcome finish();

 private:
  template <class Steps>
  void guarded(Steps steps);
  void take_steps(const Moment& moment, const World& world, FrameResult& result);

  Subject& subject_;
  RunOptions options_;
  Outcome outcome_;
  Checker checker_;
  fuel::SaveClock clock_;
  std::uint64_t earlier_saves_ = subject_.saves().value_or(0);
  bool ended_ = false;
};

Outcome run(Subject& subject, const Scenario& scenario, const RunOptions& options = {});

}  // namespace respawn::harness
