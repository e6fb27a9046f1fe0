// The claims that a list stays intact: it keeps its entries and its memory, and a non-finite number
// neither enters it nor stops it. The run itself reports a crash, and a list that it cannot follow.
#include <glm/common.hpp>

#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kCallsToWarmUp = 1000;
constexpr std::int64_t kSpareBytes = std::int64_t{1} << 20U;
constexpr std::int64_t kBytesAnEntry = 64;

Finding lost_entries(const Call& call) {
  const ListChange& change = *call.reading.change;
  return {
      fmt::format("a tick keeps at least the newest {} entries", never_dropped(call.tuning)),
      fmt::format("{} of {} entries are gone{}, and the size is {}", with_commas(change.dropped),
                  with_commas(call.before.size()), change.leaves_gap ? ", not only older ones" : "",
                  with_commas(call.size_after))};
}

/// Where the vehicle has been: exactly for the latest places, and a box round the older.
class Visited {
 public:
  void add(vec3 position) {
    if (!is_finite(position) || (!latest_.empty() && latest_.back() == position)) return;
    if (latest_.size() == kRemembered) {
      for (const vec3 older : latest_) {
        low_ = glm::min(low_, older);
        high_ = glm::max(high_, older);
      }
      latest_.clear();
    }
    latest_.push_back(position);
  }

  bool all_farther_than(double distance, vec3 position) const {
    const auto far = [&](vec3 place) { return exact_sed(place, position) > distance * distance; };
    return std::all_of(latest_.rbegin(), latest_.rend(), far) &&
           (low_.x > high_.x || far(glm::clamp(position, low_, high_)));
  }

 private:
  static constexpr std::size_t kRemembered = 1024;

  std::vector<vec3> latest_;
  vec3 low_{INFINITY};
  vec3 high_{-INFINITY};
};

struct History {
  Visited visited;
  bool saw_non_finite = false;
};

}  // namespace

bool HeapWatch::is_over(std::uint64_t calls, std::int64_t heap) {
  if (calls <= kCallsToWarmUp) when_warm_ = heap;
  return heap - when_warm_ > kSpareBytes + kBytesAnEntry * static_cast<std::int64_t>(peak_size_);
}

CheckResult HeapWatch::check(std::uint64_t calls, std::string_view kind, std::int64_t heap,
                             std::size_t size) {
  peak_size_ = std::max(peak_size_, size);
  if (!is_over(calls, heap)) return kHolds;
  return Finding{
      fmt::format("after {} {} the heap rises by at most 1 MiB, and {} bytes for each entry",
                  with_commas(kCallsToWarmUp), kind, kBytesAnEntry),
      fmt::format("it has risen by {} bytes, with at most {}",
                  with_commas(static_cast<std::uint64_t>(heap - when_warm_)), entries(peak_size_))};
}

CheckResult in_bounds(const Call& call, InvariantState& state) {
  // A subject may recover from a non-finite input by starting its list afresh.
  if (call.reading.fault == TickFault::kLostEntries && !(call.has_extreme && call.empties()))
    return lost_entries(call);
  return state.as<HeapWatch>().check(call.past.ticks, "ticks", call.heap_after, call.size_after);
}

CheckResult stays_finite(const Call& call, InvariantState& state) {
  auto& [visited, saw_non_finite] = state.as<History>();
  saw_non_finite = saw_non_finite || (call.has_extreme && !is_finite(call.vehicle));
  if (call.kind != Call::kSave) return kNotExercised;
  for (const vec3 point : call.saved()) {
    if (!is_finite(point)) return Finding{"every entry is finite", describe(point) + " is saved"};
  }
  if (!saw_non_finite) {
    visited.add(call.vehicle.position);
    return kNotExercised;
  }
  // No allowance reaches this far from an earlier position, however its points were rounded.
  const double beyond = 0.01 + std::max(farthest_ahead(call.tuning) + allowed_spacing(call.tuning),
                                        allowed_gate(call.tuning));
  const vec3 position = call.vehicle.position;
  if (call.in_good_place && call.added() == 0 && visited.all_farther_than(beyond, position)) {
    return Finding{describe(position) + " is saved: it is far from every earlier place",
                   "nothing is saved after a non-finite frame"};
  }
  visited.add(position);
  return kHolds;
}

}  // namespace respawn::fuel
