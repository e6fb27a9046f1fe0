#include "harness/play/replay/explainer.h"

#include <utility>

#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {
namespace {

constexpr const char* kNotAllowed = "NOT ALLOWED";

std::string away_from(vec3 point, const vec3* entry, std::string_view which) {
  return fmt::format("it is {:g} m from the {} entry", distance_between(point, *entry), which);
}

struct Decision {
  bool saves;
  std::string why;
};

Decision games_decision(const SavePoint& point, const ListTail& tail, const Tuning& tuning) {
  if (tail.newest == nullptr) return {true, "the list is empty"};
  if (!(sed(point.at, *tail.newest) >= square(tuning.spacing)))
    return {false, away_from(point.at, tail.newest, "newest")};
  if (point.refused != nullptr) return {false, with_numbers(point.refused, tuning)};
  return {true, "it passes every check"};
}

std::string allowance_for_skip(const Tick& tick, std::size_t i, const ListTail& tail) {
  const SavePoint& point = tick.points[i];
  const auto near = [&](const vec3* entry, std::string_view which) {
    return fmt::format("allowed: {}, within {:g}", away_from(point.at, entry, which),
                       allowed_spacing(tick.tuning));
  };
  switch (tick.allowance(i, tail)) {
    case Allowance::kUnsafe:
      return "allowed: " + (point.flaw() != nullptr ? with_numbers(point.flaw(), tick.tuning)
                                                    : "it or the vehicle is in the void");
    case Allowance::kEdge:
      return "allowed: rounding decides which side of an edge it is on";
    case Allowance::kGate:
      return fmt::format("allowed: the vehicle is under {:g} m from where it last saved",
                         allowed_gate(tick.tuning));
    case Allowance::kNearNewest:
      return near(tail.newest, "newest");
    case Allowance::kNearSecond:
      return near(tail.second, "second newest");
    case Allowance::kNone:
      break;
  }
  return kNotAllowed;
}

std::string compare_point(const Call& call, std::size_t i) {
  const Tick& tick = *call.tick;
  const ListTail tail = tick.tail_at(call.reading, i);
  const Decision game = games_decision(tick.points[i], tail, call.tuning);
  const bool saved = call.reading.saves(i);
  const std::string_view does = game.saves ? "saves" : "skips";
  if (game.saves == saved) return fmt::format("the game {} it too: {}", does, game.why);
  std::string verdict = kNotAllowed;
  if (!saved) {
    verdict = allowance_for_skip(tick, i, tail);
  } else if (tick.fault_of_saving(call.reading, i, tail) == TickFault::kNone) {
    verdict = "allowed: that is within rounding";
  }
  return fmt::format("the game {} it: {}; {}", does, game.why, verdict);
}

std::string point_line(std::size_t point, vec3 at, bool saved, std::string_view why,
                       const Tuning& tuning) {
  return fmt::format(
      "  {:<8} {} {}: {}\n",
      point == 0 ? "position" : fmt::format("{:g} ahead", distances_ahead(tuning)[point]),
      saved ? "saved  " : "skipped", describe(at), why);
}

/// A candidate's tick beside what the game would do with the same list, as whole lines.
std::string compare_tick(const Call& call) {
  const TickReading& reading = call.reading;
  std::string text;
  if (reading.fault == TickFault::kNotCleared)
    text += fmt::format("  not cleared: the game clears the list here; {}\n", kNotAllowed);
  if (const std::size_t dropped = reading.change->dropped; dropped > 0) {
    const bool wrongly = reading.fault > TickFault::kForeignPoint;
    std::string why =
        fmt::format("the game keeps all; {}", wrongly ? kNotAllowed : "allowed: the newest stay");
    if (reading.from_empty) why = "the game clears the list too";
    text += fmt::format("  dropped {}: {}\n", entries(dropped), why);
  }
  if (reading.fault >= TickFault::kForeignPoint) {
    for (const vec3 entry : reading.change->saved()) {
      text += fmt::format("  added {}{}\n", describe(entry),
                          reading.fault == TickFault::kForeignPoint
                              ? ": these are not the tick's points in their order"
                              : "");
    }
    return text;
  }
  for (std::size_t i = 0; i < call.tick->points.size(); ++i) {
    text += point_line(i, call.tick->points[i].at, reading.saves(i), compare_point(call, i),
                       call.tuning);
  }
  if (call.has_extreme)
    text += "  a number is non-finite or huge, so these choices are not judged\n";
  return text;
}

std::string compare_respawn(const Call& call) {
  const RespawnChoice game = games_respawn(call);
  if (same_place(game.at, call.respawn) && game.size_after == call.size_after) {
    return call.size_after < call.before.size()
               ? "the game's choice, the farthest entry that the search passed"
               : "the game's choice, the death position: no entry is in reach";
  }
  InvariantState none;
  const bool allowed = std::holds_alternative<Unbroken>(search_rules(call, none));
  std::string verdict = kNotAllowed;
  if (allowed) {
    const char* hazard = hazard_at(game.at, call.world, call.tuning);
    verdict = game.size_after == call.before.size() && may_be_under(side_of_last_respawn(call))
                  ? "allowed: the vehicle is still stuck at its last respawn"
                  : "allowed: a tie, or within rounding";
    if (hazard != nullptr) verdict = fmt::format("allowed: that is {}", hazard);
  }
  return fmt::format("the game chooses {}; {}", describe(game.at), verdict);
}

/// Lets the model respawn too, and returns why it chose as it did.
std::string follow_respawn(ListModel& list, const FrameResult& result, const Rules& rules) {
  const Tuning& tuning = rules.tuning;
  const VehicleState& vehicle = result.input.vehicle;
  const World& world = world_at_respawn(result.input, result.world);
  const auto first = find_respawn(list.entries(), vehicle.position, tuning);
  const vec3 farthest = first ? list.entries()[*first] : vec3(0);
  const bool finds_safe = list.search(vehicle.position, world).has_value();
  const std::string_view stuck =
      list.is_repeat(vehicle) ? " and the vehicle is still stuck at its last respawn" : "";
  constexpr auto kInstead = names_of<Respawn::Source>(
      "the newest entry that leads out", "the last good position", "the death position");
  const std::string_view instead = kInstead[list.respawn(vehicle, world).source];
  if (!first) return fmt::format("no entry is in reach{}, so {}", stuck, instead);
  if (list.entries().size() == *first) return "the farthest entry that the search passed";
  return fmt::format("the farthest entry, {}, is {}, {}", describe(farthest),
                     hazard_at(farthest, world, tuning, rules.params.drives_on_water),
                     finds_safe
                         ? "so the farthest that is safe"
                         : fmt::format("and none in reach is safe{}, so {}", stuck, instead));
}

}  // namespace

void Explainer::add(const Call& call) {
  if (call.kind == Call::kSave) tick_ = compare_tick(call);
  if (call.kind == Call::kRespawn) respawn_ = compare_respawn(call);
}

void Explainer::add(const FrameResult& result, const Readings& readings) {
  const FrameInput& input = result.input;
  if (result.restarted) {
    if (list_) list_.emplace(rules_);
    print("restart: a new list");
  }
  const RoundingScope rounding(rounding_);
  if (input.clears || result.ticked || result.respawn)
    print(fmt::format("t = {} s, line {}", input.time, input.line));
  if (input.clears) {
    if (list_) list_->clear();
    print("  cleared: a hub, a helipad or a mission");
  }
  if (result.ticked && list_) explain_tick(list_->tick(input.vehicle, result.world), input.vehicle);
  out_.write(std::exchange(tick_, ""));
  if (result.respawn) explain_death(result, *result.respawn, readings);
}

void Explainer::explain_tick(const TickReport& report, const VehicleState& vehicle) {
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

void Explainer::explain_death(const FrameResult& result, const Respawn& respawn,
                              const Readings& readings) {
  for (const Cause cause : each_of(result.death.causes)) {
    print(fmt::format("  died, {}: {}", name_of(cause),
                      explain(cause, result.input.vehicle, readings, rules_)));
  }
  print(fmt::format("  respawned at {}: {}; {} left; heading {}", describe(respawn.position),
                    list_ ? follow_respawn(*list_, result, rules_) : std::exchange(respawn_, ""),
                    entries(result.list_size), describe(result.heading)));
}

}  // namespace respawn::fuel
