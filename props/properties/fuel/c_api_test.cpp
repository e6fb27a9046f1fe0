// The C interface gives the same bits as Fleet.
#include "respawn/fuel/c_api.h"

#include "props/drive.h"
#include "props/properties/fuel/generators.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel {
namespace {

// These copy each member by its name, so a member in the wrong place in c_api.h shows.

respawn_vec3 in_c(vec3 v) { return {v.x, v.y, v.z}; }
vec3 from_c(const respawn_vec3& v) { return {v.x, v.y, v.z}; }

/// `yes` is any byte but 0.
respawn_state in_c(const VehicleState& s, unsigned char yes) {
  const auto flag = [&](bool set) { return set ? yes : static_cast<unsigned char>(0); };
  return {.position = in_c(s.position),
          .forward = in_c(s.forward),
          .up = in_c(s.up),
          .velocity = in_c(s.velocity),
          .normal = in_c(s.normal),
          .steepness = s.steepness,
          .underwater = s.underwater,
          .damage = s.damage,
          .on_ground = flag(s.on_ground),
          .all_wheels_down = flag(s.all_wheels_down),
          .too_close = flag(s.too_close),
          .immune = flag(s.immune),
          .destroy = flag(s.destroy),
          .reset = flag(s.reset),
          .switching = flag(s.switching)};
}

respawn_params in_c(const VehicleParams& p, unsigned char yes) {
  return {.max_sideways_speed = p.max_sideways_speed,
          .min_uprightness = p.min_uprightness,
          .landing_air_time = p.landing_air_time,
          .max_landing_pitch = p.max_landing_pitch,
          .max_landing_roll = p.max_landing_roll,
          .drives_on_water = static_cast<unsigned char>(p.drives_on_water ? yes : 0)};
}

respawn_tuning in_c(const Tuning& t) {
  return {.capacity = t.capacity,
          .travel_gate = t.travel_gate,
          .epsilon = t.epsilon,
          .spacing = t.spacing,
          .near_ahead = t.near_ahead,
          .far_ahead = t.far_ahead,
          .own_spot = t.own_spot,
          .max_height = t.max_height,
          .clear_distance = t.clear_distance,
          .search_radius = t.search_radius,
          .area_extent = t.area_extent,
          .min_velocity_y = t.min_velocity_y,
          .min_steepness = t.min_steepness,
          .max_forward_y = t.max_forward_y,
          .min_forward_y = t.min_forward_y,
          .side_sed = t.side_sed,
          .slow_speed = t.slow_speed,
          .side_time_slow = t.side_time_slow,
          .side_time_fast = t.side_time_fast,
          .flipped_dot = t.flipped_dot,
          .close_time = t.close_time,
          .save_interval = t.save_interval,
          .min_y = t.min_y,
          .clearance = t.clearance};
}

const World& world_of(void* user) { return *static_cast<const World*>(user); }

/// Its true is 256, whose lowest byte is 0.
respawn_world in_c(World& world) {
  using At = const respawn_vec3*;
  return {
      .user = &world,
      .exists = [](void* user, At at) { return world_of(user).exists(from_c(*at)) ? 256 : 0; },
      .is_water = [](void* user, At at) { return world_of(user).is_water(from_c(*at)) ? 256 : 0; },
      .is_colliding =
          [](void* user, At from, At to) {
            return world_of(user).is_colliding(from_c(*from), from_c(*to)) ? 256 : 0;
          },
      .ground_y = [](void* user, At at) { return world_of(user).ground_y(from_c(*at)); }};
}

using CFleet = std::unique_ptr<respawn_fleet, decltype(&respawn_fleet_destroy)>;

CFleet c_fleet(std::size_t vehicles, const respawn_tuning* tuning = nullptr) {
  return {respawn_fleet_create(vehicles, tuning, nullptr, 0), respawn_fleet_destroy};
}

/// Now and then, makes one of the calls besides update on both.
void maybe_call(Fleet& fleet, respawn_fleet* twin, Drive& drive, unsigned char yes) {
  const auto vehicle = static_cast<std::size_t>(drive.below(std::ssize(drive.states)));
  const auto pick = static_cast<std::size_t>(drive.below(15));
  const respawn_params params = in_c(Drive::params(pick), yes);
  const respawn_vec3 by{static_cast<float>(pick), 1, -2};
  switch (drive.below(40)) {
    case 0:
      fleet.clear(vehicle);
      return respawn_fleet_clear(twin, vehicle);
    case 1:
      fleet.reset(vehicle);
      return respawn_fleet_reset(twin, vehicle);
    case 2:
      fleet.shift_origin(from_c(by));
      return respawn_fleet_shift_origin(twin, &by);
    case 3:
      fleet.spread_ticks(pick % 2 != 0);
      return respawn_fleet_spread_ticks(twin, pick % 2 != 0 ? 256 : 0);
    case 4:
    case 5:
      fleet.set_params(vehicle, Drive::params(pick));
      return respawn_fleet_set_params(twin, vehicle, &params);
    default:
      return;
  }
}

TEST(CInterface, GivesTheSameBitsAsFleet) {
  unsigned causes_seen = 0;
  EXPECT_TRUE(rc::check([&] {
    const Tuning tuning = (*tunings()).tuning;
    const auto vehicles = static_cast<std::size_t>(1 + *below(24));
    const auto yes = static_cast<unsigned char>(1 + *below(255));
    Drive drive(vehicles, static_cast<std::uint64_t>(*below(1 << 30)));
    Fleet fleet(vehicles, tuning);
    const respawn_tuning c_tuning = in_c(tuning);
    const CFleet twin = c_fleet(vehicles, &c_tuning);
    const respawn_world world = in_c(drive.world);
    for (int frame = 0; frame < 200; ++frame) {
      drive.next_frame();
      maybe_call(fleet, twin.get(), drive, yes);
      std::vector<respawn_state> states(drive.below(20) == 0 ? vehicles - 1 : vehicles);
      for (std::size_t v = 0; v < states.size(); ++v) states[v] = in_c(drive.states[v], yes);

      const respawn_death* death = nullptr;
      const auto expected =
          fleet.update(drive.time(), {drive.states.data(), states.size()}, drive.world);
      RC_ASSERT(respawn_fleet_update(twin.get(), drive.time(), states.data(), states.size(), &world,
                                     &death) == std::ssize(expected));
      for (const auto& [vehicle, causes, respawn] : expected) {
        RC_ASSERT(death->vehicle == vehicle && death->causes == causes);
        RC_ASSERT(death->source == static_cast<unsigned char>(respawn.source));
        RC_ASSERT(same_bits(from_c(death->position), respawn.position));
        RC_ASSERT(
            same_bits(from_c(respawn_fleet_heading(twin.get(), vehicle)), fleet.heading(vehicle)));
        drive.place(vehicle, respawn.position);
        causes_seen |= causes;
        ++death;
      }
    }
  }));
  EXPECT_GE(std::popcount(causes_seen), 10);
}

TEST(CInterface, HasTheSameConstantsAndDefaults) {
  EXPECT_EQ(
      (std::vector<int>{RESPAWN_ON_SIDE, RESPAWN_FORCED, RESPAWN_DAMAGE, RESPAWN_FLIPPED,
                        RESPAWN_SIDEWAYS, RESPAWN_TILTED, RESPAWN_LANDING_PITCH,
                        RESPAWN_LANDING_ROLL, RESPAWN_PROXIMITY, RESPAWN_OUT_OF_AREA, RESPAWN_RESET,
                        RESPAWN_SWITCH}),
      (std::vector<int>{kOnSide, kForced, kDamage, kFlipped, kSideways, kTilted, kLandingPitch,
                        kLandingRoll, kProximity, kOutOfArea, kReset, kSwitch}));
  EXPECT_EQ(RESPAWN_LIST, static_cast<int>(Respawn::Source::kList));
  EXPECT_EQ(RESPAWN_LAST_GOOD, static_cast<int>(Respawn::Source::kLastGood));
  EXPECT_EQ(RESPAWN_DEATH_POSITION, static_cast<int>(Respawn::Source::kDeathPosition));
  const auto bytes = [](const auto& value, std::size_t count) {
    return std::string(reinterpret_cast<const char*>(&value), count);
  };
  constexpr std::size_t kTuning = sizeof(respawn_tuning),
                        kState = offsetof(respawn_state, switching) + 1,
                        kParams = offsetof(respawn_params, drives_on_water) + 1;
  EXPECT_EQ(bytes(respawn_default_tuning(), kTuning), bytes(in_c(Tuning{}), kTuning));
  EXPECT_EQ(bytes(respawn_default_state(), kState), bytes(in_c(VehicleState{}, 1), kState));
  EXPECT_EQ(bytes(respawn_default_params(), kParams), bytes(in_c(VehicleParams{}, 1), kParams));
}

TEST(CInterface, GivesTheCauseOfARefusalAsFarAsItFits) {
  const respawn_tuning bad = in_c(Tuning{.spacing = -1});
  std::array<char, 64> error{};
  EXPECT_EQ(respawn_fleet_create(1, &bad, error.data(), error.size()), nullptr);
  EXPECT_STREQ(error.data(), "Tuning::spacing must be finite and not negative");
  EXPECT_EQ(respawn_fleet_create(SIZE_MAX, nullptr, error.data(), 10), nullptr);
  EXPECT_STREQ(error.data(), "more than");
  EXPECT_EQ(c_fleet(1, &bad), nullptr);
}

TEST(CInterface, TakesAWorldWithNoFunctionsAndLetsNoExceptionOut) {
  const CFleet fleet = c_fleet(1);
  const auto update = [&](double time, const VehicleState& state, const respawn_world& world) {
    const respawn_state c_state = in_c(state, 1);
    const respawn_death* deaths = nullptr;
    const std::ptrdiff_t count =
        respawn_fleet_update(fleet.get(), time, &c_state, 1, &world, &deaths);
    return std::pair(count, count > 0 ? deaths->position.x : 0);
  };
  const VehicleState reset{.position = {-20, 900, 0}, .reset = true};
  EXPECT_EQ(update(0, {.position = {0, 900, 0}}, {}).first, 0);
  EXPECT_EQ(
      update(0.25, reset, {.exists = [](void*, const respawn_vec3*) -> int { throw 1; }}).first,
      -1);
  EXPECT_EQ(update(0.5, reset, {}), std::pair(std::ptrdiff_t{1}, 10.0f));
  const respawn_state state = in_c(reset, 1);
  const respawn_death* deaths = nullptr;
  EXPECT_EQ(respawn_fleet_update(fleet.get(), 0.75, &state, 1, nullptr, &deaths), 1);
}

}  // namespace
}  // namespace respawn::fuel
