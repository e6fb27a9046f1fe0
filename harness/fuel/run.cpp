#include "harness/fuel/run.h"

#include <utility>

#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {
namespace {

// Comparisons of the whole list with its mirror that each call pays for.
constexpr std::size_t kTickEffort = 8;
constexpr std::size_t kRespawnEffort = 64;
constexpr std::size_t kWholeList = UINT32_MAX;

/// Non-finite, or so large that a fix may well take it for that.
bool is_wild(const VehicleState& vehicle, const Tuning& tuning) {
  const vec3 most = glm::max(glm::abs(vehicle.position), glm::abs(vehicle.velocity));
  const float largest =
      std::max({most.x, most.y, most.z, std::abs(vehicle.steepness), std::abs(vehicle.underwater)});
  return !is_finite(vehicle) || largest > std::max(1e6f, 2 * tuning.area_extent);
}

bool is_off_the_map(vec3 position) { return position.y < kLowest || position.y > kHighest; }

}  // namespace

void Run::guarded(const auto& calls) {
  try {
    const RoundingScope rounding(options_.rounding);
    calls();
  } catch (const SubjectFault& fault) {
    record(kInBounds, Finding{"no crash, hang, leak or read out of bounds", fault.what()});
  }
}

Run::Run(Subject& subject, RunOptions options) : subject_(subject), options_(std::move(options)) {
  guarded([&] {
    subject_.open();
    audit(kWholeList);
  });
}

void Run::restart() {
  guarded([&] {
    audit(kWholeList);
    subject_.open();
    list_ = {};
    outcome_.list_size = 0;
    audit(kWholeList);
  });
  restarted_ = true;
}

std::optional<vec3> Run::play(const Moment& moment, const World& world) {
  if (stopped_) return std::nullopt;
  ++outcome_.frames;
  time_ = moment.time;
  line_ = moment.line;
  FrameResult frame{moment, world, std::exchange(restarted_, false), clock_.due(moment.time)};
  guarded([&] { take_steps(frame); });
  if (subject_.saves()) outcome_.list_size = subject_.size();  // also of the tick that overflows
  frame.list_size = outcome_.list_size;
  outcome_.peak_size = std::max(outcome_.peak_size, frame.list_size);
  if (options_.on_frame) options_.on_frame(frame);
  return frame.respawn ? std::optional(frame.respawn->position) : std::nullopt;
}

void Run::take_steps(FrameResult& frame) {
  const VehicleState& vehicle = frame.moment.vehicle;
  const Tuning& tuning = subject_.rules().tuning;
  const auto made = [&](Call::Kind kind) {
    const bool wild = kind != Call::kClear && is_wild(vehicle, tuning);  // a clear is told nothing
    return Call{kind, tuning, vehicle, frame.world, list_.mirror, list_.last_good, wild};
  };
  if (frame.moment.clears) {
    subject_.clear();
    judge_removal(made(Call::kClear), "clear");
    list_.last_good.reset();
  }
  if (frame.ticked && !faulted()) {
    subject_.save(vehicle, frame.world);
    frame.change = judge_save(made(Call::kSave));
  }
  if (faulted()) return;
  frame.death = subject_.check_death(vehicle, frame.moment.dt);
  if (frame.death.causes == 0 || frame.moment.spared) return;
  audit(kRespawnEffort);
  if (faulted()) return;
  Call call = made(Call::kRespawn);
  call.death = frame.death;
  call.respawn = frame.respawn.emplace(subject_.respawn(vehicle, frame.world)).position;
  judge_removal(call, "respawn");
}

const Change* Run::judge_save(Call call) {
  ListMirror& mirror = list_.mirror;
  const std::vector<Change>& changes = mirror.explain(subject_);
  if (changes.empty()) {
    record(kInBounds, mirror.scrambled(subject_));
    return nullptr;
  }
  const vec3 here = call.vehicle.position;
  call.points = survey_points(call.vehicle, call.world, call.tuning);
  call.reading = read_tick(mirror, changes, call.points, list_.last_saved_from, call.tuning);
  call.in_good_place = !call.wild && !is_off_the_map(here) && call.points[0].refused == nullptr;
  const Change& change = *call.reading.change;
  call.size_after = mirror.size() - change.dropped + change.added;
  judge(call);
  if (faulted()) return nullptr;

  if (change.dropped > 0 && !call.empties()) outcome_.dropped_entries = true;
  outcome_.saves += change.added;
  if (change.added > 0) list_.last_saved_from = here;
  if (call.in_good_place) list_.last_good = here;
  mirror.apply(change, call.world);
  audit(kTickEffort);
  return faulted() ? nullptr : &change;
}

void Run::judge_removal(Call call, std::string_view name) {
  ListMirror& mirror = list_.mirror;
  call.size_after = subject_.size();
  const bool grew = call.size_after > mirror.size();
  call.dropped_only_newest = !grew && mirror.ends_match(subject_, 0, call.size_after);
  if (call.dropped_only_newest) {
    judge(call);
    mirror.truncate(call.size_after);
  } else if (auto after = grew ? std::nullopt : mirror.after_removal(subject_)) {
    judge(call);
    mirror = std::move(*after);
  } else {
    record(kInBounds,
           Finding{fmt::format("a {} only removes entries", name),
                   fmt::format("the list of {} now has {}, and not all are its own",
                               with_commas(mirror.size()), with_commas(call.size_after))});
  }
}

void Run::judge(const Call& call) {
  record(kInBounds, kTable[kInBounds].check(call, list_.memories[kInBounds]));
  if (faulted()) return;
  list_.saw_wild = list_.saw_wild || call.wild;
  const bool tame =
      !list_.saw_wild && (call.kind == Call::kClear || !is_off_the_map(call.vehicle.position));
  for (std::size_t row = 0; row < kTable.size(); ++row) {
    if (row == kInBounds || !open_[row]) continue;
    if (tame || kTable[row].scope != Scope::kTameInput) {
      record(row, kTable[row].check(call, list_.memories[row]));
    } else {
      list_.memories[row].forget();  // it has missed a call
    }
  }
  outcome_.list_size = call.size_after;
  outcome_.peak_size = std::max(outcome_.peak_size, call.size_after);
}

void Run::audit(std::size_t effort) {
  if (faulted()) return;
  if (auto changed = list_.mirror.audit(subject_, effort)) record(kInBounds, std::move(*changed));
}

void Run::record(std::size_t row, Ruling&& ruling) {
  Finding* finding = open_[row] ? outcome_.rows[row].add(std::move(ruling)) : nullptr;
  if (finding == nullptr) return;
  finding->time = time_;
  finding->line = line_;
  open_ = row == kInBounds ? InvariantSet() : open_.reset(row);
  stopped_ = faulted() || options_.judging.stop_at_first_break;
}

Outcome Run::finish() {
  if (const std::optional<std::uint64_t> saves = subject_.saves()) {
    outcome_.saves = *saves - earlier_saves_;
    outcome_.list_size = subject_.size();
  }
  guarded([&] {
    audit(kWholeList);
    if (!faulted()) subject_.close();
  });
  return outcome_;
}

Outcome run(Subject& subject, const Scenario& scenario, const RunOptions& options) {
  Run running(subject, options);
  play(scenario, running);
  return running.finish();
}

}  // namespace respawn::fuel
