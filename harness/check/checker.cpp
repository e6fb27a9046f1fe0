#include "harness/check/checker.h"

#include <fmt/format.h>

#include "harness/check/search_rules.h"
#include "harness/io/text.h"
#include "harness/model/list_model.h"

namespace respawn::harness {
namespace {

using enum Invariant;
using Verdict = Reading::Verdict;

// Comparisons of the whole list that each step pays for.
constexpr std::size_t kTickEffort = 8;
constexpr std::size_t kRespawnEffort = 64;

/// Non-finite, or so large that a fix may well take it for that.
bool is_wild(const VehicleState& vehicle) {
  const vec3 most = glm::max(glm::abs(vehicle.position), glm::abs(vehicle.velocity));
  return !is_finite(vehicle) || std::max({most.x, most.y, most.z, std::abs(vehicle.steepness),
                                          std::abs(vehicle.underwater)}) > 1e6f;
}

Complaint scrambled(const ListMirror& before, const ListView& list) {
  const std::size_t count = list.size();
  Complaint complaint{
      "a tick adds at most 3 entries, and the rest keep their values and order",
      fmt::format("the size goes from {} to {}", with_commas(before.size()), with_commas(count))};
  if (count > before.size() + Change::kMostAdded) return complaint;
  for (std::size_t i = 0; i < std::min(count, before.size()); ++i) {
    if (same_place(list.at(i), before.at(i))) continue;
    complaint.happened += fmt::format(" and the entries no longer line up: entry {} was {}, is {}",
                                      i, describe(before.at(i)), describe(list.at(i)));
    break;
  }
  return complaint;
}

}  // namespace

Checker::Checker(Outcome& outcome, Invariants judged) : outcome_(outcome), judged_(judged) {
  judged_.add(kInBounds);
}

bool Checker::checking(Invariant invariant) {
  const bool needs_sane_input = invariant != kInBounds && invariant < kFinite;
  if (!judged_.has(invariant) || ((memory_.saw_wild || off_the_map_) && needs_sane_input))
    return false;
  ++outcome_.checks[invariant];
  return true;
}

void Checker::report(Invariant invariant, std::optional<Complaint> complaint) {
  if (!complaint || !judged_.has(invariant)) return;
  outcome_.violations[invariant] =
      Violation{time_, line_, std::move(complaint->expected), std::move(complaint->happened)};
  found_any_ = true;
  judged_.remove(invariant);
  if (invariant == kInBounds) judged_ = {};
}

void Checker::note_input(const VehicleState& vehicle) {
  if (!is_finite(vehicle)) memory_.saw_non_finite = true;
  if (is_wild(vehicle)) memory_.saw_wild = true;
  off_the_map_ = vehicle.position.y < -100 || vehicle.position.y > 5000;
}

void Checker::note_size() {
  outcome_.list_size = memory_.mirror.size();
  outcome_.peak_size = std::max(outcome_.peak_size, outcome_.list_size);
}

const Change* Checker::after_save(const ListView& list, const VehicleState& vehicle,
                                  const World& world) {
  checking(kInBounds);
  note_input(vehicle);
  ListMirror& mirror = memory_.mirror;
  const std::vector<Change>& changes = mirror.explain(list);
  if (changes.empty()) {
    report(kInBounds, scrambled(mirror, list));
    return nullptr;
  }
  const TickFacts tick(vehicle, world);
  const SaveRules rules(mirror, tick, memory_.last_saved_from);
  const Reading reading = rules.kindest(changes);
  // A subject may recover from a non-finite input by starting its list afresh.
  const bool emptied = reading.change->dropped == mirror.size();
  if (reading.verdict == Verdict::kLostEntries && !(emptied && is_wild(vehicle))) {
    report(kInBounds, rules.complain(reading));
    return nullptr;
  }
  const Change& change = *reading.change;
  judge_decisions(rules, reading);
  judge_growth(tick, change);
  judge_finite(tick, change);

  if (change.dropped > 0 && !emptied) outcome_.dropped_entries = true;
  outcome_.saves += change.added;
  if (change.added > 0) memory_.last_saved_from = vehicle.position;
  if (!is_wild(vehicle) && !off_the_map_ && tick.points[0].refused == nullptr)
    memory_.last_good = vehicle.position;
  mirror.apply(change, world);
  note_size();
  report(kInBounds, mirror.audit(list, kTickEffort));
  return ended() ? nullptr : &change;
}

void Checker::judge_decisions(const SaveRules& rules, const Reading& reading) {
  const bool about_clearing =
      reading.verdict == Verdict::kNotCleared || reading.verdict == Verdict::kClearedForNothing;
  if (memory_.mirror.size() > 0 && checking(kClearRules) && about_clearing) {
    report(kClearRules, rules.complain(reading));
  }
  if (checking(kSaveRules) && reading.verdict != Verdict::kFine && !about_clearing) {
    report(kSaveRules, rules.complain(reading));
  }
  if (reading.saved != 0 && checking(kSafeSaves)) report(kSafeSaves, rules.unsafe_save(reading));
}

void Checker::judge_growth(const TickFacts& tick, const Change& change) {
  if (change.dropped > 0 && change.dropped == memory_.mirror.size()) {
    memory_.parked.restart();
    memory_.idle.restart();
  }
  const std::uint64_t parked = memory_.parked.count(tick);
  if (parked > 3 && checking(kParkedFlat) && change.added > 0) {
    report(kParkedFlat, Complaint{"no new entry after the third tick of standing still",
                                  fmt::format("parked tick {} still saves {}", with_commas(parked),
                                              count_of(change.added, "entry", "entries"))});
  }
  if (judged_.has(kIdleFlat) && memory_.idle.add(tick.vehicle.position, change.added) &&
      checking(kIdleFlat) && change.added > 0) {
    report(kIdleFlat, memory_.idle.too_many_saves());
  }
}

void Checker::judge_finite(const TickFacts& tick, const Change& change) {
  if (!judged_.has(kFinite)) return;
  if (memory_.saw_non_finite) checking(kFinite);
  for (std::size_t i = 0; i < change.added; ++i) {
    if (is_finite(change.points[i])) continue;
    report(kFinite, Complaint{"every entry is finite", describe(change.points[i]) + " is saved"});
  }
  // An epsilon may add 0.1 to the 10 ahead and the 10 of spacing.
  const vec3 position = tick.vehicle.position;
  const bool good = !is_wild(tick.vehicle) && !off_the_map_ && tick.points[0].refused == nullptr;
  if (memory_.saw_non_finite && good && change.added == 0 &&
      memory_.whereabouts.all_farther_than(20.11, position)) {
    report(kFinite, Complaint{describe(position) + " is saved: it is far from every earlier place",
                              "nothing is saved after a non-finite frame"});
  }
  memory_.whereabouts.add(position);
}

void Checker::follow_removal(const ListView& list, std::string_view call) {
  const std::size_t before = memory_.mirror.size();
  if (list.size() > before || !memory_.mirror.follow_removal(list)) {
    report(kInBounds, Complaint{fmt::format("a {} only removes entries", call),
                                fmt::format("the list of {} now has {}, and not all are its own",
                                            with_commas(before), with_commas(list.size()))});
  }
}

void Checker::after_clear(const ListView& list) {
  checking(kInBounds);
  off_the_map_ = false;
  const bool had_entries = memory_.mirror.size() > 0;
  follow_removal(list, "clear");
  if (const std::size_t left = memory_.mirror.size();
      had_entries && checking(kClearRules) && left > 0) {
    report(kClearRules, Complaint{"a hub, a helipad or a mission empties the list",
                                  "the list keeps " + count_of(left, "entry", "entries")});
  }
  memory_.last_good.reset();
  memory_.parked.restart();
  memory_.idle.restart();
  note_size();
}

void Checker::after_death(const Death& death) {
  if (checking(kOneDeath) && death.cutscenes > 1) {
    report(kOneDeath,
           Complaint{"one cutscene", fmt::format("{} cutscenes play for {}", death.cutscenes,
                                                 fmt::join(cause_names(death.causes), " with "))});
  }
}

void Checker::before_respawn(const ListView& list) {
  report(kInBounds, memory_.mirror.audit(list, kRespawnEffort));
}

void Checker::after_respawn(const ListView& list, const VehicleState& vehicle, const World& world,
                            vec3 result) {
  checking(kInBounds);
  note_input(vehicle);
  ListMirror& mirror = memory_.mirror;
  const std::size_t count = list.size();
  if (count <= mirror.size() && mirror.ends_match(list, 0, count)) {
    if (checking(kSearchRules)) report(kSearchRules, judge_search(mirror, vehicle, result, count));
    judge_safe_respawn(vehicle, world, result, count);
    mirror.truncate(count);
  } else {
    follow_removal(list, "respawn");
    if (checking(kSearchRules)) {
      report(kSearchRules, Complaint{"a respawn discards its entry and all newer ones, no others",
                                     "it discards an entry and keeps a newer one"});
    }
  }
  memory_.parked.restart();
  memory_.idle.restart();
  note_size();
}

void Checker::judge_safe_respawn(const VehicleState& vehicle, const World& world, vec3 result,
                                 std::size_t size_after) {
  if (!memory_.last_good || !checking(kSafeRespawn)) return;
  // A recording knows of water only by the row that produced a position.
  const ListMirror& mirror = memory_.mirror;
  const bool from_list = size_after < mirror.size() && mirror.at(size_after) == result;
  const bool in_water = from_list ? mirror.saved_in_water(size_after)
                                  : result != *memory_.last_good && world.is_water(result);
  if (!in_water && !out_of_area(result) && !has_nan(result)) return;
  report(kSafeRespawn,
         Complaint{
             "a respawn on dry land in the area, such as the last good position " +
                 describe(*memory_.last_good),
             fmt::format("the vehicle reappears {} at {}{}", in_water ? "in water" : "out of area",
                         describe(result), result == vehicle.position ? ", where it died" : "")});
}

void Checker::at_end(const ListView& list) {
  if (!ended()) report(kInBounds, memory_.mirror.audit(list, memory_.mirror.size()));
}

void Checker::on_fault(const SubjectFault& fault) {
  checking(kInBounds);
  report(kInBounds, Complaint{"no crash, hang, leak or read out of bounds", fault.what()});
}

}  // namespace respawn::harness
