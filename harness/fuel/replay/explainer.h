#pragma once
#include <utility>

#include "harness/fuel/replay/comparison.h"
#include "harness/fuel/run.h"
#include "harness/io/output.h"

namespace respawn::fuel {

/// Says why each point was saved or skipped and why the vehicle died. Core gives no reasons, so
/// they come from the model, which follows the run. A candidate is set beside the game.
class Explainer {
 public:
  Explainer(const Rules& rules, bool is_candidate, Rounding rounding, Spool& out)
      : rules_(rules), rounding_(rounding), out_(out) {
    if (!is_candidate) list_.emplace(rules);
  }

  /// A call on a candidate, in the frame that comes next.
  void add(const Call& call) {
    if (call.kind == Call::kSave) tick_ = compare_tick(call);
    if (call.kind == Call::kRespawn) respawn_ = compare_respawn(call);
  }

  void add(const FrameResult& result) {
    const Moment& moment = result.moment;
    if (result.restarted) {
      if (list_) list_.emplace(rules_);
      death_.zero_timers();
      print("restart: a new list");
    }
    const RoundingScope rounding(rounding_);
    const VehicleState& vehicle = moment.vehicle;
    if (moment.clears || result.ticked || result.respawn) {
      print(fmt::format("t = {} s, line {}", moment.time, moment.line));
    }
    if (moment.clears) {
      if (list_) list_->clear();
      print("  cleared: a hub, a helipad or a mission");
    }
    if (result.ticked && list_) {
      explain_tick(list_->tick(vehicle, result.world), vehicle);
    }
    out_.write(std::exchange(tick_, ""));
    death_.check(vehicle, moment.dt);
    explain_death(vehicle, result);
  }

 private:
  void explain_tick(const TickReport& report, const VehicleState& vehicle) {
    if (report.cleared) {
      print(fmt::format("  cleared: the vehicle is over {:g} m from the newest entry",
                        rules_.tuning.clear_distance));
    }
    if (report.skipped != nullptr) {
      print("  all three points skipped: " + with_numbers(report.skipped, rules_.tuning));
      return;
    }
    const std::array<vec3, 3> points = save_points(vehicle, rules_.tuning);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto [saved, why] = report.attempts[i];
      out_.write(point_line(i, points[i], saved, with_numbers(why, rules_.tuning), rules_.tuning));
    }
  }

  void explain_death(const VehicleState& vehicle, const FrameResult& result) {
    if (!result.respawn) return;
    for (std::size_t bit = 0; bit < kCauseNames.size(); ++bit) {
      const auto cause = static_cast<Cause>(1U << bit);
      if ((result.death.causes & cause) == 0) continue;
      print(fmt::format("  died, {}: {}", kCauseNames[bit], death_.explain(cause, vehicle)));
    }
    constexpr std::array<std::string_view, 3> kWhy{
        "the farthest entry that the search passed",
        "no entry is in reach, so the last good position",
        "no entry is in reach, so the death position"};
    print(fmt::format("  respawned at {}: {}; {} left", describe(result.respawn->position),
                      list_ ? std::string(kWhy[static_cast<std::size_t>(result.respawn->source)])
                            : std::exchange(respawn_, ""),
                      entries(result.list_size)));
    death_.zero_timers();
    if (list_) list_->respawn(vehicle, result.world);
  }

  void print(const std::string& line) { out_.write(line + "\n"); }

  Rules rules_;
  std::optional<ListModel> list_;  // none for a candidate
  DeathModel death_{rules_};
  Rounding rounding_;
  Spool& out_;
  std::string tick_;
  std::string respawn_;
};

}  // namespace respawn::fuel
