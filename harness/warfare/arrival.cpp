#include <numbers>

#include "harness/engine/dice.h"
#include "harness/warfare/rules.h"

namespace respawn::warfare {
namespace {

constexpr double kRingWidth = 10;
constexpr int kFixedDraws = 50;
constexpr int kEndlessDraws = 10'000;

bool forces_default_gear(const World& world, Type spawn) {
  const Parameters& params = world.params;
  return params.penalty == 1 ||
         (spawn == Type::kAmbulance && params.mobile == kOnWithDefaultGear) ||
         (spawn == Type::kMash && params.mash == kOnWithDefaultGear) ||
         (spawn == Type::kLeader && params.leader == kOnWithDefaultGear);
}

double price_of(double gear_cost, int penalty) {
  if (penalty == 3) return std::round(gear_cost / 2);
  return penalty == 4 ? std::round(gear_cost / 4) : gear_cost;
}

}  // namespace

Outcome arrive(const World& world, Index spawn, const GearRequest& gear, Defects defects) {
  Outcome outcome{spawn, world.anchor_of(spawn)};
  outcome.in_cargo = world[spawn].type == Type::kAmbulance && world[spawn].can_be_boarded();
  if (!gear.gear_cost || gear.wants_default || forces_default_gear(world, world[spawn].type)) {
    return outcome;
  }
  const int penalty = world.params.penalty;
  const double price = price_of(*gear.gear_cost, penalty);
  const bool free = penalty == 0 || (penalty == 5 && world.is_base(outcome.at));
  const bool tests_funds = !free || (penalty == 5 && defects.has(Defect::kMode5GearLoss));
  outcome.custom_gear = !tests_funds || gear.funds >= price;
  outcome.charged = outcome.custom_gear && !free ? price : 0;
  return outcome;
}

Placement place_near(const PlacementQuery& query, Defects defects) {
  const bool drifts = defects.has(Defect::kWaterRetryDrift);
  Random random(query.seed);
  Placement placed{query.anchor};
  do {
    const Point around = drifts ? placed.position : query.anchor;
    const double bearing = random.between(0, 2 * std::numbers::pi);
    const double away = (query.ai ? 20 : 10) + random.between(0, kRingWidth);
    placed.position = {around.x + away * std::sin(bearing), around.y + away * std::cos(bearing), 0};
    placed.on_water = std::ranges::any_of(query.water, [&](const WaterArea& area) {
      return distance({area.centre.x, area.centre.y, 0}, placed.position) <= area.radius;
    });
    ++placed.draws;
  } while (placed.on_water && placed.draws < (drifts ? kEndlessDraws : kFixedDraws));
  placed.from_anchor = distance(placed.position, {query.anchor.x, query.anchor.y, 0});
  placed.ended = !(drifts && placed.on_water);
  return placed;
}

}  // namespace respawn::warfare
