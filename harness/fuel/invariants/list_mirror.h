#pragma once
#include <array>
#include <deque>
#include <vector>

#include "harness/engine/verdict.h"
#include "harness/fuel/invariants/tolerance.h"
#include "harness/fuel/subject.h"

namespace respawn::fuel {

/// What a tick may have done to a list: dropped its oldest entries and added new ones.
struct Change {
  static constexpr std::size_t kMostAdded = 6;  // twice what the rules allow, to name that fault

  std::size_t dropped = 0;
  std::size_t added = 0;
  std::array<vec3, kMostAdded> points{};

  std::span<const vec3> saved() const { return std::span(points).first(added); }
};

/// The harness's own copy of a subject's list. Following a tick costs the same however long the
/// list is: it compares a few entries each time, and all of them when enough ticks have paid for
/// it.
class ListMirror {
 public:
  std::size_t size() const { return entries_.size(); }
  vec3 at(std::size_t index) const { return entries_[index].position; }
  bool saved_in_water(std::size_t index) const { return entries_[index].in_water; }

  /// Every change that fits `list`, fewest additions first. Valid until the next call.
  const std::vector<Change>& explain(const Subject& list);

  /// What to say when none does.
  Finding scrambled(const Subject& list) const;

  void apply(const Change& change, const World& world);
  void truncate(std::size_t count) { entries_.resize(count); }

  /// The mirror of a list that only lost entries, wherever from. Nothing if it holds anything else.
  std::optional<ListMirror> after_removal(const Subject& list) const;

  /// Compares every entry, once the efforts so far add up to the size. Effort buys one comparison.
  std::optional<Finding> audit(const Subject& list, std::size_t effort);

  /// Whether `list` starts with the mirror's entries, by a look at both ends.
  bool ends_match(const Subject& list, std::size_t dropped, std::size_t kept) const;

 private:
  struct Entry {
    vec3 position;
    bool in_water;
    /// For each period from 1, how many entries up to this one repeat the one that far back.
    std::array<std::uint32_t, Change::kMostAdded> repeats;
  };

  void append(vec3 position, bool in_water);
  bool fits_where_pattern_breaks(const Subject& list, const Change& change,
                                 const Change& rival) const;

  std::deque<Entry> entries_;
  std::size_t credit_ = 0;
  std::vector<Change> changes_;
};

}  // namespace respawn::fuel
