#pragma once
#include "harness/check/history.h"
#include "harness/check/invariant.h"

namespace respawn::harness {

/// The ten invariants. It judges one list from outside, told of each step after it is taken.
class Checker {
 public:
  /// Breaks of the `judged` invariants go into `outcome`. in-bounds is always judged.
  Checker(Outcome& outcome, Invariants judged);

  /// Where the steps that follow are, for the report.
  void locate(double time, std::size_t line) {
    time_ = time;
    line_ = line;
  }

  /// Returns what the tick did, valid until the next one, or null if in-bounds broke.
  const Change* after_save(const ListView& list, const VehicleState& vehicle, const World& world);
  void after_clear(const ListView& list);
  void after_death(const Death& death);
  void before_respawn(const ListView& list);
  void after_respawn(const ListView& list, const VehicleState& vehicle, const World& world,
                     vec3 result);
  void at_end(const ListView& list);
  void on_fault(const SubjectFault& fault);

  /// The subject has a new list.
  void restart() { memory_ = {}; }

  /// A broken in-bounds ends the run.
  [[nodiscard]] bool ended() const { return !judged_.has(Invariant::kInBounds); }

  [[nodiscard]] bool found_any() const { return found_any_; }

 private:
  struct Memory {
    ListMirror mirror;
    ParkedCount parked;
    IdleWindow idle;
    Whereabouts whereabouts;
    std::optional<vec3> last_saved_from;
    std::optional<vec3> last_good;
    bool saw_non_finite = false;
    bool saw_wild = false;
  };

  /// Whether to judge an invariant at this step. Counts the check if so.
  bool checking(Invariant invariant);
  void report(Invariant invariant, std::optional<Complaint> complaint);
  void note_input(const VehicleState& vehicle);
  void judge_decisions(const SaveRules& rules, const Reading& reading);
  void judge_growth(const TickFacts& tick, const Change& change);
  void judge_finite(const TickFacts& tick, const Change& change);
  void judge_safe_respawn(const VehicleState& vehicle, const World& world, vec3 result,
                          std::size_t size_after);
  void follow_removal(const ListView& list, std::string_view call);
  void note_size();

  Outcome& outcome_;
  Invariants judged_;
  Memory memory_;
  bool off_the_map_ = false;  // this step is at a height for which nothing is claimed
  bool found_any_ = false;
  double time_ = 0;
  std::size_t line_ = 0;
};

}  // namespace respawn::harness
