#pragma once
#include "harness/fuel/run.h"
#include "harness/io/output.h"

namespace respawn::fuel {

/// Says why each point was saved or skipped and why the vehicle died. Core gives no reasons, so
/// they come from the model, which follows the run; of a candidate it tells what it can see.
class Explainer {
 public:
  Explainer(const Rules& rules, bool is_candidate, Rounding rounding, Spool& out)
      : rules_(rules), rounding_(rounding), out_(out) {
    if (!is_candidate) list_.emplace(rules);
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
    } else if (result.change != nullptr) {
      explain_candidate_tick(*result.change, vehicle, result.world);
    }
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
      print_point(i, points[i], report.attempts[i].saved, report.attempts[i].why);
    }
  }

  void explain_candidate_tick(const Change& change, const VehicleState& vehicle,
                              const World& world) {
    if (change.dropped > 0) print("  dropped " + entries(change.dropped));
    const SavePoints points = survey_points(vehicle, world, rules_.tuning);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const SavePoint& point = points[i];
      const bool saved = std::ranges::any_of(change.saved(), [&](vec3 added) {
        return nearly_same_place(added, point.at, rules_.tuning);
      });
      print_point(i, point.at, saved,
                  point.flaw() != nullptr ? point.flaw() : "the state and the place are good");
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
                      kWhy[static_cast<std::size_t>(result.respawn->source)],
                      entries(result.list_size)));
    death_.zero_timers();
    if (list_) list_->respawn(vehicle);
  }

  void print(const std::string& line) { out_.write(line + "\n"); }

  void print_point(std::size_t point, vec3 at, bool saved, const char* why) {
    print(fmt::format(
        "  {:<8} {} {}: {}",
        point == 0 ? "position" : fmt::format("{:g} ahead", distances_ahead(rules_.tuning)[point]),
        saved ? "saved  " : "skipped", describe(at), with_numbers(why, rules_.tuning)));
  }

  Rules rules_;
  std::optional<ListModel> list_;  // none for a candidate
  DeathModel death_{rules_};
  Rounding rounding_;
  Spool& out_;
};

}  // namespace respawn::fuel
