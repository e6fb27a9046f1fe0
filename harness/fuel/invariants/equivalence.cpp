#include "harness/fuel/invariants/equivalence.h"

#include "harness/fuel/scenario/generator.h"
#include "harness/fuel/scenario/player.h"
#include "harness/fuel/scenario/scenario_text.h"
#include "harness/fuel/subject.h"
#include "harness/io/text.h"
#include "respawn/fuel/respawner.h"

namespace respawn::fuel {
namespace {

struct Difference : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool same(const Respawn& a, const Respawn& b) {
  return a.source == b.source && same_bits(a.position, b.position);
}

/// One model a vehicle and one fleet an instruction set, in lockstep.
class Lockstep {
 public:
  Lockstep(const FleetTrial& trial, std::span<const PlayedFrame> frames,
           const std::function<void(Rules&)>& mislead)
      : frames_(frames),
        tuning_(trial.tuning),
        frame_(trial.vehicles),
        single_(trial.params.front(), tuning_) {
    for (const std::string_view simd : instruction_sets())
      fleets_.emplace_back(trial.vehicles, tuning_, simd);
    for (std::size_t v = 0; v < trial.vehicles; ++v) {
      Rules rules{.tuning = tuning_, .params = trial.params[v % trial.params.size()]};
      for (Fleet& fleet : fleets_) fleet.set_params(v, rules.params);
      if (mislead) mislead(rules);
      models_.emplace_back(rules);
    }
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
  const PlayedFrame& input(std::size_t vehicle) const {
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
    for (Fleet& fleet : fleets_) fleet.clear(v);
    if (v == 0) single_.clear();
  }

  void save() {
    std::uint64_t added = 0;
    for (std::size_t v = 0; v < frame_.size(); ++v) {
      const std::uint64_t before = models_[v].saves().value_or(0);
      models_[v].save(input(v).moment.vehicle, input(v).world);
      added += models_[v].saves().value_or(0) - before;
    }
    for (Fleet& fleet : fleets_)
      expect(fleet.save(frame_) == added, fleet.instruction_set(), 0, "the fleet's saves");
    for (std::size_t v = 0; v < frame_.size(); ++v) compare_lists(v, 2);
  }

  void die(float dt) {
    causes_.clear();
    for (Fleet& fleet : fleets_) causes_.push_back(fleet.check_deaths(frame_, dt));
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
      const auto death =
          single_.update(moment.time, moment.vehicle, world).value_or(Respawner::Death{});
      expect(death.causes == causes && same(death.respawn, respawn), "Respawner", v, "the death");
    }
  }

  void compare_lists(std::size_t v, std::size_t newest) const {
    const std::size_t count = models_[v].size();
    for (const Fleet& fleet : fleets_) {
      expect(fleet.entry_count(v) == count, fleet.instruction_set(), v, "the list's size");
      for (std::size_t i = count - std::min(count, newest); i < count; ++i) {
        expect(same_bits(fleet.entry(v, i), models_[v].at(i)), fleet.instruction_set(), v,
               "an entry");
      }
    }
  }

  std::span<const PlayedFrame> frames_;
  Tuning tuning_;
  Frame frame_;
  SaveClock clock_;
  Respawner single_;
  std::vector<Fleet> fleets_;
  std::vector<ModelSubject> models_;
  std::vector<std::span<const Causes>> causes_;
  std::size_t now_ = 0;
};

}  // namespace

FleetTrial draw_trial(Dice& dice) {
  FleetTrial trial;
  trial.vehicles = 1 + dice.below(dice.one_in(4) ? 140 : 18);
  trial.tuning.capacity = 1 + dice.below(dice.one_in(2) ? 300 : 40);
  trial.tuning.epsilon = dice.pick({0.0f, 0.0f, kSafeEpsilon, 0.001f});
  if (trial.tuning.epsilon > 0) trial.tuning.travel_gate = 0;
  trial.rounding = dice.one_in(4) ? Rounding::kDown : Rounding::kNearest;
  trial.params = {{}, kRoadBike, {2, 0.875f, -1, 0.5f, 0.5f, true}};
  std::swap(trial.params[0], trial.params[dice.below(3)]);
  trial.scenario = draw_scenario(dice, {.frames = 500, .long_odds = 64, .wild_odds = 32}, {});
  return trial;
}

std::optional<std::string> first_difference(const FleetTrial& trial,
                                            const std::function<void(Rules&)>& mislead) {
  const std::vector<PlayedFrame> frames = all_frames(trial.scenario);
  try {
    const RoundingScope rounding(trial.rounding);
    Lockstep(trial, frames, mislead).run();
  } catch (const Difference& difference) {
    return fmt::format("# {}\n# rounding {} {}\n{}", difference.what(), kRoundings[trial.rounding],
                       changed_settings({.tuning = trial.tuning}), to_text(trial.scenario));
  }
  return std::nullopt;
}

std::optional<std::string> first_difference(const SearchTrial& trial) {
  const Tuning tuning{.capacity = trial.capacity, .travel_gate = 0, .spacing = 0};
  const float unit = tuning.search_radius / 20;
  for (const std::string_view simd : instruction_sets()) {
    Fleet fleet(1, tuning, simd);
    Frame frame(1);
    frame.flags()[0] |= Frame::kNearBlocked | Frame::kFarBlocked;
    std::deque<vec3> entries;
    Random random(trial.seed);
    // A small grid makes ties, and distances of exactly the radius.
    const auto on_grid = [&] { return vec3{random.below(9), 0, random.below(9)} * unit; };
    for (std::size_t save = 0; save < trial.saves; ++save) {
      // A rare outlier is the only farthest entry, or a stop deep in the list.
      const float outlier = random.below(700) == 0 ? 9 * unit : 0;
      entries.push_back(on_grid() + vec3(outlier, 0, 0));
      if (entries.size() > trial.capacity) entries.pop_front();
      frame.set(0, {.position = entries.back()});
      fleet.save(frame);
      if (save < trial.first_searched) continue;
      for (const float away : {0.0f, 9.0f, 11.0f, 12.0f, 14.0f, 20.0f, NAN}) {
        const vec3 death = on_grid() - vec3(away * unit, 0, 0);
        if (fleet.find_respawn(0, death) == find_respawn(entries, death, tuning)) continue;
        return fmt::format("{} differs from the model in a search: capacity {}, save {}, seed {}",
                           simd, trial.capacity, save, trial.seed);
      }
    }
  }
  return std::nullopt;
}

}  // namespace respawn::fuel
