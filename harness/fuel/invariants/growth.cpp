// The claims that a vehicle which goes nowhere stops saving.
#include <glm/common.hpp>

#include "harness/fuel/invariants/call.h"

namespace respawn::fuel {
namespace {

constexpr std::uint64_t kTicksToSettle = 3;
constexpr float kMostIdleRadius = 2;
constexpr std::size_t kIdleSaves = 4;
constexpr std::size_t kRemembered = 1024;

/// A respawn or any clear starts the count again.
bool restarts(const Call& call) { return call.kind != Call::kSave || call.empties(); }

struct Parked {
  VehicleState vehicle;
  SavePoints points;
  std::uint64_t ticks = 0;
};

struct Stay {
  vec3 position;
  std::size_t saves;
};

}  // namespace

Ruling parked_flat(const Call& call, Memory& memory) {
  auto& parked = memory.as<Parked>();
  if (restarts(call) || parked.vehicle != call.vehicle || parked.points != call.points) {
    parked = {call.vehicle, call.points};
  }
  if (call.kind != Call::kSave || ++parked.ticks <= kTicksToSettle) return kNotExercised;
  if (call.added() == 0) return kHolds;
  return Finding{"no new entry after the third tick of standing still",
                 fmt::format("parked tick {} still saves {}", with_commas(parked.ticks),
                             entries(call.added()))};
}

Ruling idle_flat(const Call& call, Memory& memory) {
  // The latest ticks, as far back as they could all lie within the radius of one point.
  auto& stays = memory.as<std::deque<Stay>>();
  const vec3 here = call.vehicle.position;
  // A narrower gate promises less.
  const float gate = call.tuning.travel_gate;
  const float radius = gate > 0 ? std::min(kMostIdleRadius, 0.4f * gate) : kMostIdleRadius;
  const auto left = [&](const Stay& stay) { return sed(stay.position, here) > square(2 * radius); };
  if (restarts(call) || (!stays.empty() && left(stays.back()))) stays.clear();
  if (call.kind != Call::kSave) return kNotExercised;
  const bool arrives = stays.empty();
  if (arrives || stays.back().position != here) stays.push_back({here, 0});
  stays.back().saves += call.added();
  if (stays.size() > kRemembered) stays.pop_front();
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
