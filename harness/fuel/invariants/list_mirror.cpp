#include "harness/fuel/invariants/list_mirror.h"

#include "harness/fuel/scenario/scenario_text.h"
#include "harness/io/text.h"

namespace respawn::fuel {

bool ListMirror::ends_match(const Subject& list, std::size_t dropped, std::size_t kept) const {
  const auto matches = [&](std::size_t i) { return same_place(list.at(i), at(dropped + i)); };
  return kept == 0 || (matches(kept - 1) && matches(0) && matches(kept / 2));
}

// A list that repeats itself, as a parked vehicle's does, looks the same at both ends whether or
// not it has moved along. Two changes differ only at the newest entry that breaks the pattern.
bool ListMirror::fits_where_pattern_breaks(const Subject& list, const Change& change,
                                           const Change& rival) const {
  const auto [fewer, more] = std::minmax(change.dropped, rival.dropped);
  if (fewer == more || more == size()) return true;
  const std::size_t repeats = entries_.back().repeats[more - fewer - 1];
  if (repeats + more >= size()) return true;
  const std::size_t index = size() - 1 - repeats - more;
  return same_place(list.at(index), at(change.dropped + index));
}

const std::vector<Change>& ListMirror::explain(const Subject& list) {
  changes_.clear();
  const std::size_t count = list.size();
  if (count > size() + Change::kMostAdded) return changes_;

  const std::size_t most = std::min(count, Change::kMostAdded);
  std::array<vec3, Change::kMostAdded> newest{};  // newest first
  std::size_t read = 0;
  for (std::size_t added = count - std::min(count, size()); added <= most; ++added) {
    if (added > 3 && !changes_.empty()) break;
    for (; read < std::min(added + 1, most); ++read) newest[read] = list.at(count - 1 - read);
    const std::size_t kept = count - added;
    const std::size_t dropped = size() - kept;
    if (added < most && !same_place(newest[added], at(size() - 1))) continue;
    if (!ends_match(list, dropped, kept)) continue;
    Change& change = changes_.emplace_back(Change{dropped, added, {}});
    std::reverse_copy(newest.data(), newest.data() + added, change.points.begin());
  }

  for (std::size_t i = changes_.size(); i-- > 0;) {
    const auto fits = [&](const Change& rival) {
      return fits_where_pattern_breaks(list, changes_[i], rival);
    };
    if (!std::ranges::all_of(changes_, fits)) {
      changes_.erase(changes_.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return changes_;
}

Finding ListMirror::scrambled(const Subject& list) const {
  const std::size_t count = list.size();
  Finding finding{
      "a tick adds at most 3 entries, and the rest keep their values and order",
      fmt::format("the size goes from {} to {}", with_commas(size()), with_commas(count))};
  if (count > size() + Change::kMostAdded) return finding;
  for (std::size_t i = 0; i < std::min(count, size()); ++i) {
    if (same_place(list.at(i), at(i))) continue;
    finding.happened += fmt::format(" and the entries no longer line up: entry {} was {}, is {}", i,
                                    describe(at(i)), describe(list.at(i)));
    break;
  }
  return finding;
}

void ListMirror::append(vec3 position, bool in_water) {
  Entry entry{position, in_water, {}};
  for (std::size_t period = 1; period <= std::min(size(), Change::kMostAdded); ++period) {
    if (same_place(position, at(size() - period))) {
      entry.repeats[period - 1] = entries_.back().repeats[period - 1] + 1;
    }
  }
  entries_.push_back(entry);
}

void ListMirror::apply(const Change& change, const World& world) {
  for (std::size_t i = 0; i < change.dropped; ++i) entries_.pop_front();
  for (const vec3 point : change.saved()) append(point, world.is_water(point));
}

std::optional<ListMirror> ListMirror::after_removal(const Subject& list) const {
  ListMirror after;
  after.credit_ = credit_;
  auto next = entries_.begin();
  for (std::size_t i = 0, count = list.size(); i < count; ++i, ++next) {
    const vec3 position = list.at(i);
    next = std::find_if(next, entries_.end(),
                        [&](const Entry& entry) { return same_place(entry.position, position); });
    if (next == entries_.end()) return std::nullopt;
    after.append(position, next->in_water);
  }
  return after;
}

std::optional<Finding> ListMirror::audit(const Subject& list, std::size_t effort) {
  credit_ += effort;
  if (credit_ < size()) return std::nullopt;
  credit_ = 0;
  if (const std::size_t count = list.size(); count != size()) {
    return Finding{fmt::format("the size stays {} between calls", size()),
                   fmt::format("it is {}", count)};
  }
  for (std::size_t i = 0; i < size(); ++i) {
    if (const vec3 found = list.at(i); !same_place(found, at(i))) {
      return Finding{fmt::format("entry {} of {} stays {}", i, size(), describe(at(i))),
                     "it has become " + describe(found)};
    }
  }
  return std::nullopt;
}

}  // namespace respawn::fuel
