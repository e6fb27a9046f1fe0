// What the invariants that span many ticks remember.
#pragma once
#include <deque>
#include <vector>

#include "harness/check/save_rules.h"

namespace respawn::harness {

/// For parked-flat: how many ticks in a row have been the same.
class ParkedCount {
 public:
  std::uint64_t count(const TickFacts& tick) {
    if (previous_ != tick) {
      previous_ = tick;
      ticks_ = 0;
    }
    return ++ticks_;
  }
  void restart() { previous_.reset(); }

 private:
  std::optional<TickFacts> previous_;
  std::uint64_t ticks_ = 0;
};

/// For idle-flat: the latest ticks, as far back as they could all lie within 2 of one point.
class IdleWindow {
 public:
  /// False if the vehicle has left the place of the tick before.
  bool add(vec3 position, std::size_t saves);
  [[nodiscard]] std::optional<Complaint> too_many_saves() const;
  void restart() { ticks_.clear(); }

 private:
  struct Tick {
    vec3 position;
    std::size_t saves;
  };
  std::deque<Tick> ticks_;
};

/// For finite: where the vehicle has been. Exact for the latest places, a box round the older.
class Whereabouts {
 public:
  void add(vec3 position);
  [[nodiscard]] bool all_farther_than(double distance, vec3 position) const;

 private:
  std::vector<vec3> latest_;
  vec3 low_{INFINITY};
  vec3 high_{-INFINITY};
};

}  // namespace respawn::harness
