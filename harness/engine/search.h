// Draws cases, has a system judge them, and shrinks each that breaks an invariant.
#pragma once
#include <functional>
#include <map>
#include <set>

#include "harness/engine/system.h"
#include "harness/io/stop.h"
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
  Finding shrink(const Case& one, Finding seen, bool may_add_a_past) {
    bool breaks_alone = keep_if_broken(one);
    if constexpr (requires { system_.with_a_past(one); }) {
      if (!breaks_alone && may_add_a_past)
        breaks_alone = std::ranges::any_of(
            system_.with_a_past(one), [&](const Case& longer) { return keep_if_broken(longer); });
    }
    bool helped = breaks_alone;
    while (helped) helped = make_a_pass();
    const std::string text = system_.text(breaks_alone ? best_ : one);
    // Judging the text itself proves that it replays, and gives the finding its line.
    const bool replays = (breaks_alone && keep_if_broken(system_.read(text))) || must_stop();
    Finding found = replays && breaks_alone ? finding_ : std::move(seen);
    found.counterexample = text;
    found.replays = replays;
    if (!replays || must_stop()) found.line = 0;
    if (!replays) {
      found.happened += breaks_alone ? " (but not every time)"
                                     : " (but only after other cases in the same process)";
    }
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
      // The fewest steps that lose the finding, or 0 if there is no such edit.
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
        if (attempt(steps)) {
          fine = steps;
        } else {
          too_far = steps;
        }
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
               std::size_t row, bool may_add_a_past = true) {
  constexpr std::size_t kAttempts = 400;
  constexpr std::size_t kAttemptsAtAHang = 40;  // each costs a whole time limit
  return Shrinker(system, row, outcome.hung ? kAttemptsAtAHang : kAttempts)
      .shrink(one, outcome.finding(row), may_add_a_past);
}

/// The cases from number `first` on. They grow with their number.
template <System S>
std::vector<typename S::Case> draw_cases(const S& system, Random& random, std::size_t first,
                                         std::size_t count) {
  constexpr std::size_t kFewestBytes = 100;
  constexpr std::size_t kMaxBytes = 600;
  std::vector<typename S::Case> cases;
  for (std::size_t number = first; number < first + count; ++number) {
    const auto bytes = random.bytes(std::min(kFewestBytes + number / 2, kMaxBytes));
    Dice dice(bytes);
    cases.push_back(system.draw(dice, number));
  }
  return cases;
}

/// Keeps the simplest counterexample to each invariant, from the cases that it judges or is told
/// of.
template <System S>
class Search {
 public:
  using Case = typename S::Case;
  using Outcome = typename S::Outcome;
  using OnCase = std::function<void(const Outcome&)>;

  /// `on_case` hears of every case that is tried, but not of those that shrinking tries.
  Search(const S& system, InvariantSet judged, OnCase on_case)
      : system_(system), open_(judged), on_case_(std::move(on_case)) {
    verdicts_.rows.resize(system.invariants().size());
  }

  /// The invariants that are still worth judging.
  InvariantSet open() const { return open_; }

  void try_random(Random& random, std::size_t count) {
    for (const std::size_t end = drawn_ + count; drawn_ < end && verdicts_.complete;) {
      std::vector<Case> cases = draw_cases(system_, random, drawn_, std::min(kBatch, end - drawn_));
      drawn_ += cases.size();
      record(system_, system_.judge(cases, {open_}), [&] { return cases; });
    }
  }

  /// Takes what `system`, perhaps the same subject in another build, made of some cases elsewhere.
  /// It asks for those only if it has one to shrink.
  void record(const S& system, const std::vector<Outcome>& outcomes,
              const std::function<std::vector<Case>()>& make_cases) {
    std::vector<Case> cases;
    for (std::size_t i = 0; i < outcomes.size() && verdicts_.complete; ++i) {
      const Outcome& outcome = outcomes[i];
      for (const std::size_t row : rows_in(outcome.broken() & open_)) {
        if (cases.empty()) cases = make_cases();
        keep(row, shrink(system, cases[i], outcome, row, !got_a_past_in_vain_[row]));
        if (outcome.work > kMaxWorkToShrinkAgain) open_.reset(row);
      }
      for (std::size_t row = 0; row < outcome.rows.size(); ++row)
        verdicts_.rows[row].checks += outcome.rows[row].checks;
      ++verdicts_.cases;
      hangs_ += outcome.hung ? 1 : 0;
      verdicts_.complete = hangs_ < kMaxHangs && !must_stop();
      on_case_(outcome);
    }
  }

  void cut_short() { verdicts_.complete = false; }
  const Verdicts& verdicts() const { return verdicts_; }

 private:
  static constexpr std::size_t kBatch = 100;  // a process costs more than a case
  static constexpr int kShortLines = 6;
  static constexpr int kShortLine = 100;
  static constexpr int kMaxShrinks = 3;
  static constexpr int kMaxHangs = 2;
  static constexpr std::uint64_t kMaxWorkToShrinkAgain = 10;

  /// A long counterexample leaves the search open, since a later case may show it more simply.
  void keep(std::size_t row, const Finding& found) {
    if (interrupted()) return;  // it was cut short while it shrank
    std::optional<Finding>& best = verdicts_.rows[row].finding;
    if (!best) best = found;
    if (!found.replays) {
      got_a_past_in_vain_.set(row);
      return;
    }
    if (!best->replays || found.counterexample.size() < best->counterexample.size()) best = found;
    const auto lines = std::max(std::ranges::count(best->counterexample, '\n'), std::ptrdiff_t{1});
    const bool is_short =
        lines <= kShortLines && std::ssize(best->counterexample) <= lines * kShortLine;
    if (is_short || ++shrunk_[row] == kMaxShrinks) open_.reset(row);
  }

  const S& system_;
  InvariantSet open_;
  InvariantSet got_a_past_in_vain_;  // one takes seconds, and hundreds of cases may follow
  OnCase on_case_;
  Verdicts verdicts_;
  std::map<std::size_t, int> shrunk_;
  std::size_t drawn_ = 0;
  int hangs_ = 0;
};

}  // namespace respawn
