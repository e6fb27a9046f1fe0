#include "harness/fuel/oracle/run.h"

#include <cfloat>
#include <utility>

namespace respawn::fuel {
namespace {

// An audit compares the whole list with its mirror. Each call adds one of these to its budget, so
// they are the entries compared a call, on average.
constexpr std::size_t kTickBudget = 8;
constexpr std::size_t kLongRunBudget = 1;
constexpr std::size_t kRespawnBudget = 64;
constexpr std::size_t kWholeList = UINT32_MAX;
// From this many saves or still ticks on, a list of any usual size has been compared whole many
// times over.
constexpr std::uint64_t kLongRun = 1U << 17U;

constexpr std::uint64_t kFramesAnAttempt = 60'000;

/// At a recording's respawn. It may need the world to see that it has drowned.
RecordedWorld known_to_a_candidate(const FrameResult& frame) {
  RecordedWorld world;
  world.position = frame.input.vehicle.position;
  world.ground = frame.world.ground_y(world.position);
  world.water = frame.input.vehicle.underwater > 0;
  return world;
}

/// A candidate gives none, so this is the one that the rules would give at its place.
vec3 heading_of_candidate(const Call& call) {
  if (call.size_after < call.before.size())
    return saved_heading(call.before.saved_facing(call.size_after));
  if (call.respawn != call.vehicle.position && call.respawn == call.past.last_good)
    return saved_heading(call.past.last_good_forward);
  return level_heading(call.vehicle.forward);
}

}  // namespace

bool has_extreme_value(const VehicleState& vehicle, const Tuning& tuning) {
  const float most = std::max(1e6f, 2 * tuning.area_extent);
  const auto within = [](vec3 v, float limit) {
    return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;
  };
  return !(within(vehicle.position, most) && within(vehicle.velocity, most) &&
           within({vehicle.steepness, vehicle.underwater, 0}, most) &&
           within(vehicle.forward, FLT_MAX) && within(vehicle.up, FLT_MAX));
}

Finding finding_of(const SubjectFault& fault) {
  return {"no crash, hang, leak or read out of bounds", fault.what, fault.stack};
}

void Outcome::add_counts(const Outcome& other) {
  for (std::size_t row = 0; row < std::min(rows.size(), other.rows.size()); ++row)
    rows[row].checks += other.rows[row].checks;
  frames += other.frames;
  saves += other.saves;
  clears += other.clears;
  respawns += other.respawns;
  peak_size = std::max(peak_size, other.peak_size);
  dropped_entries = dropped_entries || other.dropped_entries;
}

Run::Run(Subject& subject, RunOptions options) : subject_(subject), options_(std::move(options)) {
  if (subject_.monitor() != nullptr) CallMonitor::game_seconds = 0;
  guarded([&] {
    subject_.open();
    audit(kWholeList);
  });
}

void Run::restart() {
  catch_up();
  if (stopped_) return;
  deaths_ahead_.restart();
  if (recorded_) recorded_->push_back({.restarts = true});
  guarded([&] {
    if (unwatched_depth_ == 0) audit(kWholeList);
    open_list();
    if (unwatched_depth_ == 0) audit(kWholeList);
  });
  restarted_ = true;
}

void Run::open_list() {
  ++outcome_.calls;
  subject_.open();
  if (unwatched_depth_ == 0) list_ = new_list();
  // Of an unwatched list only these are followed.
  list_.past.ticks = 0;
  list_.saw_extreme = false;
  list_.invariant_states[kInBounds].as<HeapWatch>() = {};
  outcome_.list_size = 0;
  judge_heap(heap_at_restarts_.check(++restarts_, "restarts", heap_bytes(), outcome_.peak_size));
}

void Run::judge_heap(CheckResult&& result) {
  if (Finding* finding = std::get_if<Finding>(&result)) record(kInBounds, std::move(*finding));
}

std::optional<vec3> Run::play(const FrameInput& input, const World& world) {
  if (!looks_ahead_ || input.recorded) return play_now(input, world);
  return put_off(input, static_cast<const ScenarioWorld&>(world)) ? std::nullopt : catch_up();
}

std::optional<vec3> Run::play_now(const FrameInput& input, const World& world) {
  if (stopped_) return std::nullopt;
  ++outcome_.frames;
  time_ = input.time;
  line_ = input.line;
  if (subject_.monitor() != nullptr) CallMonitor::game_seconds = time_;
  if (unwatched_depth_ > 0) return play_unwatched(input, static_cast<const ScenarioWorld&>(world));
  FrameResult frame{input, world, list_.past, std::exchange(restarted_, false),
                    clock_.due(input.time)};
  guarded([&] { take_steps(frame); });
  death_frame_ = nullptr;
  // Core and the model can tell their size even after the tick that overflows.
  if (faulted() && subject_.saves()) outcome_.list_size = subject_.size();
  outcome_.calls += 0U + input.clears + frame.ticked + frame.respawn.has_value();
  frame.list_size = outcome_.list_size;
  outcome_.peak_size = std::max(outcome_.peak_size, frame.list_size);
  if (options_.on_frame) options_.on_frame(frame);
  return frame.respawn ? std::optional(frame.respawn->position) : std::nullopt;
}

Call Run::call_of(Call::Kind kind, const FrameResult& frame) {
  // A clear is told nothing of the vehicle.
  const bool has_extreme = kind != Call::kClear && has_extreme_value(frame.input.vehicle, tuning_);
  return {kind, subject_.rules(), frame.input, frame.world, list_.past, has_extreme};
}

void Run::take_steps(FrameResult& frame) {
  const VehicleState& vehicle = frame.input.vehicle;
  if (frame.input.clears) {
    subject_.clear();
    Call call = call_of(Call::kClear, frame);
    judge_removal(call);
    list_.past.last_good = list_.past.last_respawn = std::nullopt;
  }
  if (frame.ticked && !faulted()) {
    subject_.save(vehicle, frame.world);
    frame.change = follow_save(frame);
  }
  if (faulted()) return;
  if (open_[row_of("fair-timers")]) list_.past.timers.add(frame.input, tuning_);
  frame.death = subject_.check_death(vehicle, frame.input.dt);
  if (frame.death.causes == 0 || frame.input.ignores_death) return;
  audit(list_.past.list.is_exact() ? kRespawnBudget : kWholeList);
  if (faulted()) return;
  Call call = call_of(Call::kRespawn, frame);
  call.death = frame.death;
  death_frame_ = &frame;
  frame.respawn = subject_.is_candidate() && frame.input.recorded
                      ? subject_.respawn(vehicle, known_to_a_candidate(frame))
                      : subject_.respawn(vehicle, world_at_respawn(frame.input, frame.world));
  call.respawn = frame.respawn->position;
  const std::size_t before = call.before.size();
  judge_removal(call);
  list_.past.last_respawn = call.respawn;
  // A candidate does not say where its place is from.
  if (subject_.is_candidate() && !same_bits(call.respawn, vehicle.position))
    frame.respawn->source = Respawn::Source::kLastGood;
  if (call.size_after < before) frame.respawn->source = Respawn::Source::kList;
}

// Inlined from end to end, since a long run is millions of these.
[[gnu::flatten]] const ListChange* Run::follow_save(const FrameResult& frame) {
  ListMirror& mirror = list_.past.list;
  ++list_.past.ticks;
  const std::span<const ListChange> changes = mirror.explain(subject_);
  const ListChange* change = changes.data();
  if (changes.empty()) {
    record(kInBounds, mirror.scrambled(subject_));
  } else if (stands_still(frame, changes)) {
    for (std::size_t row = 0; row < kInvariantTable.size(); ++row)
      outcome_.rows[row].checks += held_[row] ? 1U : 0U;
  } else {
    change = judge_save(frame, changes);
  }
  audit(std::max(outcome_.saves, list_.standstill.ticks) < kLongRun ? kTickBudget : kLongRunBudget);
  return faulted() ? nullptr : change;
}

bool Run::stands_still(const FrameResult& frame, std::span<const ListChange> changes) {
  Standstill& still = list_.standstill;
  if (changes.size() > 1 || changes[0].added + changes[0].dropped > 0 || !frame.input.open_ground ||
      options_.on_call) {
    still.ticks = 0;
    return false;
  }
  const VehicleState& vehicle = frame.input.vehicle;
  const float ground = frame.world.ground_y(vehicle.position);
  if (!(still.vehicle == vehicle) || still.ground != ground || still.heap != heap_bytes())
    still = {vehicle, ground, heap_bytes()};
  return ++still.ticks > kTicksToStandstill;
}

const ListChange* Run::judge_save(const FrameResult& frame, std::span<const ListChange> changes) {
  ListMirror& mirror = list_.past.list;
  Call call = call_of(Call::kSave, frame);
  const vec3& here = call.vehicle.position;
  SavePoints points = survey_points(frame.input, call.world, tuning_);
  // Any two places at which the gate is shut are under twice its width apart.
  const double gate = allowed_gate(tuning_) * (list_.saved_from_is_unknown ? 2 : 1);
  Tick tick{mirror, call.vehicle, points, tuning_,
            std::ranges::any_of(list_.saved_from, [&](vec3 from) {
              return may_be_under(side_of(here, from, gate));
            })};
  call.tick = &tick;
  call.reading = tick.read(changes);
  if (call.reading.fault != TickFault::kNone && list_.saved_from_is_unknown &&
      list_.saved_from.empty()) {
    list_.saved_from = {here};
    tick.near_last_save = true;
    call.reading = tick.read(changes);
  }
  // What looks like a strange new entry after a clear may be an old one that the clear missed.
  if (call.reading.fault == TickFault::kForeignPoint &&
      call.reading.change->dropped == mirror.size()) {
    changes = mirror.explain_by_gaps(subject_);
    call.reading = tick.read(changes);
  }
  const auto saves_flaw = [&](std::size_t i) {
    return call.reading.saves(i) && points[i].flaw() != nullptr;
  };
  if ((call.reading.fault != TickFault::kNone || saves_flaw(1) || saves_flaw(2)) &&
      allow_for_rounding_at_edges(points, call.vehicle, call.world, tuning_)) {
    call.reading = tick.read(changes);
  }
  call.in_good_place =
      !call.has_extreme && !is_at_unjudged_height(here, tuning_) && points[0].refused == nullptr;
  const ListChange& change = *call.reading.change;
  call.size_after = mirror.size() - change.dropped + change.added;
  judge(call);
  if (faulted()) {
    if (call.reading.fault == TickFault::kLostEntries) tick_once_more(frame);
    return nullptr;
  }

  if (change.dropped > 0 && !call.empties()) outcome_.dropped_entries = true;
  outcome_.saves += change.added;
  if (change.added > 0) {
    note_save(here, true);
  } else if (changes.size() > 1 && tick.read(changes.subspan(1)).fault == TickFault::kNone) {
    note_save(here, false);
  }
  if (call.in_good_place) {
    list_.past.last_good = here;
    list_.past.last_good_forward = call.vehicle.forward;
    list_.past.last_respawn.reset();
  }
  if (points[0].refused == nullptr) list_.past.last_good_is_latest = call.in_good_place;
  for (const SavePoint& point : points) {
    list_.past.lowest = std::min(list_.past.lowest, point.at.y);
    list_.past.highest = std::max(list_.past.highest, point.at.y);
  }
  mirror.apply(change, subject_, call.world, call.vehicle.forward);
  return &change;
}

void Run::note_save(vec3 from, bool certain) {
  constexpr std::size_t kMaxPlaces = 8;
  std::vector<vec3>& places = list_.saved_from;
  if (certain) places.clear();
  if (certain) list_.saved_from_is_unknown = false;
  if (list_.saved_from_is_unknown && places.empty()) return;
  if (places.size() < kMaxPlaces && std::ranges::count(places, from) == 0) places.push_back(from);
}

/// A size that has wrapped shows as lost entries. The bad read comes a tick later, and its report
/// names a line of the source.
[[gnu::noinline]] void Run::tick_once_more(const FrameResult& frame) {
  if (subject_.monitor() == nullptr) return;
  try {
    subject_.save(frame.input.vehicle, frame.world);
  } catch (const SubjectFault& fault) {
    Finding& finding = outcome_.rows[kInBounds].finding.value();
    finding.happened += fmt::format("; at the next tick, {}", fault.what);
    finding.stack = fault.stack;
  }
}

void Run::judge_removal(Call& call) {
  ListMirror& mirror = list_.past.list;
  list_.standstill.ticks = 0;
  call.size_after = subject_.size();
  call.dropped_only_newest =
      call.size_after <= mirror.size() && mirror.starts_with(subject_, call.size_after);
  if (death_frame_ != nullptr)
    death_frame_->heading = subject_.heading().value_or(heading_of_candidate(call));
  if (call.dropped_only_newest) {
    judge(call);
    mirror.truncate(call.size_after);
  } else if (auto after = mirror.after_removal(subject_, call.size_after)) {
    judge(call);
    mirror = std::move(*after);
  } else {
    record(
        kInBounds,
        Finding{call.kind == Call::kClear ? "clear() must empty the list"
                                          : "respawn() may only remove entries",
                fmt::format(
                    "the list had {} and then holds {}, among them one that was not there before",
                    entries(mirror.size()), with_commas(call.size_after))});
  }
}

template <std::size_t kRow>
void Run::judge_row(const Call& call, bool is_ordinary) {
  if (!open_[kRow]) return;
  if (!is_ordinary && kInvariantTable[kRow].scope == Scope::kOrdinaryInput) {
    list_.invariant_states[kRow].forget();  // it has missed a call
    return;
  }
  constexpr Check* kCheck = kInvariantTable[kRow].check;
  CheckResult result = kCheck(call, list_.invariant_states[kRow]);
  if (const Unbroken* unbroken = std::get_if<Unbroken>(&result)) {
    if (*unbroken != kHolds) return;
    ++outcome_.rows[kRow].checks;
    held_.set(kRow);
  } else {
    record(kRow, std::get<Finding>(std::move(result)));
  }
}

void Run::judge(Call& call) {
  call.heap_after = heap_bytes();
  held_.reset();
  if (options_.on_call) options_.on_call(call);
  judge_row<kInBounds>(call, true);
  if (faulted()) return;
  list_.saw_extreme = list_.saw_extreme || call.has_extreme;
  const bool is_ordinary =
      !list_.saw_extreme &&
      (call.kind == Call::kClear || !is_at_unjudged_height(call.vehicle.position, tuning_));
  // Unrolled, so that each invariant's usual case is a few instructions here.
  [&]<std::size_t... kRows>(std::index_sequence<kRows...>) {
    ((kRows != kInBounds ? judge_row<kRows>(call, is_ordinary) : void()), ...);
  }(std::make_index_sequence<kInvariantTable.size()>());
  outcome_.respawns += call.kind == Call::kRespawn ? 1U : 0U;
  outcome_.clears += call.kind != Call::kRespawn && call.empties() ? 1U : 0U;
  outcome_.list_size = call.size_after;
  outcome_.peak_size = std::max(outcome_.peak_size, call.size_after);
}

std::int64_t Run::heap_bytes() const {
  return subject_.monitor() != nullptr ? subject_.monitor()->heap_bytes : 0;
}

void Run::audit(std::size_t budget) {
  ListMirror& mirror = list_.past.list;
  if (faulted() || !mirror.is_audit_due(budget) || !subject_.can_be_read()) return;
  if (auto changed = mirror.audit(subject_)) record(kInBounds, std::move(*changed));
}

[[gnu::noinline]] void Run::record(std::size_t row, Finding&& finding) {
  if (!open_[row]) return;
  // A scenario shows a reset, but not what else kills.
  if (death_frame_ != nullptr && kInvariantTable[row].required &&
      (death_frame_->death.causes & kReset) == 0) {
    const bool drowned = death_frame_->input.vehicle.underwater > 0;
    finding.happened += fmt::format(
        " (the death: {})", drowned ? "water" : joined(cause_names(death_frame_->death.causes)));
  }
  finding.time = time_;
  finding.line = line_;
  outcome_.rows[row].add(std::move(finding));
  open_.reset(row);
  if (row == kInBounds) open_.reset();  // the list can no longer be followed
  stopped_ = faulted() || options_.judging.stop_at_first_break;
}

Outcome Run::finish() {
  catch_up();
  if (const std::optional<std::uint64_t> saves = subject_.saves()) {
    outcome_.saves = *saves - earlier_saves_;
    outcome_.list_size = subject_.size();
  }
  guarded([&] {
    if (!must_stop()) audit(kWholeList);
    if (!faulted()) subject_.close();
  });
  // A round trip costs about 20 frames, a restart up to 100, and an unwatched frame here an eighth.
  const std::uint64_t spared = looks_ahead_ ? 0 : unwatched_frames_ / 8 * 7;
  outcome_.work = (outcome_.frames - spared + 20 * batches_ + 100 * restarts_) / kFramesAnAttempt;
  return outcome_;
}

Outcome run(Subject& subject, const Scenario& scenario, const RunOptions& options) {
  Run running(subject, options);
  play(scenario, running);
  return running.finish();
}

}  // namespace respawn::fuel
