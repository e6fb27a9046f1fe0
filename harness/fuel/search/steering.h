#pragma once
#include "harness/engine/dice.h"
#include "harness/fuel/search/knobs.h"
#include "harness/fuel/search/root_finder.h"
#include "harness/isolate/comparisons.h"

namespace respawn::fuel {

/// Drives the vehicle to where a comparison in the subject comes out another way. It turns one knob
/// of a scenario at a time, until the operands meet.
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
  std::optional<Scenario> foothold();

 private:
  struct Goal {
    std::uint16_t site;
    Order order;

    bool operator==(const Goal&) const = default;
  };

  struct Record {
    std::uint64_t runs = 0;  ///< That met the goal.
    double effort = 0;       ///< Spent on it.
  };

  struct Foothold {
    Goal goal;
    Scenario scenario;
    std::uint64_t uses = 0;
  };

  struct Pursuit {
    Goal goal;
    Scenario best;
    std::vector<Comparison> compared;  ///< By the best.
    double most_work;
    std::vector<const Knob*> knobs;  ///< Still to try; the last is in hand.
    double apart_before_knobs = 0;
    bool has_moved = false;
    // Of the knob in hand.
    std::optional<Approach> approach;
    std::optional<RootFinder> finder;
    double overshoot = 0;
  };

  Record& record(Goal goal) { return records_[goal.site][goal.order / 2U]; }
  double share_of(std::uint16_t site) const;
  void keep_foothold(Goal goal, Scenario scenario, double time);
  void consider(const Scenario& scenario, std::span<const Comparison> compared);
  void take_result(const Scenario& scenario, std::span<const Comparison> compared);
  void pursue(Goal goal, Scenario scenario, std::span<const Comparison> compared);
  void take_next_knob();
  void make_detour(Scenario scenario, std::span<const Comparison> compared);

  Random random_;
  std::uint64_t lifetime_;
  std::vector<std::array<Record, 3>> records_{1U << 16U};
  std::optional<Pursuit> pursuit_;
  double usual_rank_ = 0;
  bool awaits_result_ = false;
  std::uint16_t stuck_site_ = 0;
  int detours_ = 0;
  std::vector<Foothold> footholds_;
  std::uint64_t runs_ = 0;
};

}  // namespace respawn::fuel
