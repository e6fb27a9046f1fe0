// death: one frame of all death rules for a fleet.
#include "bench/fleet_work.h"
#include "harness/engine/dice.h"
#include "harness/fuel/model/death_model.h"
#include "respawn/fuel/fleet.h"

namespace respawn::bench {

using namespace fuel;

namespace {

constexpr float kDt = 0.25f;

enum class Activity : std::uint8_t { kDriving, kJumping, kRolling, kDrowning, kGrazing };

struct Workload {
  std::vector<VehicleParams> params;
  std::vector<std::vector<VehicleState>> frames;
};

/// 85% drive, 10% jump, 3% roll over, 1% drown and 1% graze an object.
Activity draw_activity(Random& random) {
  const std::size_t percent = random.below(100);
  if (percent < 85) return Activity::kDriving;
  if (percent < 95) return Activity::kJumping;
  if (percent < 98) return Activity::kRolling;
  return percent == 98 ? Activity::kDrowning : Activity::kGrazing;
}

VehicleState draw_state(Activity activity, Random& random) {
  const auto random_vector = [&](double limit) {
    return vec3(glm::dvec3{random.between(-limit, limit), random.between(-limit, limit),
                           random.between(-limit, limit)});
  };
  VehicleState state;
  state.position = random_vector(60000);
  state.normal = as_direction(vec3(0, 1, 0) + random_vector(0.2));
  state.up =
      as_direction(state.normal + random_vector(activity == Activity::kJumping ? 0.4 : 0.05));
  if (activity == Activity::kRolling) state.up = as_direction(random_vector(1));
  state.forward = as_direction(glm::cross(state.up, random_vector(1)));
  state.velocity = state.forward * static_cast<float>(random.between(0, 60));
  state.velocity += random_vector(2);
  state.on_ground = activity != Activity::kJumping;
  state.all_wheels_down = state.on_ground && activity != Activity::kRolling;
  state.underwater = activity == Activity::kDrowning ? 1 : 0;
  state.too_close = activity == Activity::kGrazing;
  state.damage = static_cast<float>(random.between(0, 1.001));
  state.reset = random.below(2000) == 0;
  return state;
}

Workload make_workload(std::size_t vehicles) {
  Random random(vehicles);
  Workload work{{}, {frames_for(vehicles), std::vector<VehicleState>(vehicles)}};
  for (std::size_t vehicle = 0; vehicle < vehicles; ++vehicle) {
    work.params.push_back(random.below(6) == 0 ? kRoadBike : VehicleParams{});
    Activity activity = draw_activity(random);
    for (std::vector<VehicleState>& frame : work.frames) {
      if (random.below(8) == 0) activity = draw_activity(random);
      frame[vehicle] = draw_state(activity, random);
    }
  }
  return work;
}

template <class Step>
Body check_then_time(const Workload& work, bool exact, const Step& step) {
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
  return time_cycling(work.params.size(), step);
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
  return check_then_time(
      work, true, [=](std::size_t frame) { return fleet->check_deaths((*frames)[frame], kDt); });
}

Body on_baseline(const Workload& work, const Baseline& baseline, bool exact) {
  const auto death_states = std::make_shared<std::vector<DeathState>>();
  for (const VehicleParams& params : work.params) death_states->push_back({params});
  const auto causes = std::make_shared<std::vector<Causes>>(work.params.size());
  return check_then_time(work, exact, [&work, &baseline, death_states, causes](std::size_t frame) {
    baseline.check_deaths(work.frames[frame], *death_states, kDt, *causes);
    return std::span<const Causes>(*causes);
  });
}

}  // namespace

void add_death() {
  // 16 floats and the flags; two limits; three timers and the causes.
  constexpr BytesPerVehicle kBytes{.input = 66, .read = 8, .updated = 14};
  for (const std::size_t vehicles : kFleetSizes) {
    const auto work = lazily([=] { return make_workload(vehicles); });
    add_ways(
        "death", std::to_string(vehicles), vehicles == 1024,
        {[=](std::string_view simd) { return on_core(work(), simd); },
         [=](const Baseline& baseline, bool exact) { return on_baseline(work(), baseline, exact); },
         [=] { return on_stream(vehicles, kBytes); }});
  }
}

}  // namespace respawn::bench
