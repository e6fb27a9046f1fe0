// What the engine asks of a system under test.
#pragma once
#include <algorithm>
#include <concepts>

#include "harness/engine/dice.h"
#include "harness/engine/verdict.h"

namespace respawn {

/// A system walks a case and offers every edit that would make it simpler, most promising first.
/// One walk takes one of them, so the system keeps no list of edits and undoes none.
class Edits {
 public:
  Edits(std::size_t chosen, std::uint64_t steps) : chosen_(chosen), steps_(steps) {}

  /// Offers an edit that can go from 1 to `most` steps far. Returns how far to take it, if at all.
  std::uint64_t offer_steps(std::uint64_t most) {
    if (most == 0 || offered_++ != chosen_) return 0;
    most_ = most;
    return std::min(steps_, most);
  }

  bool offer(bool possible = true) { return offer_steps(possible ? 1 : 0) > 0; }

  template <class T>
  void offer_value(T& place, std::type_identity_t<T> value) {
    if (offer(place != value)) place = std::move(value);
  }

  /// Offers to drop each run of items, as long as `least` of them stay.
  template <class Items>
  void offer_drops(Items& items, std::size_t least = 0) {
    for (std::size_t first = 0; first < items.size(); ++first) {
      const std::uint64_t count = offer_steps(items.size() - std::max(first, least));
      if (count == 0) continue;
      const auto from = std::next(items.begin(), static_cast<std::ptrdiff_t>(first));
      items.erase(from, std::next(from, static_cast<std::ptrdiff_t>(count)));
    }
  }

  /// How far the chosen edit can go; 0 if the walk had no such edit.
  std::uint64_t most() const { return most_; }

 private:
  std::size_t chosen_;
  std::uint64_t steps_;
  std::size_t offered_ = 0;
  std::uint64_t most_ = 0;
};

struct JudgeOptions {
  InvariantSet invariants{UINT64_MAX};
  bool stop_at_first_break = false;
};

template <class S>
concept System =
    std::derived_from<typename S::Outcome, Verdicts> &&
    requires(const S& system, typename S::Case& one, std::span<const typename S::Case> cases,
             Dice& dice, std::size_t drawn_so_far, const Finding& finding, Edits& edits) {
      { system.invariants() } -> std::same_as<Invariants>;
      { system.draw(dice, drawn_so_far) } -> std::same_as<typename S::Case>;
      // Each on a fresh subject, though the cases of one call may share a process. A crash
      // there cuts the outcomes short. Throws InputError if an edit has made a case invalid.
      { system.judge(cases, JudgeOptions()) } -> std::same_as<std::vector<typename S::Outcome>>;
      system.simplify(one, finding, edits);
      // What the user's command reads, and back.
      { system.text(one) } -> std::same_as<std::string>;
      { system.read(std::string()) } -> std::same_as<typename S::Case>;
    };

}  // namespace respawn
