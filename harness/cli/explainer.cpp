#include "harness/cli/explainer.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/io/text.h"

namespace respawn::cli {

using namespace harness;

namespace {

constexpr std::array<std::string_view, 3> kPointNames{"position", "5 ahead", "10 ahead"};

std::string point_line(std::size_t point, vec3 at, bool saved, std::string_view why) {
  return fmt::format("  {:<8} {} {}: {}", kPointNames[point], saved ? "saved  " : "skipped",
                     describe(at), why);
}

}  // namespace

Explainer::Explainer(const std::optional<Rules>& rules, Angles angles, const VehicleParams& params,
                     Rounding rounding, Print print)
    : rules_(rules),
      death_({.angles = angles}, params),
      rounding_(rounding),
      print_(std::move(print)) {
  if (rules_) list_.emplace(*rules_);
}

void Explainer::restart() {
  if (rules_) list_.emplace(*rules_);
  death_.zero_timers();
  print_("restart: a new list");
}

void Explainer::observe(const Moment& moment, const World& world, const FrameResult& result) {
  const RoundingScope rounding(rounding_);
  const VehicleState& vehicle = moment.vehicle;
  if (moment.clears || result.ticked || result.respawn) {
    print_(fmt::format("t = {} s, line {}", moment.time, moment.line));
  }
  if (moment.clears) {
    if (list_) list_->clear();
    print_("  cleared: a hub, a helipad or a mission");
  }
  if (result.ticked && list_) {
    explain_tick(list_->tick(vehicle, world), vehicle);
  } else if (result.change != nullptr) {
    explain_candidate_tick(*result.change, vehicle, world);
  }
  death_.check(vehicle, moment.dt);
  explain_death(vehicle, result);
}

void Explainer::explain_tick(const TickReport& report, const VehicleState& vehicle) {
  if (report.cleared) print_("  cleared: the vehicle is over 1000 m from the newest entry");
  if (report.skipped != nullptr) {
    print_(fmt::format("  all three points skipped: {}", report.skipped));
    return;
  }
  const std::array<vec3, 3> points = save_points(vehicle);
  for (std::size_t i = 0; i < points.size(); ++i) {
    print_(point_line(i, points[i], report.attempts[i].saved, report.attempts[i].why));
  }
}

void Explainer::explain_candidate_tick(const Change& change, const VehicleState& vehicle,
                                       const World& world) {
  if (change.dropped > 0) print_("  dropped " + count_of(change.dropped, "entry", "entries"));
  const TickFacts facts(vehicle, world);
  for (std::size_t i = 0; i < facts.points.size(); ++i) {
    const TickFacts::Point& point = facts.points[i];
    const bool saved =
        std::ranges::any_of(std::span(change.points).first(change.added),
                            [&](vec3 added) { return nearly_same_place(added, point.at); });
    const char* flaw = point.refused != nullptr ? point.refused : point.unsafe;
    print_(point_line(i, point.at, saved,
                      flaw != nullptr ? flaw : "the state and the place are good"));
  }
}

void Explainer::explain_death(const VehicleState& vehicle, const FrameResult& result) {
  if (!result.respawn) return;
  for (std::size_t bit = 0; bit < kCauseNames.size(); ++bit) {
    const auto cause = static_cast<fuel::Cause>(1U << bit);
    if ((result.death.causes & cause) == 0) continue;
    print_(fmt::format("  died, {}: {}", kCauseNames[bit], death_.explain(cause, vehicle)));
  }
  constexpr std::array<std::string_view, 3> kWhy{"the farthest entry that the search passed",
                                                 "no entry is in reach, so the last good position",
                                                 "no entry is in reach, so the death position"};
  print_(fmt::format("  respawned at {}: {}; {} left", describe(result.respawn->position),
                     kWhy[static_cast<std::size_t>(result.respawn->source)],
                     count_of(result.list_size, "entry", "entries")));
  death_.zero_timers();
  if (list_) list_->respawn(vehicle);
}

}  // namespace respawn::cli
