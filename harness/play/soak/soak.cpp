#include "harness/play/soak/soak.h"

#include <atomic>
#include <deque>
#include <future>

#include "harness/io/progress.h"
#include "harness/play/soak/journey.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxBatch = 16;  // vehicles that one thread drives side by side
constexpr std::uint64_t kFramesPerProgress = 4096;
constexpr std::uint64_t kSeedStride = 0x9E3779B97F4A7C15U;  // so that two seeds share no journey

/// One subject on one journey. It is restarted when it breaks in-bounds. It dies only once an
/// accident, since the journey goes on through the lake that killed it.
class Trip {
 public:
  Trip(Subject& subject, std::size_t vehicle, RunOptions options, bool drawing = false)
      : subject_(subject), vehicle_(vehicle), options_(std::move(options)) {
    options_.on_frame = [this](const FrameResult& frame) { count(frame); };
    if (drawing && vehicle == 0) tally_.drawing.emplace(subject.rules().tuning);
  }

  /// Before each frame. A new list is made only at a tick, so that its ticks stay in step with the
  /// fleet's.
  void start(const Journey& journey) {
    if (baseline != nullptr) baseline->start(journey);
    const bool tick = clock_.due(journey.input().time);
    if (tick && !run_ && !cannot_start_) run_.emplace(subject_, options_);
  }

  /// Plays the journey's current frame. `original` has played it already.
  void play(const Journey& journey) {
    if (baseline != nullptr) baseline->play(journey);
    respawned_at_.reset();
    if (!cannot_start_) ++tally_.frames;
    if (!run_) return;
    if (dead_ && !journey.in_hazard(subject_.rules().tuning)) dead_ = false;
    FrameInput input = journey.input();
    input.ignores_death = dead_;
    respawned_at_ = run_->play(input, journey.world());
    const auto compare = [&](const Trip* other, MovedRespawns& moves) {
      if (respawned_at_ && other != nullptr && other->respawned_at_)
        moves.compare(*other->respawned_at_, *respawned_at_, input.time, vehicle_);
    };
    compare(original, tally_.moved);
    compare(baseline, tally_.baseline.moves);
    if (run_->ended()) end_run();
  }

  const Tally& finish() {
    end_run();
    loops_.finish();
    if (baseline != nullptr) tally_.baseline.totals = baseline->finish().totals;
    return tally_;
  }

  /// A subject that cannot even make a list has no journey left to be judged on.
  bool cannot_start() const { return cannot_start_; }

  const Trip* original = nullptr;
  Trip* baseline = nullptr;

 private:
  void count(const FrameResult& frame) {
    if (tally_.drawing) tally_.drawing->add(frame);
    loops_.add(frame);
    if (!frame.respawn) return;
    dead_ = true;
    tally_.respawns.add(distance_between(frame.respawn->position, frame.input.vehicle.position));
  }

  void list_loop(const Accident& loop) {
    if (tally_.first_loops.size() < Tally::kListed)
      tally_.first_loops.insert({loop.time, vehicle_, loop});
  }

  void end_run() {
    if (!run_) return;
    const Outcome outcome = run_->finish();
    run_.reset();
    cannot_start_ = outcome.frames == 0;
    if (!cannot_start_ || tally_.overflows == 0) tally_.add(outcome, vehicle_);
  }

  Subject& subject_;
  std::size_t vehicle_;
  RunOptions options_;
  SaveClock clock_{subject_.rules().tuning};
  std::optional<Run> run_;
  std::optional<vec3> respawned_at_;  // in the current frame
  bool dead_ = false;
  bool cannot_start_ = false;
  Tally tally_;
  LoopDetector loops_{subject_.rules(),
                      tally_.totals,
                      {.predicts = true,
                       .on_problem = std::bind_front(&Trip::list_loop, this),
                       .max_described = Tally::kListed}};
};

/// One journey, and the subjects that make it. The first is the original.
struct Vehicle {
  Journey journey;
  std::deque<ModelSubject> models;
  std::deque<Trip> trips;
  std::deque<Trip> baseline;  ///< With --set, one for each of those.
};

struct SoakRunner {
  const FuelSystem& system;
  const RoadMap& map;
  const SoakOptions& options;
  std::uint64_t frames =
      static_cast<std::uint64_t>(std::ceil(options.hours * 3600 * Journey::kFramesASecond));
  std::atomic<std::uint64_t> frames_done{0};
  Progress progress{"soak", system.is_candidate() ? 2U : 1U};

  /// The vehicle's subjects are the first `models` rule sets, and then `last`.
  void add_vehicle(std::deque<Vehicle>& batch, std::size_t number, std::size_t models,
                   Subject& last) const {
    Vehicle& vehicle = batch.emplace_back(Vehicle{{map, options.seed * kSeedStride + number}});
    const Rounding rounding = system.build.rounding;
    const auto add_trip = [&](Subject& subject, std::string_view name) {
      Trip& trip =
          vehicle.trips.emplace_back(subject, number, RunOptions{{}, rounding}, options.drawing);
      trip.original = &vehicle.trips.front();
      if (options.set.empty()) return;
      trip.baseline = &vehicle.baseline.emplace_back(
          vehicle.models.emplace_back(rules_named(name, options.baseline)), number,
          RunOptions{{InvariantSet()}, rounding});
    };
    for (const std::string_view name : std::span(kRuleSets).first(models))
      add_trip(vehicle.models.emplace_back(rules_named(name, system.rules)), name);
    add_trip(last, "fixed");
  }

  void step_fleet(CoreFleet& core, const std::deque<Vehicle>& batch, bool tick) const {
    const RoundingScope rounding(system.build.rounding);
    for (std::size_t lane = 0; const Vehicle& vehicle : batch) {
      core.set(lane, vehicle.journey.input().vehicle, tick ? &vehicle.journey.world() : nullptr);
      ++lane;
    }
    if (tick) core.save();
    core.check_deaths(batch[0].journey.input().dt);
  }

  /// With `core`, each vehicle has a lane of that fleet.
  void drive(std::deque<Vehicle>& batch, CoreFleet* core) {
    SaveClock clock(system.rules.tuning);
    for (std::uint64_t frame = 0;
         frame < frames && !interrupted() && !batch[0].trips.back().cannot_start(); ++frame) {
      for (Vehicle& vehicle : batch) vehicle.journey.advance();
      const bool tick = clock.due(batch[0].journey.input().time);
      for (Vehicle& vehicle : batch) {
        for (Trip& trip : vehicle.trips) trip.start(vehicle.journey);
      }
      if (core != nullptr) step_fleet(*core, batch, tick);
      for (Vehicle& vehicle : batch) {
        for (Trip& trip : vehicle.trips) trip.play(vehicle.journey);
      }
      if (frame % kFramesPerProgress != kFramesPerProgress - 1) continue;
      frames_done += kFramesPerProgress * batch.size();
      progress.part(0)(static_cast<double>(frames_done) /
                       static_cast<double>(frames * options.vehicles));
    }
  }

  std::vector<SoakResult> rule_sets() {
    const std::size_t threads = std::clamp<std::size_t>(options.threads, 1, options.vehicles);
    const std::size_t size = std::min(kMaxBatch, (options.vehicles + threads - 1) / threads);
    std::atomic<std::size_t> next{0};
    std::vector<SoakResult> results(kRuleSets.size());
    for (std::size_t set = 0; set < results.size(); ++set) results[set].name = kRuleSets[set];
    std::mutex merging;
    const auto work = [&] {
      while (!interrupted()) {
        const std::size_t first = next.fetch_add(size);
        if (first >= options.vehicles) return;
        const std::size_t count = std::min(size, options.vehicles - first);
        CoreFleet core = [&] {
          const RoundingScope rounding(system.build.rounding);  // it squares its thresholds
          return CoreFleet(count, system.rules, system.simd);
        }();
        std::deque<LaneSubject> lanes;
        std::deque<Vehicle> batch;
        for (std::size_t lane = 0; lane < count; ++lane)
          add_vehicle(batch, first + lane, 2, lanes.emplace_back(system.rules, core, lane));
        drive(batch, &core);
        const std::scoped_lock lock(merging);
        for (Vehicle& vehicle : batch) {
          for (std::size_t set = 0; set < results.size(); ++set)
            results[set].tally.merge(vehicle.trips[set].finish());
        }
      }
    };
    std::vector<std::future<void>> workers(threads);
    // With no memory for another thread, the work is done here.
    for (auto& worker : workers)
      worker = std::async(std::launch::async | std::launch::deferred, work);
    for (auto& worker : workers) worker.get();
    return results;
  }

  Tally one_at_a_time(Subject& subject) {
    Tally total;
    for (std::size_t number = 0; number < options.vehicles && !interrupted(); ++number) {
      std::deque<Vehicle> alone;
      add_vehicle(alone, number, 1, subject);
      drive(alone, nullptr);
      total.merge(alone[0].trips.back().finish());
      if (alone[0].trips.back().cannot_start()) break;
    }
    return total;
  }
};

}  // namespace

void Tally::add(const Outcome& outcome, std::size_t vehicle) {
  Tally run{.totals = {.saves = outcome.saves}, .peak_size = outcome.peak_size};
  run.exercised = rows_where(outcome.rows, [](const Verdict& row) { return row.checks > 0; });
  for (const std::size_t row : rows_in(outcome.broken())) {
    const Finding& finding = outcome.finding(row);
    run.violations[row] = {finding.time.value_or(0), vehicle, finding};
  }
  run.overflows = run.violations.count(kInBounds);
  if (run.overflows > 0) run.first_overflows = {run.violations[kInBounds]};
  merge(run);
}

void Tally::merge(const Tally& other) {
  frames += other.frames;
  totals.merge(other.totals);
  peak_size = std::max(peak_size, other.peak_size);
  overflows += other.overflows;
  merge_first(first_overflows, other.first_overflows, kListed);
  respawns.merge(other.respawns);
  moved.merge(other.moved);
  baseline.totals.merge(other.baseline.totals);
  baseline.moves.merge(other.baseline.moves);
  merge_first(first_loops, other.first_loops, kListed);
  exercised |= other.exercised;
  for (const auto& [row, incident] : other.violations) {
    if (!violations.contains(row) || incident < violations[row]) violations[row] = incident;
  }
  if (other.drawing) drawing = other.drawing;
}

SoakReport soak(const FuelSystem& system, const RoadMap& map, const SoakOptions& options) {
  // A candidate that cannot be loaded is refused before the long run.
  system.with_subject([](Subject& subject) { return Run(subject, {}).finish(); });
  warn_of_sparse_frames(1.0 / Journey::kFramesASecond, system.rules.tuning);
  SoakRunner runner{system, map, options};
  SoakReport report{options, system.instruction_set(), system.build.rounding, map.length(),
                    runner.rule_sets()};
  if (!system.is_candidate() || interrupted()) return report;
  const auto job = [&](Subject& subject) { return runner.one_at_a_time(subject); };
  report.results.push_back({system.name, system.with_subject(job)});
  return report;
}

}  // namespace respawn::fuel
