#pragma once
#include <functional>
#include <map>

#include "harness/engine/shrink.h"
#include "harness/io/progress.h"

namespace respawn {

/// Judges directed and random cases, and keeps the simplest counterexample to each invariant.
template <System S>
class Search {
 public:
  using Case = typename S::Case;
  using OnCase = std::function<void(const typename S::Outcome&)>;

  /// `on_case` hears of every case that is tried, but not of those that shrinking tries.
  Search(const S& system, InvariantSet judged, OnCase on_case)
      : system_(system), open_(judged), on_case_(std::move(on_case)) {
    verdicts_.rows.resize(system.invariants().size());
  }

  void try_cases(std::span<const Case> cases) {
    if (!verdicts_.complete) return;
    const auto outcomes = system_.judge(cases, {open_});
    for (std::size_t i = 0; i < outcomes.size() && verdicts_.complete; ++i) {
      record(cases[i], outcomes[i]);
      on_case_(outcomes[i]);
    }
  }

  /// They grow with the number drawn, and come in batches, since a process costs more than a case.
  void try_random(Random& random, std::size_t count) {
    for (const std::size_t end = drawn_ + count; drawn_ < end && verdicts_.complete;) {
      std::vector<Case> batch;
      for (; drawn_ < end && batch.size() < kBatch; ++drawn_) {
        const auto bytes = random.bytes(std::min(kFewestBytes + drawn_ / 2, kMostBytes));
        Dice dice(bytes);
        batch.push_back(system_.draw(dice, drawn_));
      }
      try_cases(batch);
    }
  }

  const Verdicts& verdicts() const { return verdicts_; }

 private:
  static constexpr std::size_t kBatch = 100;
  static constexpr std::size_t kFewestBytes = 100;
  static constexpr std::size_t kMostBytes = 600;
  static constexpr int kShortLines = 6;
  static constexpr int kShortLine = 100;
  static constexpr int kMostShrinks = 3;
  static constexpr int kMostHangs = 2;

  void record(const Case& one, const Verdicts& outcome) {
    for (std::size_t row = 0; row < outcome.rows.size(); ++row) {
      verdicts_.rows[row].checks += outcome.rows[row].checks;
      if (outcome.rows[row].finding && open_[row]) keep(row, shrink(system_, one, outcome, row));
    }
    ++verdicts_.cases;
    hangs_ += outcome.hung ? 1 : 0;
    verdicts_.complete = hangs_ < kMostHangs && !interrupted();
  }

  /// A long counterexample leaves the search open, since a later case may show it more simply.
  void keep(std::size_t row, const Finding& found) {
    if (interrupted()) return;  // it was cut short while it shrank
    std::optional<Finding>& best = verdicts_.rows[row].finding;
    if (!best) best = found;
    if (!found.replays) return;
    if (!best->replays || found.counterexample.size() < best->counterexample.size()) best = found;
    const auto lines = std::max(std::ranges::count(best->counterexample, '\n'), std::ptrdiff_t{1});
    const bool is_short =
        lines <= kShortLines && std::ssize(best->counterexample) <= lines * kShortLine;
    if (is_short || ++shrunk_[row] == kMostShrinks) open_.reset(row);
  }

  const S& system_;
  InvariantSet open_;
  OnCase on_case_;
  Verdicts verdicts_;
  std::map<std::size_t, int> shrunk_;
  std::size_t drawn_ = 0;
  int hangs_ = 0;
};

}  // namespace respawn
