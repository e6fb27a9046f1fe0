// What the model cannot show, since it has one vehicle, one origin and a World that answers.
#include <glm/trigonometric.hpp>

#include "harness/fuel/oracle/subject.h"
#include "props/properties/fuel/generators.h"

namespace respawn::fuel {
namespace {

using Source = Respawn::Source;

/// Vehicles that drive along x close together, and then die in one frame.
struct PileUp {
  PileUp(const Tuning& numbers, std::uint64_t seed) : tuning(numbers), random(seed) {
    states.resize(2 + random.below(60));
    fleet = Fleet(states.size(), tuning);
    const auto between = [&](double low, double high) { return random.between(low, high); };
    const double width = random.log_uniform(0.01, 30);
    for (VehicleState& state : states)
      state.position = glm::dvec3(between(-40, 0), between(-width, width), between(-width, width));
    for (std::size_t seconds = 1 + random.below(12); seconds > 0; --seconds) {
      for (VehicleState& state : states) state.position.x += static_cast<float>(between(0, 30));
      fleet.update(++time, states, OpenGround(0));
    }
    for (VehicleState& state : states) {
      last_good.push_back(state.position);
      state.position.x += static_cast<float>(between(0, 130));
      state.underwater = random.one_in(2) ? 1 : 0;
      state.reset = !random.one_in(4);
    }
    flood.low.x = static_cast<float>(between(-40, 200));
    flood.high.x = flood.low.x + static_cast<float>(between(0, 100));
    time += 0.5;
  }

  std::deque<vec3> entries(std::size_t vehicle) const {
    std::deque<vec3> all(fleet.entry_count(vehicle));
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = fleet.entry(vehicle, i);
    return all;
  }

  /// The rule for a first death, written out. `taken` has the stored places of earlier vehicles.
  Respawn expected(std::size_t vehicle, const std::vector<vec3>& taken) const {
    const std::deque<vec3> list = entries(vehicle);
    const VehicleState& state = states[vehicle];
    const auto is_safe = [&](vec3 at) { return !world.is_water(at); };
    const auto is_free = [&](vec3 at) {
      const auto is_near = [&](vec3 other) { return sed(at, other) < square(tuning.clearance); };
      return is_safe(at) && std::ranges::none_of(taken, is_near);
    };
    if (const auto i = find_respawn(list, state.position, tuning, is_free))
      return {list[*i], Source::kList};
    if (state.underwater == 0 && is_safe(state.position)) return {state.position};
    if (is_free(last_good[vehicle])) return {last_good[vehicle], Source::kLastGood};
    if (const auto newest = std::find_if(list.rbegin(), list.rend(), is_free);
        newest != list.rend())
      return {*newest, Source::kList};
    if (const auto i = find_respawn(list, state.position, tuning, is_safe))
      return {list[*i], Source::kList};
    if (state.underwater > 0 || is_safe(last_good[vehicle]))
      return {last_good[vehicle], Source::kLastGood};
    return {state.position};
  }

  Tuning tuning;
  Random random;
  Fleet fleet{0};
  std::vector<VehicleState> states;
  std::vector<vec3> last_good;
  Region flood;
  ScenarioWorld world{{&flood, 1}, 0};
  double time = 0;
};

Gen<std::uint64_t> seeds() { return gen::cast<std::uint64_t>(below(1 << 30)); }

TEST(Clearance, ALaterVehiclePassesOverATakenPlaceWhileAnotherIsToBeHad) {
  int moved = 0, shared = 0;
  EXPECT_TRUE(rc::check([&] {
    PileUp pile({.clearance = *one_of<float>({4, 4, 0, 0.5f, 10, 35, 1e-20f, 1e30f})}, *seeds());
    std::vector<vec3> taken;
    std::vector<Respawn> expected;
    for (std::size_t vehicle = 0; vehicle < pile.states.size(); ++vehicle) {
      if (!pile.states[vehicle].reset && pile.states[vehicle].underwater == 0) continue;
      const auto [at, source] = expected.emplace_back(pile.expected(vehicle, taken));
      moved += at != pile.expected(vehicle, {}).position ? 1 : 0;
      if (source == Source::kDeathPosition) continue;
      const auto is_near = [&](vec3 other) {
        return sed(at, other) < square(pile.tuning.clearance);
      };
      shared += std::ranges::any_of(taken, is_near) ? 1 : 0;
      taken.push_back(at);
    }
    const auto same = [](const Fleet::Death& death, const Respawn& respawn) {
      return death.respawn.position == respawn.position && death.respawn.source == respawn.source;
    };
    const std::span<const Fleet::Death> deaths =
        pile.fleet.update(pile.time, pile.states, pile.world);
    RC_ASSERT(std::equal(deaths.begin(), deaths.end(), expected.begin(), expected.end(), same));
  }));
  EXPECT_GT(moved, 100);
  EXPECT_GT(shared, 100);
}

/// Throws at one of the questions that a respawn asks.
struct FailingWorld final : ScenarioWorld {
  FailingWorld(const ScenarioWorld& world, int answers) : ScenarioWorld(world), left(answers) {}
  bool exists(vec3 /*at*/) const override {
    return left-- != 0 ? true : throw std::range_error("");
  }

  mutable int left;
};

RC_GTEST_PROP(AWorldThatThrows, CostsNoEntryAndTheNextUpdateGivesTheSameRespawns, ()) {
  const std::uint64_t seed = *seeds();
  PileUp failing({}, seed), sound({}, seed);
  const FailingWorld counting(sound.world, -1);
  const auto expected = sound.fleet.update(sound.time, sound.states, counting);
  const int questions = -1 - counting.left;
  RC_PRE(questions > 0);

  const PileUp before({}, seed);
  const FailingWorld world(failing.world, *below(questions));
  RC_ASSERT_THROWS_AS(failing.fleet.update(failing.time, failing.states, world), std::range_error);
  for (std::size_t vehicle = 0; vehicle < before.states.size(); ++vehicle)
    RC_ASSERT(failing.entries(vehicle) == before.entries(vehicle));
  const auto place = [](const Fleet::Death& death) { return death.respawn.position; };
  RC_ASSERT(std::ranges::equal(failing.fleet.update(failing.time, failing.states, world), expected,
                               {}, place, place));
}

// Whole metres and headings along an axis, so that no shift rounds.
RC_GTEST_PROP(ShiftOrigin, ChangesNothingButTheCoordinates, ()) {
  Random random(*seeds());
  const auto whole = [&](double most) { return std::round(random.between(-most, most)); };
  const Tuning tuning{.capacity = *gen::inRange(1U, 40U), .max_height = kInfinity};
  Fleet still(3, tuning), shifted(3, tuning);
  std::vector<VehicleState> states(3);
  vec3 offset(0);
  for (int frame = 0; frame < 400; ++frame) {
    const vec3 by{whole(100), whole(100), whole(100)};
    shifted.shift_origin(by);
    offset += by;
    std::vector<VehicleState> moved;
    for (VehicleState& state : states) {
      state.position += vec3(whole(random.one_in(8) ? 300 : 8), 0, whole(3));
      state.all_wheels_down = random.one_in(2);
      state.reset = random.one_in(3);
      moved.emplace_back(state).position += offset;
    }
    const auto expected = still.update(frame / 2.0, states, OpenGround(0));
    const auto found = shifted.update(frame / 2.0, moved, OpenGround(0));
    RC_ASSERT(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      RC_ASSERT(found[i].respawn.position - offset == expected[i].respawn.position);
      RC_ASSERT(found[i].respawn.source == expected[i].respawn.source);
      RC_ASSERT(shifted.entry_count(found[i].vehicle) == still.entry_count(found[i].vehicle));
      states[found[i].vehicle].position = expected[i].respawn.position;
    }
  }
}

RC_GTEST_PROP(Heading, IsWithinHalfADegreeOfTheOneSaved, ()) {
  const double angle = *between(0, 6.2831853f), y = *between(-1, 1), level = std::sqrt(1 - y * y);
  const vec3 forward(level * std::cos(angle), y, level * std::sin(angle));
  const RoundingScope rounding(*roundings());
  Fleet fleet(1, {.max_forward_y = 1, .min_forward_y = -1});
  Frame frame(1);
  frame.set(0, {.forward = forward});
  fleet.save(frame);
  // First at the last good position, and then at an entry.
  for (const float x : {500.0f, 0.0f}) {
    fleet.respawn(0, {.position = {x, 0, 0}, .forward = -forward, .underwater = 1});
    RC_ASSERT(glm::distance(fleet.heading(0), forward) < glm::radians(0.5f));
  }
}

}  // namespace
}  // namespace respawn::fuel
