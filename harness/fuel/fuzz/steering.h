#pragma once
#include "harness/engine/dice.h"
#include "harness/fuel/fuzz/knobs.h"
#include "harness/fuel/model/rules.h"
#include "harness/isolate/comparisons.h"

namespace respawn::fuel {

/// Drives the vehicle to where a comparison in the subject comes out another way. It turns one knob
/// of a scenario at a time, and finds by the secant method where the operands meet.
class Steering {
 public:
  Steering(const Rules& rules, std::uint64_t seed) : rules_(rules), random_(seed) {}

  /// After every run, of its own scenarios or not.
  void observe(const Scenario& scenario, std::span<const Comparison> compared);

  /// What it wants to run next, if anything.
  std::optional<Scenario> next();

 private:
  struct Record {
    std::uint64_t runs = 0;  ///< That had this order at this site.
    double effort = 0;       ///< Spent on it.
  };

  struct Point {
    double amount;
    double apart;
  };

  struct Pursuit {
    std::uint16_t site;
    Order order;
    Scenario best;
    Comparison best_seen;
    std::vector<const Knob*> knobs;  ///< Still to try; the last is in hand.
    std::optional<Approach> approach;
    Point known{};
    double amount = 0;
    double overshoot = 0;
    int tries = 0;
  };

  Record& record(std::uint16_t site, Order order) { return records_[site][order / 2U]; }
  void choose_goal(const Scenario& scenario, std::span<const Comparison> compared);
  void take_next_knob();
  bool aim_again(const Comparison* seen);

  Rules rules_;
  Random random_;
  std::vector<std::array<Record, 3>> records_{1U << 16U};
  std::uint64_t runs_ = 0;
  std::optional<Pursuit> pursuit_;
  bool awaits_result_ = false;
  Scenario reached_;
  int sequels_ = 0;
};

}  // namespace respawn::fuel
