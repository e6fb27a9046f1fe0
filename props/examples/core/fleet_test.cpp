// What a fleet does beyond one vehicle's rules: deaths in one frame, a new origin, and misuse.
#include <gtest/gtest.h>

#include "harness/fuel/scenario/player.h"
#include "respawn/fuel/respawner.h"

namespace respawn::fuel {
namespace {

/// Two cars pile up, the second a second behind in the first one's tracks.
std::vector<float> respawns_after_a_pile_up(const Tuning& tuning) {
  Fleet fleet(2, tuning);
  std::vector<VehicleState> cars(2);
  std::vector<float> respawns;
  for (int frame = 0; frame <= 160; ++frame) {
    const float driven = 20 * static_cast<float>(frame) / 16;
    cars[0].position.x = std::min(driven, 175.0f);
    cars[1].position.x = std::min(driven - 20, 172.0f);
    cars[0].damage = cars[1].damage = frame == 160 ? 1 : 0;
    for (const Fleet::Death& death : fleet.update(frame / 16.0, cars, RecordedWorld{}))
      respawns.push_back(death.respawn.position.x);
  }
  return respawns;
}

TEST(Clearance, GivesTwoCarsThatDieTogetherTwoPlaces) {
  EXPECT_EQ(respawns_after_a_pile_up({}), (std::vector<float>{80, 90}));
  EXPECT_EQ(respawns_after_a_pile_up({.clearance = 10}), (std::vector<float>{80, 90}));
  EXPECT_EQ(respawns_after_a_pile_up({.clearance = 11}), (std::vector<float>{80, 100}));
  EXPECT_EQ(respawns_after_a_pile_up({.clearance = 0}), (std::vector<float>{80, 80}));
}

TEST(Clearance, LastsOneUpdateAndIsNotKeptByTheSteps) {
  Fleet fleet(4);
  std::vector<VehicleState> cars(4);
  fleet.update(0, cars, RecordedWorld{});
  cars.assign(4, {.position = {50, 0, 0}});
  cars[0].damage = cars[1].damage = 1;
  EXPECT_EQ(fleet.update(0.25, cars, RecordedWorld{})[1].respawn.position, vec3(10, 0, 0));
  EXPECT_EQ(fleet.respawn(2, cars[2], RecordedWorld{}).position, vec3(0));
  std::swap(cars[0], cars[3]);
  cars[1].damage = 0;
  EXPECT_EQ(fleet.update(0.5, cars, RecordedWorld{})[0].respawn.position, vec3(0));
}

TEST(Clearance, IsKeptFromAPlaceThatHadToBeShared) {
  Fleet fleet(4, {.near_ahead = 0, .far_ahead = 0});
  std::vector<VehicleState> cars;
  for (const float x : {4.0f, 7.5f, 11.0f, 11.0f}) cars.push_back({.position = {x, 0, 0}});
  fleet.update(0, cars, RecordedWorld{});
  cars.assign(4, {.position = {50, 0, 0}, .reset = true});
  cars[1].underwater = 1;
  std::vector<float> places;
  for (const Fleet::Death& death : fleet.update(0.5, cars, RecordedWorld{}))
    places.push_back(death.respawn.position.x);
  EXPECT_EQ(places, (std::vector<float>{4, 7.5f, 50, 50}));
}

TEST(Clearance, AStuckCarWhoseOnlyWayOutIsTakenWaitsForItsNextReset) {
  Fleet fleet(3, {.near_ahead = 0, .far_ahead = 0});
  std::vector<VehicleState> cars(3);
  fleet.update(0, cars, RecordedWorld{});
  cars[0].position.x = cars[1].position.x = 20;
  fleet.update(1, cars, RecordedWorld{});
  cars.assign(3, {.position = {300, 0, 0}, .steepness = 0, .reset = true});
  const auto places_at = [&](double time) {
    std::vector<float> places;
    for (const Fleet::Death& death : fleet.update(time, cars, RecordedWorld{}))
      places.push_back(death.respawn.position.x);
    return places;
  };
  EXPECT_EQ(places_at(1.25), (std::vector<float>{300, 300, 300}));
  EXPECT_EQ(places_at(1.5), (std::vector<float>{20, 0, 300}));
  cars[0].reset = cars[1].reset = false;
  EXPECT_EQ(places_at(1.75), std::vector<float>{0});
}

TEST(ShiftOrigin, ACarThatDrownsJustAfterAShiftRespawnsOnLand) {
  struct Coast final : World {
    float origin = 0;
    bool exists(vec3 /*at*/) const override { return true; }
    bool is_water(vec3 at) const override { return at.x + origin >= 812; }
    bool is_colliding(vec3 /*from*/, vec3 /*to*/) const override { return false; }
    float ground_y(vec3 /*at*/) const override { return 0; }
  } coast;
  Respawner rules;
  VehicleState car{.position = {9, 0, 0}};
  std::optional<Respawner::Death> death;
  for (int frame = 0; !death; ++frame, car.position.x += 3) {
    if (car.position.x > 806) {
      car.position.x -= 800;
      coast.origin += 800;
      rules.shift_origin({-800, 0, 0});
    }
    car.underwater = coast.is_water(car.position) ? 1 : 0;
    death = rules.update(frame / 8.0, car, coast);
  }
  EXPECT_EQ(death->respawn.position.x + coast.origin, 715);
}

TEST(ShiftOrigin, PassesOverAPlaceThatItMovesOutOfTheArea) {
  Fleet fleet(1, {.area_extent = 100});
  fleet.save(Frame(1));
  fleet.shift_origin({-105, 0, 0});
  EXPECT_EQ(fleet.respawn(0, {.position = {-50, 0, 0}}).position, vec3(-95, 0, 0));
  EXPECT_EQ(fleet.respawn(0, {.position = {90, 0, 0}, .underwater = 1}).position, vec3(90, 0, 0));
}

TEST(ShiftOrigin, IsPassedOverIfItIsNotFinite) {
  Fleet fleet(1);
  fleet.save(Frame(1));
  for (const vec3 by : {vec3(NAN, 1, 1), vec3(1, INFINITY, 1), vec3(1, 1, -INFINITY)})
    fleet.shift_origin(by);
  EXPECT_EQ(fleet.entry(0, 0), vec3(0));
}

TEST(Misuse, AVehicleThatTheFleetDoesNotHaveAborts) {
  Fleet fleet(16);
  Frame frame(16);
  const RecordedWorld world;
  const std::vector<std::pair<std::string, std::function<void(std::size_t)>>> calls{
      {"Fleet::reset", [&](std::size_t v) { fleet.reset(v); }},
      {"Fleet::clear", [&](std::size_t v) { fleet.clear(v); }},
      {"Fleet::set_params", [&](std::size_t v) { fleet.set_params(v, {}); }},
      {"Fleet::find_respawn", [&](std::size_t v) { std::ignore = fleet.find_respawn(v, {}); }},
      {"Fleet::respawn", [&](std::size_t v) { fleet.respawn(v, {}); }},
      {"Fleet::respawn", [&](std::size_t v) { fleet.respawn(v, {}, world); }},
      {"Fleet::heading", [&](std::size_t v) { std::ignore = fleet.heading(v); }},
      {"Fleet::entry_count", [&](std::size_t v) { std::ignore = fleet.entry_count(v); }},
      {"Frame::set", [&](std::size_t v) { frame.set(v, {}); }},
      {"Frame::survey", [&](std::size_t v) { frame.survey(v, world); }}};
  for (const auto& [name, call] : calls) {
    call(15);
    EXPECT_DEATH(call(16), name + ": the vehicle is number 16, but it must be below 16");
  }
  EXPECT_DEATH(std::ignore = fleet.entry(16, 0), "Fleet::entry: the vehicle is number 16");
  EXPECT_DEATH(std::ignore = fleet.entry(0, 0), "the index is 0, but it must be below 0");
}

TEST(Misuse, ASpanOrAFrameThatDoesNotFitAborts) {
  Fleet fleet(16);
  EXPECT_DEATH(fleet.update(0, std::vector<VehicleState>(17), RecordedWorld{}),
               "Fleet::update: the span's size is 17, but the fleet's is 16");
  for (const std::size_t size : {15U, 17U}) {
    EXPECT_DEATH(fleet.save(Frame(size)), "Fleet::save: the frame's size is 1[57], but");
    EXPECT_DEATH(fleet.check_deaths(Frame(size), 0), "Fleet::check_deaths: the frame's size");
  }
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST(Misuse, WhatHasBeenMovedFromFitsNoVehicle) {
  Fleet fleet(1);
  Frame frame(1);
  Frame other = std::move(frame);
  EXPECT_DEATH(fleet.save(frame), "the frame's size is 0");
  frame = std::move(other);
  EXPECT_EQ(fleet.save(frame), 2U);
  EXPECT_DEATH(other.set(0, {}), "must be below 0");
  const Fleet taken = std::move(fleet);
  EXPECT_DEATH(fleet.reset(0), "must be below 0");
}
// NOLINTEND(bugprone-use-after-move)

}  // namespace
}  // namespace respawn::fuel
