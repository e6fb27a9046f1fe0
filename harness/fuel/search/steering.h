#pragma once
#include "harness/engine/dice.h"
#include "harness/fuel/search/steering_parameters.h"
#include "harness/isolate/comparisons.h"

namespace respawn::fuel {

/// A comparison and one way in which it comes out.
struct Goal {
  std::uint16_t site;
  Order order;

  auto operator<=>(const Goal&) const = default;
};

/// Drives the vehicle to where a comparison in the subject comes out another way. It changes one
/// number of a scenario at a time, until the operands meet.
class Steering {
 public:
  /// It starts afresh after `lifetime` runs, since a goal may have been met where no fault can
  /// show.
  explicit Steering(std::uint64_t seed, std::uint64_t lifetime = 10'000)
      : random_(seed), lifetime_(lifetime) {}

  /// After every run, of its own scenarios or not.
  void observe(const Scenario& scenario, std::span<const Comparison> compared);

  /// What it wants to run next, if anything.
  std::optional<Scenario> next();

  /// One that ends just as a comparison comes out in a rare way. A fault there shows only in what
  /// the vehicle does next.
  std::optional<Scenario> rare_scenario();

 private:
  struct Record {
    std::uint64_t runs = 0;  ///< That met the goal.
    double effort = 0;       ///< Spent on it.
  };

  struct RareScenario {
    Goal goal;
    Scenario scenario;
    std::uint64_t uses = 0;
  };

  struct GoalSearch {
    Goal goal;
    Scenario best;
    std::vector<Comparison> compared;  ///< By the best.
    double most_work;
    /// Those still to try. The last is the current one.
    std::vector<const SteeringParameter*> parameters;
    double apart_before_round = INFINITY;
    bool has_moved = false;
    // Of the current parameter.
    std::optional<ScenarioPrefix> prefix;
    std::optional<RootFinder> finder;
    double overshoot = 0;
  };

  Record& record(Goal goal) { return records_[goal.site][index_of(goal.order)]; }
  double share_of(std::uint16_t site) const;
  void keep_rare_scenario(Goal goal, Scenario scenario, double time);
  void consider(const Scenario& scenario, std::span<const Comparison> compared);
  void take_result(const Scenario& scenario, std::span<const Comparison> compared);
  void start_search(Goal goal, Scenario scenario, std::span<const Comparison> compared);
  void take_next_parameter();
  void try_earlier_goal(Scenario scenario, std::span<const Comparison> compared);

  Random random_;
  std::uint64_t lifetime_;
  std::vector<std::array<Record, 3>> records_{1U << 16U};
  std::optional<GoalSearch> search_;
  double usual_rank_ = 0;
  bool awaits_result_ = false;
  std::uint16_t stuck_site_ = 0;
  int earlier_goals_ = 0;  // left for the stuck site; negative while no goal has been stuck
  std::vector<RareScenario> rare_scenarios_;
  std::uint64_t runs_ = 0;
};

}  // namespace respawn::fuel
