#pragma once
#include "harness/fuel/oracle/run.h"
#include "harness/fuel/scenario/generator.h"

namespace respawn::fuel {

/// What a fuzzer's inputs are like on average, whatever its corpus holds.
struct InputBudget {
  double frames;       ///< Of ordinary inputs.
  double long_frames;  ///< More for each, spent now and then on a run that can wrap a 16-bit count.
  /// One input in this many has a non-finite or huge value; 0 for none.
  std::uint32_t extreme_odds;
};

/// libFuzzer asks for a crossover every other time. One of this many gets it.
inline constexpr std::size_t kCrossoverOdds = 4;

/// Makes the next scenario to try from one or two that a fuzzer has kept.
class Mutator {
 public:
  /// `constants` are the subject's own, to be tried as coordinates, counts and sizes.
  Mutator(const Rules& rules, const InputBudget& budget, std::uint64_t seed,
          std::span<const double> constants = {})
      : rules_(rules), budget_(budget), random_(seed), constants_(constants) {}

  /// `other` may lend steps. Each of the result's frames costs `weight`.
  Scenario mutate(Scenario scenario, const Scenario* other = nullptr, double weight = 1);

  /// Mostly with the same steps, and a few more.
  Scenario extend(Scenario scenario);

  /// A scenario whose list kept growing is worth a long run.
  void observe(const Scenario& scenario, const Outcome& outcome);

  /// After a long input it makes only short ones, until their mean is back within the budget.
  bool is_over_budget() const { return spare_frames_ < 0; }
  /// Counts an input that comes from elsewhere against the budget.
  void count_against_budget(const Scenario& scenario, double weight = 1);
  void count_frames(double frames) { spare_frames_ -= frames; }

 private:
  bool one_in(std::size_t odds) { return random_.one_in(odds); }
  Scenario fresh();
  std::vector<Step> continuation();
  void remove_obstacles(Scenario& scenario);
  void add_box(Scenario& scenario);
  Step& any_step(Scenario& scenario);
  void edit(Scenario& scenario);
  void change_timing(Scenario& scenario, std::size_t step);
  void splice(Scenario& scenario, Scenario other);
  void copy_drawn_part(Step& step);
  void nudge(Step& step, Rate rate);
  void use_constant(Scenario& scenario);
  void move_whole(Scenario& scenario);
  void add_extreme_value(Scenario& scenario);
  Scenario lengthened(Scenario scenario);

  Rules rules_;
  InputBudget budget_;
  Random random_;
  std::span<const double> constants_;
  double spare_frames_ = 0;
  double spare_long_frames_ = 0;
  std::optional<Scenario> growing_;
};

// The one decoder of fuzz inputs. One that starts with the version line and reads as a scenario is
// that scenario, as all are that the mutator makes. Any other bytes are choices for the generator.
inline constexpr std::string_view kVersionLine = "scenario 1";
std::optional<Scenario> scenario_written_in(std::string_view input);
Scenario decode(std::string_view input, const ScenarioMix& mix, const Rules& rules = {});

}  // namespace respawn::fuel
