// death: one frame of all death rules for a fleet.
#include "bench/fleet_work.h"
#include "harness/engine/dice.h"
#include "harness/fuel/model/death_model.h"
#include "respawn/fuel/fleet.h"

namespace respawn::bench {

using namespace fuel;

namespace {

constexpr float kDt = 0.25f;

enum class Doing : std::uint8_t { kDriving, kJumping, kRolling, kDrowning, kGrazing };

struct Workload {
  std::vector<VehicleParams> params;
  std::vector<std::vector<VehicleState>> frames;
};

/// 85% drive, 10% jump, 3% roll over, 1% drown and 1% graze an object.
Doing draw_doing(Random& random) {
  const std::size_t percent = random.below(100);
  if (percent < 85) return Doing::kDriving;
  if (percent < 95) return Doing::kJumping;
  if (percent < 98) return Doing::kRolling;
  return percent == 98 ? Doing::kDrowning : Doing::kGrazing;
}

VehicleState draw_state(Doing doing, Random& random) {
  const auto wobble = [&](double most) {
    return vec3(glm::dvec3{random.between(-most, most), random.between(-most, most),
                           random.between(-most, most)});
  };
  VehicleState state;
  state.position = wobble(60000);
  state.normal = as_direction(vec3(0, 1, 0) + wobble(0.2));
  state.up = as_direction(state.normal + wobble(doing == Doing::kJumping ? 0.4 : 0.05));
  if (doing == Doing::kRolling) state.up = as_direction(wobble(1));
  state.forward = as_direction(glm::cross(state.up, wobble(1)));
  state.velocity = state.forward * static_cast<float>(random.between(0, 60));
  state.velocity += wobble(2);
  state.on_ground = doing != Doing::kJumping;
  state.all_wheels_down = state.on_ground && doing != Doing::kRolling;
  state.underwater = doing == Doing::kDrowning ? 1 : 0;
  state.too_close = doing == Doing::kGrazing;
  state.damage = static_cast<float>(random.between(0, 1.001));
  state.reset = random.below(2000) == 0;
  return state;
}

Workload make_workload(std::size_t vehicles) {
  Random random(vehicles);
  Workload work{{}, {frames_for(vehicles), std::vector<VehicleState>(vehicles)}};
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) {
    work.params.push_back(random.below(6) == 0 ? kRoadBike : VehicleParams{});
    Doing doing = draw_doing(random);
    for (std::vector<VehicleState>& frame : work.frames) {
      if (random.below(8) == 0) doing = draw_doing(random);
      frame[vehicle] = draw_state(doing, random);
    }
  }
  return work;
}

template <class Step>
Body timed(const Workload& work, bool exact, const Step& step) {
  std::vector<DeathModel> models;
  for (std::size_t v = 0; v < std::min(work.params.size(), kCheckedVehicles); ++v)
    models.emplace_back(Rules{.params = work.params[v]});
  Answers answers;
  for (std::size_t frame = 0; frame < work.frames.size(); ++frame) {
    const std::span<const Causes> causes = step(frame);
    for (std::size_t v = 0; v < models.size(); ++v) {
      answers.check(causes[v] == models[v].check(work.frames[frame][v], kDt).causes);
    }
  }
  answers.require(exact);
  return cycling(work.params.size(), step);
}

Body on_core(const Workload& work, std::string_view simd) {
  const auto fleet =
      std::make_shared<fuel::Fleet>(work.params.size(), fuel::Tuning{.capacity = 1}, simd);
  const auto frames = std::make_shared<std::vector<fuel::Frame>>();
  for (std::size_t v = 0; v < fleet->size(); ++v) fleet->set_params(v, work.params[v]);
  for (const std::vector<VehicleState>& states : work.frames) {
    fuel::Frame& frame = frames->emplace_back(states.size());
    for (std::size_t v = 0; v < states.size(); ++v) frame.set(v, states[v]);
  }
  return timed(work, true,
               [=](std::size_t frame) { return fleet->check_deaths((*frames)[frame], kDt); });
}

Body on_baseline(const Workload& work, const Baseline& baseline, bool exact) {
  const auto mortals = std::make_shared<std::vector<Mortal>>();
  for (const VehicleParams& params : work.params) mortals->push_back({params});
  const auto causes = std::make_shared<std::vector<Causes>>(work.params.size());
  return timed(work, exact, [&work, &baseline, mortals, causes](std::size_t frame) {
    baseline.check_deaths(work.frames[frame], *mortals, kDt, *causes);
    return std::span<const Causes>(*causes);
  });
}

}  // namespace

void add_death() {
  // 16 floats and the flags; two limits; three timers and the causes.
  constexpr Traffic kBytes{.input = 66, .read = 8, .updated = 14};
  for (const std::size_t vehicles : kFleetSizes) {
    const auto work = lazily([=] { return make_workload(vehicles); });
    add_ways(
        "death", std::to_string(vehicles), vehicles == 1024,
        {[=](std::string_view simd) { return on_core(work(), simd); },
         [=](const Baseline& baseline, bool exact) { return on_baseline(work(), baseline, exact); },
         [=] { return as_stream(vehicles, kBytes); }});
  }
}

}  // namespace respawn::bench
