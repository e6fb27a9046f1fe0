#include "props/properties/fuel/generators.h"

#include "harness/fuel/search/system.h"

namespace respawn::fuel {
namespace {

Gen<float> beside(const std::vector<float>& thresholds) {
  const auto nudged = [](float value, int way) {
    return std::array{value, std::nextafter(value, kInfinity), std::nextafter(value, -kInfinity),
                      value + 0.05f, value - 0.05f}
        .at(static_cast<std::size_t>(way));
  };
  return gen::apply(nudged, one_of(thresholds), below(5));
}

Gen<vec3> directions() {
  return mostly(
      one_of<vec3>({{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0.6f, 0, 0.8f}, {0, 1, 0}, {0, -1, 0}}), 3,
      gen::map(between(0, 6.2831853f),
               [](float angle) { return vec3(std::cos(angle), 0, std::sin(angle)); }));
}

Gen<vec3> leaning(const std::vector<float>& heights) {
  return gen::map(beside(heights), [](float y) { return pitched(y); });
}

Gen<vec3> along(const Gen<vec3>& direction, const Gen<float>& length, vec3 from = vec3(0)) {
  return gen::apply([=](vec3 towards, float far) { return from + towards * far; }, direction,
                    length);
}

Gen<float> distances(const Tuning& t) {
  return mostly(beside({0, t.spacing + t.epsilon, t.travel_gate, t.spacing + t.near_ahead,
                        t.spacing + t.far_ahead, t.search_radius, t.search_radius + t.far_ahead,
                        t.clear_distance, t.clear_distance + t.far_ahead}),
                4, between(0, t.search_radius));
}

Gen<vec3> wild_vectors() {
  const auto poisoned = [](int axis, float value) {
    vec3 has_extreme{1, 0, 0};
    has_extreme[axis] = value;
    return has_extreme;
  };
  return gen::apply(poisoned, below(3), one_of<float>({NAN, kInfinity, -kInfinity, 3e38f, 1e-40f}));
}

/// Without the parts that its action does not take.
Step well_formed(Step step) {
  if (step.action == Action::kTeleport)
    return {step.action, step.position.value_or(vec3(0)), step.facing};
  if (!has_frames(step.action)) return {step.action};
  if (!is_hold(step.action)) step.seconds = 0;
  if (!has_speed(step.action)) step.speed = 0;
  if (!has_amount(step.action)) step.amount = 0;
  return step;
}

/// Resets in a bad state, one after another, which use up the entries in reach.
Gen<Step> stuck_steps(const Tuning& t, vec3 home) {
  const auto resets = [](vec3 at, int more) {
    const Step reset{.action = Action::kReset, .position = at, .wheel_up = true};
    return Step{
        .action = Action::kRepeat, .times = 2 + static_cast<std::uint32_t>(more), .body = {reset}};
  };
  return gen::apply(resets, along(directions(), distances(t), home), below(12));
}

Gen<Region> regions(const Tuning& t, vec3 home) {
  const auto box = [=](Terrain terrain, float depth, float from, float width, double flood) {
    Region region{terrain};
    if (terrain == Terrain::kPit) region.depth = depth;
    region.low.x = home.x + from - 1;
    region.high.x = region.low.x + width;
    region.from = flood;
    return region;
  };
  return gen::apply(box, gen::cast<Terrain>(below(4)), beside({t.max_height}),
                    one_of<float>({t.far_ahead, t.near_ahead, -1, t.search_radius}),
                    one_of<float>({kInfinity, 2, 30}), one_of<double>({0, 0, 3, 20}));
}

}  // namespace

Gen<Rules> tunings() {
  using ListChange = std::pair<int, float>;  // of which setting, by what factor
  const auto factors = mostly(one_of<float>({0.5f, 2, 0.25f, 8, 0.01f, 0}), 2, between(0.1f, 1.2f));
  const auto changes =
      gen::container<std::vector<ListChange>>(gen::pair(below(kSettings.size()), factors));
  return gen::map(gen::scale(0.5, changes), [](const std::vector<ListChange>& all) {
    // What to scale, also for the settings whose default switches them off.
    Rules typical{.tuning = {.epsilon = kSafeEpsilon, .min_y = -40}, .params = kRoadBike};
    typical.params.drives_on_water = true;
    Rules rules;
    for (const auto& [which, factor] : all) {
      const Setting& setting = kSettings.at(static_cast<std::size_t>(which));
      setting.set(rules, setting.get(typical) * factor);
    }
    rules.tuning.capacity = std::max(rules.tuning.capacity, 1U);
    rules.tuning.save_interval = std::max(rules.tuning.save_interval, 0.01f);
    return rules;
  });
}

Gen<Rounding> roundings() { return gen::element(Rounding::kNearest, Rounding::kDown); }

Gen<Step> steps(const Rules& rules, vec3 home, Values values) {
  const Tuning& t = rules.tuning;
  const VehicleParams& p = rules.params;
  const auto vector = [&](int odds, const Gen<vec3>& is_ordinary) {
    return values == Values::kExtreme ? mostly(sometimes(odds, is_ordinary), 40, wild_vectors())
                                      : sometimes(odds, is_ordinary);
  };
  const auto flag = gen::map(below(12), [](int reset_at) { return reset_at == 11; });
  const auto actions = mostly(one_of<Action>({Action::kPark, Action::kDrive, Action::kReset}), 2,
                              below(static_cast<int>(Action::kRepeat)));
  const auto velocities =
      mostly(along(gen::just(vec3(0, 0, 1)), beside({t.slow_speed, p.max_sideways_speed})), 2,
             along(gen::just(vec3(0, 1, 0)), beside({t.min_velocity_y})));
  const auto normals =
      mostly(leaning({t.min_steepness, p.max_landing_pitch}), 2, gen::just(vec3(0, 0.6f, 0.8f)));
  return gen::map(
      gen::build<Step>(
          gen::set(&Step::action, actions),
          gen::set(&Step::position, vector(2, along(directions(), distances(t), home))),
          gen::set(&Step::facing,
                   vector(3, mostly(directions(), 4, leaning({t.max_forward_y, t.min_forward_y})))),
          gen::set(&Step::speed, mostly(distances(t), 2, between(0, 60))),
          gen::set(&Step::amount, one_of<float>({40, 0.03f, 3, 90, 180})),
          gen::set(&Step::seconds,
                   gen::map(mostly(below(8), 8, below(300)), [](int more) { return 1.0 + more; })),
          gen::set(&Step::up,
                   vector(9, leaning({0, 1 - t.side_sed / 2, t.flipped_dot, p.min_uprightness}))),
          gen::set(&Step::velocity, vector(9, velocities)),
          gen::set(&Step::normal, vector(9, normals)),
          gen::set(&Step::slope, sometimes(24, between(-60, 60))),
          gen::set(&Step::bank, sometimes(24, between(-60, 60))),
          gen::set(&Step::pitch, sometimes(24, between(-90, 90))),
          gen::set(&Step::slide, sometimes(24, between(-50, 50))),
          gen::set(&Step::steepness, sometimes(18, beside({t.min_steepness}))),
          gen::set(&Step::damage, sometimes(24, beside({1}))), gen::set(&Step::airborne, flag),
          gen::set(&Step::wheel_up, flag), gen::set(&Step::too_close, flag),
          gen::set(&Step::immune, flag)),
      &well_formed);
}

Gen<Scenario> scenarios(const Rules& rules, Values values) {
  const Tuning& t = rules.tuning;
  const vec3 corner = vec3(1, 0, -1) * t.area_extent;
  const auto homes =
      mostly(gen::just(vec3(0)), 2, along(gen::just(vec3(-1, 0, 1)), distances(t), corner));
  const auto built = gen::mapcat(homes, [=](vec3 home) {
    return gen::build<Scenario>(
        gen::set(&Scenario::rate, one_of<Rate>({{1}, {4}, {2, 3}})),
        gen::set(&Scenario::regions,
                 gen::resize(3, gen::container<std::vector<Region>>(regions(t, home)))),
        gen::set(&Scenario::steps,
                 gen::scale(0.4, gen::nonEmpty(gen::container<std::vector<Step>>(mostly(
                                     steps(rules, home, values), 12, stuck_steps(t, home)))))));
  });
  return gen::shrink(built, &simpler<FuelSystem>);
}

void showValue(const Rules& rules, std::ostream& out) {
  out << "FUEL's numbers but: " << changed_settings(rules);
}
void showValue(const Step& step, std::ostream& out) { out << to_text(Scenario{.steps = {step}}); }
void showValue(const Scenario& scenario, std::ostream& out) { out << to_text(scenario); }
void showValue(Rounding rounding, std::ostream& out) { out << kRoundings[rounding]; }

}  // namespace respawn::fuel
