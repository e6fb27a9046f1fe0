#pragma once
#include <set>

#include "harness/engine/system.h"
#include "harness/io/progress.h"
#include "harness/io/text.h"

namespace respawn {

/// Makes a case that breaks an invariant as simple as it can, within a number of attempts.
template <System S>
class Shrinker {
 public:
  using Case = typename S::Case;

  Shrinker(const S& system, std::size_t row, std::size_t attempts)
      : system_(system), row_(row), attempts_(attempts) {}

  /// `seen` is what `one` showed, perhaps among other cases. Returns it with its counterexample.
  Finding shrink(const Case& one, Finding seen) {
    const bool alone = keep_if_broken(one);
    for (bool helped = alone; helped;) helped = make_a_pass();
    const std::string text = system_.text(alone ? best_ : one);
    // Judging the text itself proves that it replays, and gives the finding its line.
    const bool replays = (alone && keep_if_broken(system_.read(text))) || must_stop();
    Finding found = replays && alone ? finding_ : std::move(seen);
    if (must_stop()) found.line = 0;
    found.counterexample = text;
    found.replays = replays;
    if (replays) return found;
    found.line = 0;
    found.happened +=
        alone ? " (but not every time)" : " (but only after other cases in the same process)";
    return found;
  }

 private:
  bool keep_if_broken(const Case& one) {
    const JudgeOptions judging{InvariantSet().set(row_), true};
    Verdicts outcome = system_.judge({&one, 1}, judging).front();
    attempts_ -= std::min<std::size_t>(attempts_, outcome.work);
    std::optional<Finding>& finding = outcome.rows[row_].finding;
    if (!finding) return false;
    best_ = one;
    finding_ = std::move(*finding);
    return true;
  }

  /// Tries each edit all the way, then by one step, and from there bisects. False if none helped.
  bool make_a_pass() {
    bool helped = false;
    tried_.insert(system_.text(best_));
    for (std::size_t edit = 0; attempts_ > 0 && !must_stop();) {
      std::uint64_t too_far = 0;
      const auto attempt = [&, from = best_, found = finding_](std::uint64_t steps) {
        Case edited = from;
        Edits edits(edit, steps);
        system_.simplify(edited, found, edits);
        if (too_far == 0) too_far = edits.most();
        if (attempts_ == 0 || !tried_.insert(system_.text(edited)).second) return false;
        --attempts_;
        try {
          return keep_if_broken(edited);
        } catch (const InputError&) {
          return false;
        }
      };
      if (attempt(UINT64_MAX)) {
        helped = true;
        continue;  // that edit is used up, so the next one has its number now
      }
      if (too_far == 0) break;
      std::uint64_t fine = 0;
      for (std::uint64_t steps = 1; steps > fine && steps < too_far; steps = (fine + too_far) / 2) {
        (attempt(steps) ? fine : too_far) = steps;
      }
      helped = helped || fine > 0;
      ++edit;
    }
    return helped;
  }

  const S& system_;
  std::size_t row_;
  std::size_t attempts_;
  std::set<std::string> tried_;
  Case best_;
  Finding finding_;
};

/// The finding of one row that `outcome` shows broken, with a counterexample shrunk from `one`.
template <System S>
Finding shrink(const S& system, const typename S::Case& one, const Verdicts& outcome,
               std::size_t row) {
  // Each hang costs its whole time limit.
  return Shrinker(system, row, outcome.hung ? 40 : 400).shrink(one, outcome.finding(row));
}

}  // namespace respawn
