#pragma once
#include "harness/fuel/oracle/run.h"
#include "harness/fuel/scenario/generator.h"

namespace respawn::fuel {

/// What a fuzzer's inputs are like on average, whatever its corpus holds.
struct InputBudget {
  double frames;            ///< Of ordinary inputs.
  double long_frames;       ///< Saved up from each, for a run that can wrap a 16-bit count.
  std::uint32_t wild_odds;  ///< One input in this many has a non-finite or huge value; 0 for none.
};

/// libFuzzer asks for a crossover every other time. One of this many gets it.
inline constexpr std::size_t kCrossoverOdds = 4;

/// Makes the next scenario to try from one or two that a fuzzer has kept.
class Mutator {
 public:
  Mutator(const Rules& rules, const InputBudget& budget, std::uint64_t seed)
      : rules_(rules), budget_(budget), random_(seed) {}

  /// `other` may lend steps. Each of the result's frames costs `weight`.
  Scenario mutate(Scenario scenario, const Scenario* other = nullptr, double weight = 1);

  /// Mostly with the same steps, and a few more.
  Scenario extend(Scenario scenario);

  /// A scenario whose list kept growing is worth a long run.
  void observe(const Scenario& scenario, const Outcome& outcome);

  /// After a costly input, those that follow are tiny until it is paid for.
  bool is_in_debt() const { return credit_ < 0; }
  /// For an input that comes from elsewhere.
  void pay_for(const Scenario& scenario, double weight = 1);
  void pay(double frames) { credit_ -= frames; }

 private:
  bool one_in(std::size_t odds) { return random_.below(odds) == 0; }
  Scenario fresh();
  std::vector<Step> sequel();
  void shed(Scenario& scenario);
  void add_box(Scenario& scenario);
  Step& any_step(Scenario& scenario);
  void edit(Scenario& scenario);
  void splice(Scenario& scenario, Scenario other);
  void borrow_part(Step& step);
  void nudge(Step& step, Rate rate);
  void move_whole(Scenario& scenario);
  void make_wild(Scenario& scenario);
  Scenario lengthened(Scenario scenario);

  Rules rules_;
  InputBudget budget_;
  Random random_;
  double credit_ = 0;
  double long_credit_ = 0;
  std::optional<Scenario> growing_;
};

/// Nothing if the bytes are no scenario's text.
std::optional<Scenario> as_scenario(std::string_view bytes);

}  // namespace respawn::fuel
