#pragma once
#include <algorithm>
#include <array>
#include <vector>

namespace respawn {

/// A k-d tree, for finding the points beside something without a scan of them all.
class PointTree {
 public:
  using Place = std::array<double, 3>;
  struct Box {
    Place low, high;
  };
  struct Item {
    Place place;
    std::size_t number;
  };

  explicit PointTree(std::vector<Item> items) : items_(std::move(items)), boxes_(items_.size()) {
    build(0, items_.size());
  }

  /// Whether `wanted(number)` holds for some point. Boxes that fail `may_hold` are passed over.
  bool any(const auto& may_hold, const auto& wanted) const {
    return any(may_hold, wanted, 0, items_.size());
  }

 private:
  // The middle item of a range divides it along its longest side, and has its box.
  void build(std::size_t first, std::size_t end) {
    if (first == end) return;
    const std::size_t middle = (first + end) / 2;
    Box& box = boxes_[middle] = {items_[first].place, items_[first].place};
    std::size_t longest = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t i = first; i < end; ++i) {
        box.low[axis] = std::min(box.low[axis], items_[i].place[axis]);
        box.high[axis] = std::max(box.high[axis], items_[i].place[axis]);
      }
      if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest]) longest = axis;
    }
    std::nth_element(
        &items_[first], &items_[middle], items_.data() + end,
        [&](const Item& a, const Item& b) { return a.place[longest] < b.place[longest]; });
    build(first, middle);
    build(middle + 1, end);
  }

  bool any(const auto& may_hold, const auto& wanted, std::size_t first, std::size_t end) const {
    const std::size_t middle = (first + end) / 2;
    return first < end && may_hold(boxes_[middle]) &&
           (wanted(items_[middle].number) || any(may_hold, wanted, first, middle) ||
            any(may_hold, wanted, middle + 1, end));
  }

  std::vector<Item> items_;
  std::vector<Box> boxes_;
};

}  // namespace respawn
