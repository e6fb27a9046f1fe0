#include "harness/play/replay/comparison.h"

#include "harness/fuel/oracle/invariants.h"

namespace respawn::fuel {
namespace {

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

std::string excuse_for_skip(const Tick& tick, std::size_t i, const ListTail& tail) {
  const SavePoint& point = tick.points[i];
  const auto near = [&](const vec3* entry, std::string_view which) {
    return fmt::format("allowed: {}, within {:g}", away_from(point.at, entry, which),
                       allowed_spacing(tick.tuning));
  };
  switch (tick.allowance(i, tail)) {
    case Allowance::kUnsafe:
      return "allowed: " + (point.flaw() != nullptr ? with_numbers(point.flaw(), tick.tuning)
                                                    : "it is in the void");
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
  return "NO ALLOWANCE covers this";
}

std::string compare_point(const Call& call, std::size_t i) {
  const Tick& tick = *call.tick;
  const ListTail tail = tick.tail_at(call.reading, i);
  const Decision game = games_decision(tick.points[i], tail, call.tuning);
  const bool saved = call.reading.saves(i);
  const std::string_view does = game.saves ? "saves" : "skips";
  if (game.saves == saved) return fmt::format("the game {} it too: {}", does, game.why);
  const bool within_rounding =
      saved && tick.fault_of_saving(call.reading, i, tail) == TickFault::kNone;
  return fmt::format("the game {} it: {}; {}", does, game.why,
                     !saved            ? excuse_for_skip(tick, i, tail)
                     : within_rounding ? "allowed: that is within rounding"
                                       : "NO ALLOWANCE covers this");
}

}  // namespace

std::string point_line(std::size_t point, vec3 at, bool saved, std::string_view why,
                       const Tuning& tuning) {
  return fmt::format(
      "  {:<8} {} {}: {}\n",
      point == 0 ? "position" : fmt::format("{:g} ahead", distances_ahead(tuning)[point]),
      saved ? "saved  " : "skipped", describe(at), why);
}

std::string compare_tick(const Call& call) {
  const TickReading& reading = call.reading;
  std::string text;
  if (reading.fault == TickFault::kNotCleared)
    text += "  not cleared: the game clears the list here; NO ALLOWANCE covers this\n";
  if (const std::size_t dropped = reading.change->dropped; dropped > 0) {
    const bool wrongly = reading.fault > TickFault::kForeignPoint;
    text += fmt::format("  dropped {}: {}\n", entries(dropped),
                        reading.from_empty ? "the game clears the list too"
                        : wrongly          ? "the game keeps all; NO ALLOWANCE covers this"
                                           : "the game keeps all; allowed: the newest stay");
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
  return call.has_extreme
             ? text + "  a number is non-finite or huge, so these choices are not judged\n"
             : text;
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
  const char* hazard = hazard_at(game.at, call.world, call.tuning);
  return fmt::format("the game chooses {}; {}", describe(game.at),
                     !allowed            ? "NO ALLOWANCE covers this"
                     : hazard != nullptr ? fmt::format("allowed: that is {}", hazard)
                                         : "allowed: a tie, or within rounding");
}

}  // namespace respawn::fuel
