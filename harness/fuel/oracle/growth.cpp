// The claims that a vehicle which goes nowhere stops saving.
#include <glm/common.hpp>

#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kTicksToSettle = 3;
static_assert(kTicksToSettle < kTicksToStandstill);
constexpr float kTremblingSpeed = 0.25f;
constexpr float kMaxIdleRadius = 2;
constexpr std::size_t kIdleSaves = 4;
constexpr std::ptrdiff_t kRemembered = 1024;

enum class Movement : std::uint8_t { kNone, kTrembles, kMoves };

struct Parked {
  VehicleState vehicle;  ///< At the latest tick.
  SavePoints points;
  std::uint32_t world_version = 0;
  std::optional<std::uint64_t> still_since;  ///< A tick.
  // Since it came to rest, trembling or not.
  vec3 low{0};
  vec3 high{0};
  std::size_t saves = 0;

  Movement movement_of(const Call& call) const {
    const VehicleState& now = call.vehicle;
    const float spread = sed(glm::min(low, now.position), glm::max(high, now.position));
    if (!still_since || world_version != call.input.world_version ||
        !(spread <= square(kTrembleSpread)) ||
        !std::ranges::equal(points, call.tick->points, &SavePoint::has_same_flaws)) {
      return Movement::kMoves;
    }
    if (vehicle == now) return Movement::kNone;
    VehicleState moved = vehicle;
    moved.position = now.position;
    // A trace takes its velocity from the positions.
    if (sed(vehicle.velocity, now.velocity) <= square(kTremblingSpeed))
      moved.velocity = now.velocity;
    return moved == now ? Movement::kTrembles : Movement::kMoves;
  }
};

struct Stay {
  vec3 position;
  std::size_t saves;
};

}  // namespace

CheckResult parked_flat(const Call& call, InvariantState& state) {
  auto& parked = state.as<Parked>();
  // A distance clear follows a move. One that does not must not excuse the saves after it.
  if (call.kind != Call::kSave) {
    parked.still_since.reset();
    return kNotExercised;
  }
  const vec3 here = call.vehicle.position;
  const Movement movement = parked.movement_of(call);
  const bool stays = movement != Movement::kMoves;
  const std::uint64_t since =
      movement == Movement::kNone ? parked.still_since.value_or(0) : call.past.ticks;
  parked.still_since = since;
  parked.low = stays ? glm::min(parked.low, here) : here;
  parked.high = stays ? glm::max(parked.high, here) : here;
  parked.saves = (stays ? parked.saves : 0) + call.added();
  parked.vehicle = call.vehicle;
  parked.world_version = call.input.world_version;
  parked.points = call.tick->points;

  const std::uint64_t still_ticks = call.past.ticks - since + 1;
  const bool settled = still_ticks > kTicksToSettle;
  const bool trembled = parked.low != parked.high;
  if (call.added() > 0 && settled) {
    return Finding{"no new entry after the third tick of standing still",
                   fmt::format("parked tick {} still saves {}", with_commas(still_ticks),
                               entries(call.added()))};
  }
  if (call.added() > 0 && trembled && parked.saves > kIdleSaves) {
    return Finding{fmt::format("at most {} entries while the position only trembles", kIdleSaves),
                   fmt::format("{} entries are saved within {:.2g} mm", parked.saves,
                               1000 * distance_between(parked.low, parked.high))};
  }
  return settled || trembled ? kHolds : kNotExercised;
}

CheckResult idle_flat(const Call& call, InvariantState& state) {
  // The latest ticks, as far back as they could all lie within the radius of one point.
  auto& stays = state.as<std::vector<Stay>>();
  const vec3 here = call.vehicle.position;
  // A narrower gate promises less.
  const float gate = call.tuning.travel_gate;
  const float radius = gate > 0 ? std::min(kMaxIdleRadius, 0.4f * gate) : kMaxIdleRadius;
  const auto left = [&](const Stay& stay) { return sed(stay.position, here) > square(2 * radius); };
  if (call.kind != Call::kSave || call.empties() || (!stays.empty() && left(stays.back())))
    stays.clear();
  if (call.kind != Call::kSave) return kNotExercised;
  const bool arrives = stays.empty();
  if (arrives || stays.back().position != here) stays.push_back({here, 0});
  stays.back().saves += call.added();
  if (std::ssize(stays) > 2 * kRemembered) stays.erase(stays.begin(), stays.end() - kRemembered);
  if (arrives || call.added() == 0) return arrives ? kNotExercised : kHolds;

  vec3 low = here;
  vec3 high = here;
  std::size_t saves = 0;
  auto stay = stays.rbegin();
  for (; stay != stays.rend() && saves <= kIdleSaves && !left(*stay); ++stay) {
    low = glm::min(low, stay->position);
    high = glm::max(high, stay->position);
    saves += stay->saves;
  }
  const vec3 centre = (low + high) * 0.5f;
  const auto within = [&](const Stay& other) {
    return exact_sed(other.position, centre) <= square(radius);
  };
  if (saves <= kIdleSaves || !std::all_of(stays.rbegin(), stay, within)) return kHolds;
  return Finding{fmt::format("at most {} entries while within {} m of {}", kIdleSaves, radius,
                             describe(centre)),
                 fmt::format("{} entries are saved without leaving the spot", saves)};
}

}  // namespace respawn::fuel
