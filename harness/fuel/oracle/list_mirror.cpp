#include "harness/fuel/oracle/list_mirror.h"

#include "harness/fuel/scenario/scenario.h"
#include "harness/io/text.h"

namespace respawn::fuel {

/// How many of the kept entries must be the newest of the list before.
std::size_t ListMirror::surely_kept(std::size_t kept, std::size_t added) const {
  return std::min(kept, std::max(never_dropped_, added + 1) - added);
}

bool ListMirror::keeps_newest(const Subject& list, std::size_t kept, std::size_t depth) const {
  return same_place(list.at(kept - 1 - depth), newest(depth));
}

/// `tail` is the end of a list of `count` entries.
void ListMirror::add_change(std::span<const vec3> tail, std::size_t count, std::size_t added) {
  ListChange& change = changes_[change_count_++];
  change.dropped = size_ + added - count;
  change.added = added;
  change.leaves_gap = false;
  for (std::size_t i = 0; i < added; ++i) change.points[i] = tail[tail.size() - added + i];
}

/// Adds the changes of up to `most` additions that fit at the newest entry and the 64th.
void ListMirror::find_changes(const Subject& list, std::size_t count, std::size_t most) {
  std::array<vec3, ListChange::kMaxAdded + 1> buffer;
  const std::span tail = std::span(buffer).first(std::min(count, most + 1));
  list.read(count - tail.size(), tail);
  for (std::size_t added = count - std::min(count, size_); added <= std::min(count, most);
       ++added) {
    const std::size_t kept = count - added;
    if (kept > 0 && !same_place(tail[tail.size() - 1 - added], newest())) continue;
    if (kept > 0 && kept < size_ && !keeps_newest(list, kept, surely_kept(kept, added) - 1))
      continue;
    add_change(tail, count, added);
  }
}

std::span<const ListChange> ListMirror::explain(const Subject& list) {
  change_count_ = 0;
  const std::size_t count = list.size();
  find_changes(list, count, 3);
  if (change_count_ == 0) find_odd_changes(list, count);
  if (change_count_ > 1) rule_out_repeats(list, count);
  return std::span(changes_).first(change_count_);
}

/// A list that repeats itself, as a parked vehicle's does, shows its change where the pattern ends.
void ListMirror::rule_out_repeats(const Subject& list, std::size_t count) {
  for (std::size_t i = change_count_; i-- > 0 && change_count_ > 1;) {
    const std::size_t kept = count - changes_[i].added;
    for (std::size_t depth = 1; depth < surely_kept(kept, changes_[i].added); ++depth) {
      if (keeps_newest(list, kept, depth)) continue;
      std::shift_left(&changes_[i], changes_.data() + change_count_, 1);
      --change_count_;
      break;
    }
  }
}

/// Of a tick that broke the rules: it added too many entries, or dropped a new one.
void ListMirror::find_odd_changes(const Subject& list, std::size_t count) {
  find_changes(list, count, ListChange::kMaxAdded);
  if (change_count_ > 0 && changes_[0].added < count) return;
  // Any short list could be all new, so that explanation is tried last.
  change_count_ = 0;
  explain_by_gaps(list);
}

std::span<const ListChange> ListMirror::explain_by_gaps(const Subject& list) {
  const std::size_t count = list.size();
  for (std::size_t added = 0; added <= std::min(count, ListChange::kMaxAdded); ++added) {
    if (!after_removal(list, count - added)) continue;
    std::vector<vec3> tail(added);
    list.read(count - added, tail);
    add_change(tail, count, added);
    changes_[change_count_ - 1].leaves_gap = added < count;
    break;
  }
  return std::span(changes_).first(change_count_);
}

Finding ListMirror::scrambled(const Subject& list) const {
  const std::size_t count = list.size();
  Finding finding{
      "a tick adds at most 3 entries, and the rest keep their values and order",
      fmt::format("the size goes from {} to {}", with_commas(size_), with_commas(count))};
  if (count > size_ + ListChange::kMaxAdded) return finding;
  finding.happened += " and the entries no longer line up";
  for (std::size_t i = 0; is_exact() && i < std::min(count, size_); ++i) {
    if (same_place(list.at(i), at(i))) continue;
    finding.happened +=
        fmt::format(": entry {} was {}, is {}", i, describe(at(i)), describe(list.at(i)));
    break;
  }
  return finding;
}

void ListMirror::forget_oldest(const Subject& list, std::size_t kept, std::size_t added) {
  const std::size_t latest = entries_.size() - kept;
  if (kept == surely_kept(kept, added)) {
    first_ = latest;
  } else {
    const vec3 oldest = list.at(0);
    while (first_ < latest && !same_place(entries_[first_].position, oldest)) ++first_;
    // If its oldest entry is not among ours, an audit is due at once.
    if (!same_place(entries_[first_].position, oldest)) audit_budget_ = size_ + added;
  }
  if (first_ <= std::max(kept, std::size_t{1024})) return;
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(first_));
  first_ = 0;
}

void ListMirror::apply(const ListChange& change, const Subject& list, const World& world,
                       vec3 forward) {
  // Where a long pattern hides what was added, the copy must have all that might have been.
  const bool is_long =
      size_ - change.dropped + change.added > std::max(never_dropped_, ListChange::kMaxAdded);
  const ListChange& most_added = is_long ? changes_[change_count_ - 1] : change;
  const std::size_t kept = size_ - most_added.dropped;
  if (most_added.leaves_gap) {
    match_entries(list, kept, 0);
  } else if (most_added.dropped > 0) {
    forget_oldest(list, kept, most_added.added);
  }
  for (const vec3 point : most_added.saved())
    entries_.push_back({point, world.is_water(point), forward});
  size_ = kept + most_added.added;
}

bool ListMirror::starts_with(const Subject& list, std::size_t count) const {
  const auto matches = [&](std::size_t i) { return same_place(list.at(i), at(i)); };
  return count == 0 || (is_exact() && matches(count - 1) && matches(0) && matches(count / 2));
}

void ListMirror::truncate(std::size_t count) {
  if (count == 0) first_ = 0;
  entries_.resize(first_ + count);
  size_ = count;
}

void ListMirror::copy(const Subject& list, std::size_t count) {
  truncate(0);
  for (; size_ < count; ++size_) entries_.push_back({list.at(size_)});
}

/// Keeps what the first `count` entries of `list` are, of which the last `intact` must be its own
/// newest. Returns the index of an entry that it cannot find, and is of no more use then.
std::optional<std::size_t> ListMirror::match_entries(const Subject& list, std::size_t count,
                                                     std::size_t intact) {
  const std::size_t start = entries_.size() - count;
  std::size_t next = entries_.size();
  std::array<vec3, 64> block;
  for (std::size_t i = count; i-- > 0;) {
    const std::size_t slot = i % block.size();
    if (i + 1 == count || slot + 1 == block.size())
      list.read(i - slot, std::span(block).first(slot + 1));
    const vec3& position = block[slot];
    const std::size_t oldest = count - i <= intact ? next - 1 : first_ + i;
    while (!same_place(entries_[--next].position, position)) {
      if (next == oldest) return i;
    }
    if (next != start + i) entries_[start + i] = entries_[next];
  }
  first_ = start;
  size_ = count;
  return std::nullopt;
}

std::optional<ListMirror> ListMirror::after_removal(const Subject& list, std::size_t count) const {
  ListMirror after = *this;
  if (count > size_ || after.match_entries(list, count, 0)) return std::nullopt;
  return after;
}

std::optional<Finding> ListMirror::audit(const Subject& list) {
  audit_budget_ = 0;
  if (const std::size_t count = list.size(); count != size_) {
    return Finding{fmt::format("the size stays {} between calls", size_),
                   fmt::format("it is {}", count)};
  }
  const std::optional<std::size_t> stray = match_entries(list, size_, never_dropped_);
  if (!stray) return std::nullopt;
  const std::string found = describe(list.at(*stray));
  if (!is_exact()) {
    return Finding{
        "the entries that stay keep their values and order",
        fmt::format("entry {} of {} is {}, which does not belong there", *stray, size_, found)};
  }
  return Finding{fmt::format("entry {} of {} stays {}", *stray, size_, describe(at(*stray))),
                 "it has become " + found};
}

}  // namespace respawn::fuel
