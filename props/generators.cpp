#include "props/generators.h"

#include "harness/fuel/system.h"

namespace respawn {
namespace {

namespace gen = rc::gen;

/// From 0 to count - 1, whatever the size of the test. It shrinks towards 0.
rc::Gen<int> below(int count) { return gen::resize(rc::kNominalSize, gen::inRange(0, count)); }

// These draw within gen::exec, where each draw shrinks by itself: to false, to `low`, to the first.
bool one_in(int odds) { return *below(odds) == odds - 1; }

float between(float low, float high) {
  constexpr int kSteps = 1 << 20;
  return low + (high - low) * static_cast<float>(*below(kSteps)) / kSteps;
}

template <class T>
T one_of(std::initializer_list<T> options) {
  return options.begin()[*below(static_cast<int>(options.size()))];
}

/// Every case that one of the system's edits leads to, the boldest form of each edit first.
template <System S>
rc::Seq<typename S::Case> simpler(const typename S::Case& one) {
  const auto edited = [one](std::size_t edit, std::uint64_t steps) {
    std::pair result(one, Edits(edit, steps));
    S::simplify(result.first, {}, result.second);
    return result;
  };
  const auto reach = [=](std::size_t edit) { return edited(edit, 1).second.most(); };
  return rc::seq::mapcat(rc::seq::takeWhile(rc::seq::index(), reach), [=](std::size_t edit) {
    const auto halves =
        rc::seq::iterate(reach(edit), [](std::uint64_t steps) { return steps / 2; });
    return rc::seq::map(rc::seq::takeWhile(halves, [](std::uint64_t steps) { return steps > 0; }),
                        [=](std::uint64_t steps) { return edited(edit, steps).first; });
  });
}

}  // namespace

std::string counterexample_to(const std::function<void()>& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 1000;
  const auto result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), params);
  rc::detail::FailureResult failure;
  return result.match(failure) ? failure.counterExample.back().second : "it holds";
}

namespace fuel {
namespace {

float beside(float threshold) {
  return one_of({threshold, std::nextafter(threshold, kInfinity),
                 std::nextafter(threshold, -kInfinity), threshold + 0.05f, threshold - 0.05f});
}

vec3 direction() {
  if (!one_in(3))
    return one_of<vec3>({{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0.6f, 0, 0.8f}, {0, 1, 0}});
  const float angle = between(0, 6.2831853f);
  return {std::cos(angle), 0, std::sin(angle)};
}

vec3 leaning(float y) { return pitched(std::clamp(beside(y), -1.0f, 1.0f)); }

float distance(const Tuning& t) {
  if (one_in(4)) return between(0, t.search_radius);
  return beside(one_of({0.0f, t.spacing + t.epsilon, t.travel_gate, t.spacing + t.near_ahead,
                        t.spacing + t.far_ahead, t.search_radius, t.search_radius + t.far_ahead,
                        t.clear_distance, t.clear_distance + t.far_ahead}));
}

void add_condition(Step& step, const Rules& rules) {
  const Tuning& t = rules.tuning;
  const VehicleParams& p = rules.params;
  if (one_in(3))
    step.up = leaning(one_of({0.0f, 1 - t.side_sed / 2, t.flipped_dot, p.min_uprightness}));
  if (one_in(6)) step.normal = leaning(one_of({t.min_steepness, p.max_landing_pitch}));
  if (one_in(6)) step.normal = vec3(0, 0.6f, 0.8f);
  if (one_in(6)) step.velocity = vec3(0, beside(t.min_velocity_y), 0);
  if (one_in(6)) step.velocity = vec3(0, 0, beside(one_of({t.slow_speed, p.max_sideways_speed})));
  if (one_in(6)) step.steepness = beside(t.min_steepness);
  if (one_in(8)) step.damage = beside(1);
  for (bool* flag : {&step.airborne, &step.wheel_up, &step.too_close, &step.immune})
    *flag = one_in(5);
}

void add_wild_value(Step& step) {
  vec3 wild{1, 0, 0};
  const int axis = *below(3);
  wild[axis] = one_of({NAN, kInfinity, -kInfinity, 3e38f, 1e-40f});
  *one_of({&step.position, &step.facing, &step.up, &step.velocity, &step.normal}) = wild;
}

rc::Gen<Region> regions(const Tuning& tuning, vec3 home) {
  return gen::exec([=] {
    Region region{static_cast<Terrain>(*below(4))};
    if (region.terrain == Terrain::kPit) region.depth = beside(tuning.max_height);
    region.low.x =
        home.x + one_of({tuning.far_ahead, tuning.near_ahead, -1.0f, tuning.search_radius}) - 1;
    region.high.x = region.low.x + one_of({2.0f, 30.0f, kInfinity});
    return region;
  });
}

}  // namespace

rc::Gen<Rules> tunings() {
  return gen::exec([] {
    // What to scale, for the settings whose default switches them off.
    const Rules typical{.tuning = {.epsilon = kSafeEpsilon},
                        .params = {32, 0.25f, 1.5f, 0.7f, 0.7f, true}};
    Rules rules;
    for (const Setting& setting : kSettings) {
      if (!one_in(2)) continue;
      const float factor =
          one_in(2) ? between(0.1f, 1.2f) : one_of({0.5f, 2.0f, 0.25f, 8.0f, 0.01f, 0.0f});
      setting.set(rules, setting.get(typical) * factor);
    }
    rules.tuning.capacity = std::max(rules.tuning.capacity, 1U);
    return rules;
  });
}

rc::Gen<Rounding> roundings() { return gen::element(Rounding::kNearest, Rounding::kDown); }

rc::Gen<Step> steps(const Rules& rules, vec3 home, Values values) {
  return gen::exec([=] {
    const Tuning& t = rules.tuning;
    Step step{one_in(2) ? static_cast<Action>(*below(static_cast<int>(Action::kRepeat)))
                        : one_of({Action::kPark, Action::kDrive, Action::kReset})};
    if (step.action == Action::kRestart) return step;
    if (step.action == Action::kTeleport || one_in(2)) {
      const vec3 towards = direction();
      step.position = home + towards * distance(t);
    }
    if (one_in(3))
      step.facing = one_in(4) ? leaning(one_of({t.max_forward_y, t.min_forward_y})) : direction();
    if (is_hold(step.action)) step.seconds = 1 + *below(one_in(8) ? 300 : 8);
    if (has_speed(step.action)) step.speed = one_in(2) ? between(0, 60) : distance(t);
    if (has_amount(step.action)) step.amount = one_of({40.0f, 0.03f, 3.0f, 90.0f, 180.0f});
    if (has_frames(step.action) && one_in(3)) add_condition(step, rules);
    if (has_frames(step.action) && values == Values::kWild && one_in(8)) add_wild_value(step);
    return step;
  });
}

rc::Gen<Scenario> scenarios(const Rules& rules, Values values) {
  const rc::Gen<Scenario> built = gen::exec([=] {
    const Tuning& t = rules.tuning;
    const vec3 home = one_in(2) ? vec3(1, 0, -1) * (t.area_extent - distance(t)) : vec3(0);
    return Scenario{
        one_of({1U, 4U}), *gen::resize(3, gen::container<std::vector<Region>>(regions(t, home))),
        *gen::scale(0.4,
                    gen::nonEmpty(gen::container<std::vector<Step>>(steps(rules, home, values))))};
  });
  return gen::shrink(built, &simpler<FuelSystem>);
}

void showValue(const Rules& rules, std::ostream& out) {
  out << "FUEL's numbers but: " << changed_settings(rules);
}
void showValue(const Step& step, std::ostream& out) { out << to_text(Scenario{.steps = {step}}); }
void showValue(const Scenario& scenario, std::ostream& out) { out << to_text(scenario); }
void showValue(Rounding rounding, std::ostream& out) { out << kRoundings[rounding]; }

}  // namespace fuel

// A situation's parts refer to each other by id, so it is drawn whole, and shrinks part by part.
rc::Gen<Json> warfare::situations(Kind kind) {
  const auto drawn =
      gen::map(gen::noShrink(gen::resize(rc::kNominalSize, gen::arbitrary<std::uint64_t>())),
               [=](std::uint64_t seed) {
                 const std::vector<std::uint8_t> bytes = Random(seed).bytes(400);
                 Dice dice(bytes);
                 return draw_situation(dice, kind);
               });
  return gen::shrink(drawn, [=](const Json& situation) {
    return rc::seq::filter(simpler<WarfareSystem>(situation), [=](const Json& edited) {
      try {
        return parse_situation(edited).kind == kind;
      } catch (const InputError&) {
        return false;
      }
    });
  });
}

}  // namespace respawn
