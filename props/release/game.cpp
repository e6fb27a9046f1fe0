// A game written against the first release. It uses every public name of core and of candidate.h,
// and must go on compiling unchanged and printing game.expected.
#include <respawn/fuel/fleet.h>
#include <respawn/fuel/frame.h>
#include <respawn/fuel/respawner.h>
#include <respawn/fuel/save_clock.h>
#include <respawn/fuel/tuning.h>
#include <respawn/fuel/vehicle.h>
#include <respawnlab/candidate.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

namespace fuel = respawn::fuel;
using fuel::Frame;

namespace {

struct Coast final : fuel::World {
  [[nodiscard]] bool exists(glm::vec3 at) const override { return at.z < 35; }
  [[nodiscard]] bool is_water(glm::vec3 at) const override { return at.x >= 200; }
  [[nodiscard]] bool is_colliding(glm::vec3 from, glm::vec3 to) const override {
    return from.x < 50 && to.x >= 50;
  }
  [[nodiscard]] float ground_y(glm::vec3 at) const override { return at.x == 90 ? -60.0f : 0.0f; }
};

// By position and by name: programs do both, so fields may be added only at the end.
const fuel::VehicleParams kBike{32, 0.25f, 1.5f, 0.7f, 0.7f, false};
const fuel::VehicleParams kBoat{.max_sideways_speed = 9,
                                .min_uprightness = 0,
                                .landing_air_time = 1,
                                .max_landing_pitch = 1,
                                .max_landing_roll = 1,
                                .drives_on_water = true};
const fuel::Tuning kSmall{8,   3,    0.02f, 6,     3,    6, 1,    40,   500,   50, 900,
                          -20, 0.7f, 0.4f,  -0.6f, 0.2f, 3, 0.5f, 1.5f, -0.2f, 2};

void print(const char* what, const fuel::Respawn& respawn) {
  using Source = fuel::Respawn::Source;
  const char* source = respawn.source == Source::kList            ? "list"
                       : respawn.source == Source::kLastGood      ? "last good"
                       : respawn.source == Source::kDeathPosition ? "death position"
                                                                  : "?";
  std::printf("%s: %a %a %a, %s\n", what, respawn.position.x, respawn.position.y,
              respawn.position.z, source);
}

void print_constants() {
  for (const fuel::Tuning& t : {fuel::Tuning{}, kSmall}) {
    std::printf("tuning %u", t.capacity);
    for (const float value :
         {t.travel_gate,    t.epsilon,        t.spacing,        t.near_ahead,    t.far_ahead,
          t.own_spot,       t.max_height,     t.clear_distance, t.search_radius, t.area_extent,
          t.min_velocity_y, t.min_steepness,  t.max_forward_y,  t.min_forward_y, t.side_sed,
          t.slow_speed,     t.side_time_slow, t.side_time_fast, t.flipped_dot,   t.close_time}) {
      std::printf(" %.9g", value);
    }
    std::printf("\n");
  }
  for (const fuel::VehicleParams& p : {fuel::VehicleParams{}, kBike}) {
    std::printf("params %g %g %g %g %g %d\n", p.max_sideways_speed, p.min_uprightness,
                p.landing_air_time, p.max_landing_pitch, p.max_landing_roll, p.drives_on_water);
  }
  for (const fuel::Cause cause :
       {fuel::kOnSide, fuel::kForced, fuel::kDamage, fuel::kFlipped, fuel::kSideways, fuel::kTilted,
        fuel::kLandingPitch, fuel::kLandingRoll, fuel::kProximity, fuel::kOutOfArea, fuel::kReset,
        fuel::kSwitch}) {
    std::printf("cause %d, cutscene %d\n", int{cause}, fuel::plays_cutscene(cause));
  }
  std::printf("last instruction set: %s\n", std::string(fuel::instruction_sets().back()).c_str());
}

void print_frame() {
  Frame frame(2);
  const fuel::VehicleState state{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}, {13, 14, 15},
                                 16,        17,        18,        false,        true,
                                 false,     true,      false,     true,         false};
  frame.set(1, state);
  frame.survey(1, Coast{});
  const Frame& seen = frame;
  std::printf("frame of %zu, default %d:", seen.size(), state == fuel::VehicleState{});
  for (const Frame::Column column :
       {Frame::kPositionX,  Frame::kPositionY, Frame::kPositionZ,   Frame::kForwardX,
        Frame::kForwardY,   Frame::kForwardZ,  Frame::kUpX,         Frame::kUpY,
        Frame::kUpZ,        Frame::kVelocityX, Frame::kVelocityY,   Frame::kVelocityZ,
        Frame::kNormalX,    Frame::kNormalY,   Frame::kNormalZ,     Frame::kSteepness,
        Frame::kUnderwater, Frame::kDamage,    Frame::kNearGroundY, Frame::kFarGroundY}) {
    std::printf(" %g/%g", seen.column(column)[0], seen.column(column)[1]);
  }
  for (const Frame::Flag flag : {Frame::kOnGround, Frame::kAllWheelsDown, Frame::kTooClose,
                                 Frame::kImmune, Frame::kDestroy, Frame::kReset, Frame::kSwitching,
                                 Frame::kHereBlocked, Frame::kNearBlocked, Frame::kFarBlocked}) {
    std::printf(" %d:%d", int{flag}, (seen.flags()[1] & flag) != 0);
  }
  std::printf("\n");
}

/// Each vehicle drives east, and after five seconds meets trouble of its own.
fuel::VehicleState state_of(std::size_t vehicle, int quarter) {
  fuel::VehicleState state{.position = {5 * quarter, 0, 3 * vehicle}, .velocity = {20, 0, 0}};
  state.underwater = state.position.x >= 200 ? 1 : 0;
  if (quarter < 20 || quarter > 31) return state;
  if (vehicle == 1) state.up = {0, 0, 1};
  if (vehicle == 2) state.normal = {0, -1, 0};
  if (vehicle == 3) state.velocity.z = 40;
  if (vehicle == 4) state.forward = {0.6f, -0.8f, 0};
  if (vehicle == 5) state.up = {0, 0.6f, 0.8f};
  if (vehicle == 4 || vehicle == 5) state.on_ground = state.all_wheels_down = quarter == 31;
  state.too_close = vehicle == 6;
  state.destroy = (vehicle == 7 || vehicle == 8) && quarter == 25;
  state.immune = vehicle == 8;
  state.switching = vehicle == 9 && quarter == 25;
  if (vehicle == 9) state.steepness = 0.5f;
  if (vehicle == 10 && quarter == 25) state.position.x = 70000;
  if (vehicle == 11 && quarter == 25) state.damage = 1;
  state.reset = vehicle == 12 && quarter == 25;
  return state;
}

void race(const fuel::Tuning& tuning, std::string_view simd) {
  fuel::Fleet first(13, tuning, simd);
  fuel::Fleet fleet(std::move(first));
  Frame frame(fleet.size());
  fuel::SaveClock clock;
  for (std::size_t v = 0; v < fleet.size(); ++v) fleet.set_params(v, v == 0 ? kBoat : kBike);
  for (int quarter = 0; quarter <= 40; ++quarter) {
    for (std::size_t v = 0; v < fleet.size(); ++v) frame.set(v, state_of(v, quarter));
    if (quarter == 10) fleet.clear(0);
    if (quarter == 13) frame.column(Frame::kDamage)[0] = 1;
    if (quarter == 14) frame.flags()[0] |= Frame::kReset;
    if (clock.due(quarter / 4.0)) {
      for (std::size_t v = 0; v < fleet.size(); ++v) frame.survey(v, Coast{}, tuning);
      std::printf("saves %zu\n", fleet.save(frame));
    }
    const std::span<const fuel::Causes> causes = fleet.check_deaths(frame, 0.25f);
    for (std::size_t v = 0; v < fleet.size(); ++v) {
      if (causes[v] == 0) continue;
      const fuel::VehicleState state = state_of(v, quarter);
      const std::optional<std::size_t> found = fleet.find_respawn(v, state.position);
      std::printf("%d: vehicle %zu, causes %d, entry %d of %zu at %g", quarter, v, causes[v],
                  found ? static_cast<int>(*found) : -1, fleet.entry_count(v),
                  found ? fleet.entry(v, *found).x : 0);
      print("", fleet.respawn(v, state));
    }
  }
  fleet = fuel::Fleet(2, {}, "scalar");
  std::printf("%zu on %s\n", fleet.size(), std::string(fleet.instruction_set()).c_str());
}

void drive_alone() {
  fuel::Respawner plain;
  fuel::Respawner tuned(kBoat, kSmall);
  for (fuel::Respawner* respawner : {&plain, &tuned}) {
    for (int quarter = 0; quarter <= 42; ++quarter) {
      if (quarter == 22) respawner->set_params(kBike);
      if (quarter == 36) respawner->clear();
      const std::optional<fuel::Respawner::Death> death =
          respawner->update(100 + quarter / 4.0, state_of(1, quarter), Coast{});
      if (death) print(std::to_string(death->causes).c_str(), death->respawn);
    }
  }
}

void print_refusals() {
  try {
    const fuel::Fleet fleet(1, {.capacity = 0});
  } catch (const std::invalid_argument&) {
    std::puts("an impossible tuning is refused");
  }
  try {
    const Frame frame(SIZE_MAX);
  } catch (const std::length_error&) {
    std::puts("an impossible size is refused");
  }
}

void print_candidate_layout() {
  using V = respawnlab_vehicle;
  using W = respawnlab_world;
  using C = respawnlab_candidate;
  std::printf("ABI %d:", RESPAWNLAB_ABI_VERSION);
  for (const std::size_t offset : {offsetof(respawnlab_vec3, x),
                                   offsetof(respawnlab_vec3, y),
                                   offsetof(respawnlab_vec3, z),
                                   offsetof(V, position),
                                   offsetof(V, forward),
                                   offsetof(V, up),
                                   offsetof(V, velocity),
                                   offsetof(V, steepness),
                                   offsetof(V, underwater),
                                   offsetof(V, all_wheels_down),
                                   offsetof(W, context),
                                   offsetof(W, exists),
                                   offsetof(W, is_out_of_area),
                                   offsetof(W, is_water),
                                   offsetof(W, is_colliding),
                                   offsetof(W, ground_y),
                                   offsetof(C, abi_version),
                                   offsetof(C, create),
                                   offsetof(C, destroy),
                                   offsetof(C, save),
                                   offsetof(C, clear),
                                   offsetof(C, respawn),
                                   offsetof(C, size),
                                   offsetof(C, at)}) {
    std::printf(" %zu", offset);
  }
  std::printf("\n");
}

}  // namespace

int main() {
  print_constants();
  print_frame();
  race({}, {});
  race(kSmall, "scalar");
  drive_alone();
  print_refusals();
  print_candidate_layout();
}
