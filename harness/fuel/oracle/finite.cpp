// The claim that a non-finite number neither enters the list nor stops it.
#include <glm/common.hpp>

#include "harness/fuel/oracle/call.h"

namespace respawn::fuel {
namespace {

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

Ruling stays_finite(const Call& call, Memory& memory) {
  auto& [visited, saw_non_finite] = memory.as<History>();
  saw_non_finite = saw_non_finite || (call.wild && !is_finite(call.vehicle));
  if (call.kind != Call::kSave) return kNotExercised;
  for (const vec3 point : call.reading.change->saved()) {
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
