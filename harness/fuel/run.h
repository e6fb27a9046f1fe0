#pragma once
#include <functional>

#include "harness/engine/system.h"
#include "harness/fuel/invariants/table.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/scenario/moment.h"
#include "harness/io/progress.h"
#include "respawn/fuel/save_clock.h"

namespace respawn::fuel {

/// What one frame did.
struct FrameResult {
  const Moment& moment;
  const World& world;
  bool restarted = false;  ///< The list is new since the frame before.
  bool ticked = false;
  const Change* change = nullptr;  ///< Null if there was no tick, or it broke in-bounds.
  Death death;
  std::optional<Respawn> respawn;
  std::size_t list_size = 0;
};

/// What one run showed: the first break of each judged invariant, and of in-bounds.
struct Outcome : Verdicts {
  std::uint64_t frames = 0;
  std::uint64_t saves = 0;
  std::size_t list_size = 0;
  std::size_t peak_size = 0;
  bool dropped_entries = false;

  void serialize(auto& archive) {
    archive(rows, frames, saves, list_size, peak_size, dropped_entries);
  }
};

struct RunOptions {
  JudgeOptions judging;
  Rounding rounding = Rounding::kNearest;
  std::function<void(const FrameResult&)> on_frame;
};

/// Plays frames to a subject in the game's order, and shows each call to the invariants.
class Run final : public FrameSink {
 public:
  Run(Subject& subject, RunOptions options);

  std::optional<vec3> play(const Moment& moment, const World& world) override;
  void restart() override;
  bool ended() const override { return stopped_ || interrupted(); }

  /// Call once, after the last frame.
  Outcome finish();

 private:
  /// What is known of the subject's current list.
  struct List {
    ListMirror mirror;
    std::array<Memory, kTable.size()> memories;
    std::optional<vec3> last_saved_from;
    std::optional<vec3> last_good;
    bool saw_wild = false;
  };

  void guarded(const auto& calls);
  void take_steps(FrameResult& frame);
  const Change* judge_save(Call call);
  void judge_removal(Call call, std::string_view name);
  void judge(const Call& call);
  void audit(std::size_t effort);
  void record(std::size_t row, Ruling&& ruling);
  bool faulted() const { return open_.none(); }

  Subject& subject_;
  RunOptions options_;
  InvariantSet open_ = options_.judging.invariants.set(kInBounds);
  Outcome outcome_{{std::vector<Verdict>(kTable.size())}};
  List list_;
  SaveClock clock_;
  double time_ = 0;
  std::size_t line_ = 0;
  std::uint64_t earlier_saves_ = subject_.saves().value_or(0);
  bool restarted_ = false;
  bool stopped_ = false;
};

Outcome run(Subject& subject, const Scenario& scenario, const RunOptions& options = {});

}  // namespace respawn::fuel
