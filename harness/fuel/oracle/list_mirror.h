#pragma once
#include <array>
#include <vector>

#include "harness/engine/verdict.h"
#include "harness/fuel/oracle/subject.h"
#include "harness/fuel/oracle/tolerance.h"

namespace respawn::fuel {

/// What a tick may have done to a list: dropped some entries and added new ones.
struct ListChange {
  static constexpr std::size_t kMaxAdded = 6;  // twice what the rules allow, to name that fault

  std::size_t dropped = 0;
  std::size_t added = 0;
  bool leaves_gap = false;  ///< It dropped one of the newest entries, and kept an older one.
  std::array<vec3, kMaxAdded> points{};

  std::span<const vec3> saved() const { return std::span(points).first(added); }
};

/// A tick may drop any entries but this many of the newest.
inline std::size_t never_dropped(const Tuning& tuning) { return std::min(64U, tuning.capacity); }

/// The harness's own copy of a subject's list. Following a tick costs the same however long the
/// list is: it compares a few entries each time, and all of them, in an audit, the more rarely the
/// longer it is. Until then the copy still has the entries that were dropped from the middle.
class ListMirror {
 public:
  explicit ListMirror(std::size_t never_dropped) : never_dropped_(never_dropped) {}

  std::size_t size() const { return size_; }
  const vec3& newest(std::size_t back = 0) const {
    return entries_[entries_.size() - 1 - back].position;
  }

  /// Whether it knows which entries were dropped, as it does after an audit.
  bool is_exact() const { return entries_.size() - first_ == size_; }
  /// These three require is_exact().
  vec3 at(std::size_t index) const { return entries_[first_ + index].position; }
  bool saved_in_water(std::size_t index) const { return entries_[first_ + index].in_water; }
  vec3 saved_facing(std::size_t index) const { return entries_[first_ + index].forward; }

  /// Every change that fits `list`, fewest additions first. Valid until the next call.
  std::span<const ListChange> explain(const Subject& list);

  /// Those, and one more if it fits: that the tick kept any of the entries that were there.
  [[gnu::noinline]] std::span<const ListChange> explain_by_gaps(const Subject& list);

  /// What to say when none does.
  [[gnu::noinline]] Finding scrambled(const Subject& list) const;

  /// `change` is one of those.
  void apply(const ListChange& change, const Subject& list, const World& world, vec3 forward);

  /// Whether `list` is its oldest `count` entries, by a look at both ends.
  bool starts_with(const Subject& list, std::size_t count) const;
  void truncate(std::size_t count);

  /// The mirror of a list that only lost entries, wherever from. Nothing if it holds anything else.
  std::optional<ListMirror> after_removal(const Subject& list, std::size_t count) const;

  /// After calls that it did not follow.
  void copy(const Subject& list, std::size_t count);

  /// Each call adds to the budget of an audit, which is due once that covers every entry.
  bool is_audit_due(std::size_t budget) {
    audit_budget_ += budget;
    return audit_budget_ >= size_;
  }
  /// Compares every entry.
  [[gnu::noinline]] std::optional<Finding> audit(const Subject& list);

 private:
  struct Entry {
    vec3 position;
    bool in_water = false;
    vec3 forward{0};
  };

  std::size_t surely_kept(std::size_t kept, std::size_t added) const;
  bool keeps_newest(const Subject& list, std::size_t kept, std::size_t depth) const;
  void add_change(std::span<const vec3> tail, std::size_t count, std::size_t added);
  void find_changes(const Subject& list, std::size_t count, std::size_t most);
  [[gnu::noinline]] void find_odd_changes(const Subject& list, std::size_t count);
  [[gnu::noinline]] void rule_out_repeats(const Subject& list, std::size_t count);
  void forget_oldest(const Subject& list, std::size_t kept, std::size_t added);
  [[gnu::noinline]] std::optional<std::size_t> match_entries(const Subject& list, std::size_t count,
                                                             std::size_t intact);

  std::size_t never_dropped_;
  std::vector<Entry> entries_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  std::size_t audit_budget_ = 0;
  std::array<ListChange, ListChange::kMaxAdded + 2> changes_;
  std::size_t change_count_ = 0;
};

}  // namespace respawn::fuel
