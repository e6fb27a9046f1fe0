#pragma once
#include <functional>

#include "harness/engine/system.h"
#include "harness/fuel/model/rounding.h"
#include "harness/fuel/oracle/invariants.h"
#include "harness/fuel/scenario/player.h"
#include "harness/io/stop.h"
#include "respawn/fuel/save_clock.h"

namespace respawn::fuel {

/// What one frame did.
struct FrameResult {
  const FrameInput& input;
  const World& world;
  const ListHistory& past;  ///< With this frame.
  bool restarted = false;   ///< The list is new since the frame before.
  bool ticked = false;
  const ListChange* change = nullptr;  ///< Null if there was no tick, or it broke in-bounds.
  Death death;
  std::optional<Respawn> respawn;
  vec3 heading{0};  ///< Of the respawn.
  std::size_t list_size = 0;
};

/// What one run showed: the first break of each judged invariant, and of in-bounds.
struct Outcome : Verdicts {
  std::uint64_t frames = 0;
  std::uint64_t saves = 0;
  std::size_t list_size = 0;
  std::size_t peak_size = 0;
  bool dropped_entries = false;
  std::uint64_t respawns = 0;
  std::uint64_t clears = 0;  ///< Of a list that had entries.
  std::uint64_t calls = 0;   ///< Ticks, clears, respawns and restarts, watched or not.

  /// As if `other` had been part of this run, but for its findings.
  void add_counts(const Outcome& other);

  void serialize(auto& archive) {
    archive(rows, hung, work, frames, saves, list_size, peak_size, dropped_entries, respawns,
            clears, calls);
  }
};

struct RunOptions {
  JudgeOptions judging;
  Rounding rounding = Rounding::kNearest;
  std::function<void(const FrameResult&)> on_frame;
  std::function<void(const Call&)> on_call;  ///< Before the frame that it is part of.
};

/// How it breaks in-bounds.
Finding finding_of(const SubjectFault& fault);

/// Non-finite, or so large that a fix may well take it for that.
bool has_extreme_value(const VehicleState& vehicle, const Tuning& tuning);

/// Plays frames to a subject in the game's order, and shows each call to the invariants.
class Run final : public FrameSink {
 public:
  Run(Subject& subject, RunOptions options);

  std::optional<vec3> play(const FrameInput& input, const World& world) override;
  void restart() override;
  /// Only a crash and the heap are judged, and no frame is reported, until resume_watching().
  void stop_watching() override {
    catch_up();
    ++unwatched_depth_;
  }
  void resume_watching() override;
  std::uint32_t repeat_calls(std::uint32_t passes, double seconds_a_pass,
                             const std::function<void()>& play_pass) override;
  bool ended() const override { return stopped_ || must_stop(); }

  /// After an unwatched pass of a loop: whether its ticks and deaths will fall on the same frames
  /// in every pass.
  bool passes_are_alike(double seconds_a_pass) const;

  const Outcome& so_far() const { return outcome_; }

  /// Call once, after the last frame.
  Outcome finish();

 private:
  /// The latest ticks, if they were all alike and changed nothing.
  struct Standstill {
    VehicleState vehicle;
    float ground = 0;
    std::int64_t heap = 0;
    std::uint64_t ticks = 0;
  };

  /// What an unwatched frame, or a restart, asks of the subject.
  struct FrameCalls {
    FrameInput input;
    ScenarioWorld world{{}, 0};
    bool restarts = false;
    bool ticks = false;
    bool dies = false;
    bool has_extreme = false;
  };

  /// What is known of the subject's current list.
  struct List {
    ListHistory past;
    std::array<InvariantState, kInvariantTable.size()> invariant_states;
    /// Where it last saved from. A list that repeats itself leaves more than one possibility.
    std::vector<vec3> saved_from;
    /// After unwatched ticks. Then a place where it skips a save stands in for that.
    bool saved_from_is_unknown = false;
    Standstill standstill;
    bool saw_extreme = false;
  };

  List new_list() const { return {{ListMirror(never_dropped(tuning_))}}; }
  void guarded(const auto& calls) {
    try {
      const RoundingScope rounding(options_.rounding);
      calls();
    } catch (const SubjectFault& fault) {
      record(kInBounds, finding_of(fault));
    }
  }
  bool put_off(const FrameInput& input, const ScenarioWorld& world);
  std::optional<vec3> catch_up();
  std::optional<vec3> play_now(const FrameInput& input, const World& world);
  void take_steps(FrameResult& frame);
  void open_list();
  std::optional<vec3> play_unwatched(const FrameInput& input, const ScenarioWorld& world);
  vec3 make_calls(const FrameCalls& calls);
  void judge_heap(CheckResult&& result);
  Call call_of(Call::Kind kind, const FrameResult& frame);
  const ListChange* follow_save(const FrameResult& frame);
  bool stands_still(const FrameResult& frame, std::span<const ListChange> changes);
  const ListChange* judge_save(const FrameResult& frame, std::span<const ListChange> changes);
  void note_save(vec3 from, bool certain);
  void tick_once_more(const FrameResult& frame);
  void judge_removal(Call& call);
  void judge(Call& call);
  template <std::size_t kRow>
  void judge_row(const Call& call, bool is_ordinary);
  void audit(std::size_t budget);
  void record(std::size_t row, Finding&& finding);
  std::int64_t heap_bytes() const;
  /// Whether in-bounds is broken, after which nothing is judged.
  bool faulted() const { return open_.none(); }

  Subject& subject_;
  const Tuning& tuning_ = subject_.rules().tuning;
  RunOptions options_;
  /// The invariants that are judged, and not yet broken.
  InvariantSet open_ = InvariantSet(options_.judging.invariants).set(kInBounds);
  InvariantSet held_;  ///< At the latest call.
  Outcome outcome_{{std::vector<Verdict>(kInvariantTable.size())}};
  List list_ = new_list();
  SaveClock clock_{tuning_};
  double time_ = 0;
  std::size_t line_ = 0;
  std::uint64_t earlier_saves_ = subject_.saves().value_or(0);
  HeapWatch heap_at_restarts_;
  std::uint64_t restarts_ = 0;
  std::uint64_t unwatched_frames_ = 0;
  int unwatched_depth_ = 0;
  std::optional<std::vector<FrameCalls>> recorded_;  // while a pass is being recorded
  bool has_running_timer_ = false;
  FrameResult* death_frame_ = nullptr;
  bool restarted_ = false;
  bool stopped_ = false;
  // See lookahead.cpp.
  bool looks_ahead_ = subject_.is_a_program();
  SaveClock clock_ahead_{tuning_};
  DeathModel deaths_ahead_{subject_.rules()};
  std::vector<PlayedFrame> waiting_;
  std::uint64_t batches_ = 0;
};

Outcome run(Subject& subject, const Scenario& scenario, const RunOptions& options = {});

/// The invariants read a list after every call, and a game never does. This plays a short scenario
/// that `outcome` passed with no such look, and adds a finding if it then crashes or its respawns
/// differ.
void judge_unwatched(Subject& subject, const Scenario& scenario, Outcome& outcome);

}  // namespace respawn::fuel
