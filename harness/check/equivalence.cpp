#include "harness/check/equivalence.h"

#include <fmt/format.h>

#include "harness/scenario/generator.h"
#include "harness/scenario/player.h"
#include "harness/scenario/scenario_text.h"
#include "respawn/fuel/respawner.h"

namespace respawn::harness {
namespace {

struct Recorded {
  Moment moment;
  ScenarioWorld world;
};

struct Recorder final : Audience {
  std::vector<Recorded> frames;

  std::optional<vec3> play(const Moment& moment, const World& world) override {
    frames.push_back({moment, dynamic_cast<const ScenarioWorld&>(world)});
    return std::nullopt;
  }
};

struct Difference : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool same(const Respawn& a, const Respawn& b) {
  return a.source == b.source && same_bits(a.position, b.position);
}

/// One model a vehicle and one fleet an instruction set, in lockstep.
class Lockstep {
 public:
  Lockstep(const FleetTrial& trial, const fuel::Tuning& tuning, const std::vector<Recorded>& frames)
      : frames_(frames), tuning_(tuning), frame_(trial.vehicles), single_({}, tuning) {
    for (const std::string_view simd : fuel::instruction_sets()) {
      fleets_.emplace_back(trial.vehicles, tuning, simd);
    }
    for (std::size_t v = 0; v < trial.vehicles; ++v) {
      const VehicleParams& params = trial.params[v % trial.params.size()];
      models_.emplace_back(trial.rules, params);
      for (fuel::Fleet& fleet : fleets_) fleet.set_params(v, params);
    }
    single_.set_params(trial.params.front());
  }

  void run() {
    for (now_ = 0; now_ < frames_.size(); ++now_) {
      const Moment& lead = frames_[now_].moment;
      const bool tick = clock_.due(lead.time);
      for (std::size_t v = 0; v < frame_.size(); ++v) prepare(v, tick);
      if (tick) save();
      die(now_ == 0 ? 0 : static_cast<float>(lead.time - frames_[now_ - 1].moment.time));
    }
    for (std::size_t v = 0; v < frame_.size(); ++v) compare_lists(v, SIZE_MAX);
  }

 private:
  [[nodiscard]] const Recorded& input(std::size_t vehicle) const {
    return frames_[(now_ + 7 * vehicle) % frames_.size()];
  }

  void expect(bool equal, std::string_view simd, std::size_t vehicle, std::string_view what) const {
    if (equal) return;
    throw Difference(fmt::format("{} differs from the model in {} at frame {}, vehicle {} of {}",
                                 simd, what, now_, vehicle, frame_.size()));
  }

  void prepare(std::size_t v, bool tick) {
    const auto& [moment, world] = input(v);
    frame_.set(v, moment.vehicle);
    if (tick) frame_.survey(v, world, tuning_);
    if (!moment.clears) return;
    models_[v].clear();
    for (fuel::Fleet& fleet : fleets_) fleet.clear(v);
    if (v == 0) single_.clear();
  }

  void save() {
    std::uint64_t added = 0;
    for (std::size_t v = 0; v < frame_.size(); ++v) {
      const std::uint64_t before = models_[v].saves().value_or(0);
      models_[v].save(input(v).moment.vehicle, input(v).world);
      added += models_[v].saves().value_or(0) - before;
    }
    for (fuel::Fleet& fleet : fleets_) {
      expect(fleet.save(frame_) == added, fleet.instruction_set(), 0, "the fleet's saves");
    }
    for (std::size_t v = 0; v < frame_.size(); ++v) compare_lists(v, 2);
  }

  void die(float dt) {
    causes_.clear();
    for (fuel::Fleet& fleet : fleets_) causes_.push_back(fleet.check_deaths(frame_, dt));
    for (std::size_t v = 0; v < frame_.size(); ++v) {
      const auto& [moment, world] = input(v);
      const Causes causes = models_[v].check_death(moment.vehicle, dt).causes;
      const Respawn respawn = causes != 0 ? models_[v].respawn(moment.vehicle, world) : Respawn{};
      for (std::size_t i = 0; i < fleets_.size(); ++i) {
        const std::string_view simd = fleets_[i].instruction_set();
        expect(causes_[i][v] == causes, simd, v, "the causes of death");
        if (causes == 0) continue;
        expect(same(fleets_[i].respawn(v, moment.vehicle), respawn), simd, v, "the respawn");
      }
      if (causes != 0) compare_lists(v, 2);
      if (v > 0) continue;
      const fuel::Respawner::Death death =
          single_.update(moment.time, moment.vehicle, world).value_or(fuel::Respawner::Death{});
      expect(death.causes == causes && same(death.respawn, respawn), "Respawner", v, "the death");
    }
  }

  void compare_lists(std::size_t v, std::size_t newest) const {
    const std::size_t count = models_[v].size();
    for (const fuel::Fleet& fleet : fleets_) {
      expect(fleet.entry_count(v) == count, fleet.instruction_set(), v, "the list's size");
      for (std::size_t i = count - std::min(count, newest); i < count; ++i) {
        expect(same_bits(fleet.entry(v, i), models_[v].at(i)), fleet.instruction_set(), v,
               "an entry");
      }
    }
  }

  const std::vector<Recorded>& frames_;
  fuel::Tuning tuning_;
  fuel::Frame frame_;
  fuel::SaveClock clock_;
  fuel::Respawner single_;
  std::vector<fuel::Fleet> fleets_;
  std::vector<ModelSubject> models_;
  std::vector<std::span<const Causes>> causes_;
  std::size_t now_ = 0;
};

}  // namespace

FleetTrial draw_trial(Dice& dice) {
  FleetTrial trial;
  trial.vehicles = 1 + dice.below(dice.one_in(4) ? 140 : 18);
  trial.rules.capacity = 1 + dice.below(dice.one_in(2) ? 300 : 40);
  trial.rules.epsilon = dice.pick({0.0f, 0.0f, kSafeEpsilon, 0.001f});
  trial.rounding = dice.one_in(4) ? Rounding::kDown : Rounding::kNearest;
  trial.params = {{}, {32, 0.25f, 1.5f, 0.7f, 0.7f, false}, {2, 0.875f, -1, 0.5f, 0.5f, true}};
  std::swap(trial.params[0], trial.params[dice.below(3)]);
  trial.scenario = draw_scenario(dice, {.frames = 500, .long_odds = 64, .wild_odds = 32});
  return trial;
}

std::optional<std::string> first_difference(const FleetTrial& trial, const Rules& core_rules) {
  Recorder recorder;
  play(trial.scenario, recorder);
  try {
    const RoundingScope rounding(trial.rounding);
    Lockstep(trial, tuning_for(core_rules), recorder.frames).run();
  } catch (const Difference& difference) {
    return fmt::format("# {} (capacity {}, epsilon {}, rounding {})\n{}", difference.what(),
                       trial.rules.capacity, trial.rules.epsilon, kRoundings[trial.rounding],
                       to_text(trial.scenario));
  }
  return std::nullopt;
}

}  // namespace respawn::harness
