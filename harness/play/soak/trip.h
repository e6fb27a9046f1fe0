#pragma once
#include "harness/play/soak/journey.h"
#include "harness/play/soak/tally.h"

namespace respawn::fuel {

/// One subject on one journey. It is restarted when it breaks in-bounds, and dies once an accident,
/// since the journey goes on through the lake that killed it.
class Trip {
 public:
  Trip(Subject& subject, std::size_t vehicle, RunOptions options, bool sketch = false);

  /// Before each frame. Makes a new list if it needs one, at a tick so that its own stay in step.
  void start(const Journey& journey);
  /// Plays the journey's current frame. `original` has played it already.
  void play(const Journey& journey);
  const Tally& finish();
  bool retired() const { return retired_; }

  const Trip* original = nullptr;
  Trip* at_games_values = nullptr;

 private:
  void count(const FrameResult& frame);
  void count_loop(const FrameResult& frame);
  void end_run();

  Subject& subject_;
  std::size_t vehicle_;
  RunOptions options_;
  SaveClock clock_{subject_.rules().tuning};
  std::optional<Run> run_;
  std::optional<vec3> respawned_at_;  // in the current frame
  bool dead_ = false;
  bool retired_ = false;
  Tally tally_;
};

}  // namespace respawn::fuel
