#pragma once
#include <utility>

#include "harness/io/output.h"
#include "harness/play/replay/comparison.h"
#include "harness/play/replay/margins.h"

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

  void add(const FrameResult& result, const Readings& readings) {
    const FrameInput& input = result.input;
    if (result.restarted) {
      if (list_) list_.emplace(rules_);
      print("restart: a new list");
    }
    const RoundingScope rounding(rounding_);
    const VehicleState& vehicle = input.vehicle;
    if (input.clears || result.ticked || result.respawn) {
      print(fmt::format("t = {} s, line {}", input.time, input.line));
    }
    if (input.clears) {
      if (list_) list_->clear();
      print("  cleared: a hub, a helipad or a mission");
    }
    if (result.ticked && list_) {
      explain_tick(list_->tick(vehicle, result.world), vehicle);
    }
    out_.write(std::exchange(tick_, ""));
    if (result.respawn) explain_death(result, *result.respawn, readings);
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

  void explain_death(const FrameResult& result, const Respawn& respawn, const Readings& readings) {
    for (const Cause cause : each_of(result.death.causes)) {
      print(fmt::format("  died, {}: {}", name_of(cause),
                        explain(cause, result.input.vehicle, readings, rules_)));
    }
    print(fmt::format("  respawned at {}: {}; {} left; heading {}", describe(respawn.position),
                      list_ ? follow_respawn(*list_, result) : std::exchange(respawn_, ""),
                      entries(result.list_size), describe(result.heading)));
  }

  /// Returns why the model chose as it did.
  std::string follow_respawn(ListModel& list, const FrameResult& result) const {
    const VehicleState& vehicle = result.input.vehicle;
    const World& world = world_at_respawn(result.input, result.world);
    const auto first = find_respawn(list.entries(), vehicle.position, rules_.tuning);
    const vec3 farthest = first ? list.entries()[*first] : vec3(0);
    const Respawn::Source source = list.respawn(vehicle, world).source;
    const std::string_view instead =
        source == Respawn::Source::kLastGood ? "the last good position" : "the death position";
    if (!first) return fmt::format("no entry is in reach, so {}", instead);
    if (list.entries().size() == *first) return "the farthest entry that the search passed";
    return fmt::format("the farthest entry, {}, is {}, {}", describe(farthest),
                       hazard_at(farthest, world, rules_.tuning),
                       source == Respawn::Source::kList
                           ? "so the farthest that is safe"
                           : fmt::format("and none in reach is safe, so {}", instead));
  }

  void print(const std::string& line) { out_.write(line + "\n"); }

  Rules rules_;
  std::optional<ListModel> list_;  // none for a candidate
  Rounding rounding_;
  Spool& out_;
  std::string tick_;
  std::string respawn_;
};

}  // namespace respawn::fuel
