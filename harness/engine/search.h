#pragma once
#include <functional>
#include <map>

#include "harness/engine/shrink.h"
#include "harness/io/progress.h"

namespace respawn {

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
      const std::vector<Case> cases =
          draw_cases(system_, random, drawn_, std::min(kBatch, end - drawn_));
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
        keep(row, shrink(system, cases[i], outcome, row));
        if (outcome.work > kCostly) open_.reset(row);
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
  static constexpr std::uint64_t kCostly = 10;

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
    if (is_short || ++shrunk_[row] == kMaxShrinks) open_.reset(row);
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
