#include "harness/fuel/soak/soak.h"

#include <future>

#include "harness/fuel/soak/journey.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMostInConvoy = 16;
constexpr std::uint64_t kFramesAReport = 4096;

/// One subject on one journey. It is restarted when it breaks in-bounds, and dies once an accident,
/// since the journey goes on through the lake that killed it.
class Trip {
 public:
  Trip(Subject& subject, std::size_t vehicle, bool sketch) : subject_(subject), vehicle_(vehicle) {
    if (sketch && vehicle == 0) tally_.sketch.emplace(subject.rules().tuning);
  }

  /// Makes a new list if it needs one, on a whole second so that its ticks stay in step.
  void start() {
    if (!run_ && !retired_)
      run_.emplace(subject_, RunOptions{.on_frame = [this](auto& frame) { count(frame); }});
  }

  /// Plays the journey's current frame. `original` has already played it.
  void play(const Journey& journey, const Trip& original) {
    respawned_at_.reset();
    if (!retired_) ++tally_.frames;
    if (!run_) return;
    Moment moment = journey.moment();
    moment.spared = dead_ = dead_ && journey.in_trouble(subject_.rules().tuning);
    respawned_at_ = run_->play(moment, journey.world());
    if (respawned_at_ && original.respawned_at_ && respawned_at_ != original.respawned_at_) {
      tally_.moved.add(distance_between(*respawned_at_, *original.respawned_at_));
    }
    if (run_->ended()) finish();
  }

  const Tally& finish() {
    if (!run_) return tally_;
    const Outcome outcome = run_->finish();
    run_.reset();
    // A subject that cannot even make a list has no journey left to be judged on.
    retired_ = outcome.frames == 0;
    if (!retired_ || tally_.overflows == 0) tally_.add(outcome, vehicle_);
    return tally_;
  }

  bool retired() const { return retired_; }

 private:
  void count(const FrameResult& frame) {
    if (tally_.sketch) tally_.sketch->add(frame);
    if (!frame.respawn) return;
    dead_ = true;
    const vec3 at = frame.respawn->position;
    tally_.respawns.add(distance_between(at, frame.moment.vehicle.position));
    if (!is_finite(at) || out_of_area(at, subject_.rules().tuning) || frame.world.is_water(at))
      ++tally_.loops;
    for (std::size_t bit = 0; bit < tally_.deaths.size(); ++bit)
      tally_.deaths[bit] += (frame.death.causes >> bit) & 1U;
  }

  Subject& subject_;
  std::size_t vehicle_;
  std::optional<Run> run_;
  std::optional<vec3> respawned_at_;  // in the current frame
  bool dead_ = false;
  bool retired_ = false;
  Tally tally_;
};

/// One journey, and the subjects that make it. The first is the original.
struct Vehicle {
  Journey journey;
  std::deque<ModelSubject> models;
  std::deque<Trip> trips;
};

struct Driver {
  const FuelSystem& system;
  const RoadMap& map;
  const SoakOptions& options;
  std::uint64_t frames =
      static_cast<std::uint64_t>(std::ceil(options.hours * 3600 * Journey::kFramesASecond));
  std::atomic<std::uint64_t> frames_done{0};
  Progress progress{"soak", system.is_candidate() ? 2U : 1U};

  /// The vehicle's subjects are the first `models` rule sets, and then `last`.
  void add_vehicle(std::deque<Vehicle>& convoy, std::size_t number, std::size_t models,
                   Subject& last) const {
    Vehicle& vehicle =
        convoy.emplace_back(Vehicle{{map, options.seed * 0x9E3779B97F4A7C15U + number}});
    for (const std::string_view name : std::span(kRuleSets).first(models)) {
      vehicle.trips.emplace_back(vehicle.models.emplace_back(rules_named(name, system.rules)),
                                 number, options.sketch);
    }
    vehicle.trips.emplace_back(last, number, options.sketch);
  }

  /// With `core`, each vehicle has a lane of that fleet.
  void drive(std::deque<Vehicle>& convoy, CoreFleet* core) {
    for (std::uint64_t frame = 0;
         frame < frames && !interrupted() && !convoy[0].trips.back().retired(); ++frame) {
      const bool tick = frame % Journey::kFramesASecond == 0;
      for (std::size_t lane = 0; Vehicle & vehicle : convoy) {
        vehicle.journey.advance();
        if (tick) std::ranges::for_each(vehicle.trips, &Trip::start);
        if (core != nullptr)
          core->set(lane++, vehicle.journey.moment().vehicle,
                    tick ? &vehicle.journey.world() : nullptr);
      }
      if (core != nullptr && tick) core->save();
      if (core != nullptr) core->check_deaths(convoy[0].journey.moment().dt);
      for (Vehicle& vehicle : convoy) {
        for (Trip& trip : vehicle.trips) trip.play(vehicle.journey, vehicle.trips.front());
      }
      if (frame % kFramesAReport != kFramesAReport - 1) continue;
      progress.part(0)(static_cast<double>(frames_done += kFramesAReport * convoy.size()) /
                       static_cast<double>(frames * options.vehicles));
    }
  }

  std::vector<SoakResult> rule_sets() {
    const std::size_t threads = std::clamp<std::size_t>(options.threads, 1, options.vehicles);
    const std::size_t size = std::min(kMostInConvoy, (options.vehicles + threads - 1) / threads);
    std::atomic<std::size_t> next{0};
    std::vector<SoakResult> results(kRuleSets.size());
    for (std::size_t set = 0; set < results.size(); ++set) results[set].name = kRuleSets[set];
    std::mutex merging;
    const auto work = [&] {
      for (std::size_t first = 0;
           (first = next.fetch_add(size)) < options.vehicles && !interrupted();) {
        const std::size_t count = std::min(size, options.vehicles - first);
        CoreFleet core(count, system.rules, system.simd);
        std::deque<LaneSubject> lanes;
        std::deque<Vehicle> convoy;
        for (std::size_t lane = 0; lane < count; ++lane)
          add_vehicle(convoy, first + lane, 2, lanes.emplace_back(system.rules, core, lane));
        drive(convoy, &core);
        const std::scoped_lock lock(merging);
        for (Vehicle& vehicle : convoy) {
          for (std::size_t set = 0; set < results.size(); ++set)
            results[set].tally.merge(vehicle.trips[set].finish());
        }
      }
    };
    std::vector<std::future<void>> workers(threads);
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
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
      if (alone[0].trips.back().retired()) break;
    }
    return total;
  }
};

}  // namespace

SoakReport soak(const FuelSystem& system, const RoadMap& map, const SoakOptions& options) {
  // A candidate that cannot be loaded is refused before the long run.
  system.with_subject([](Subject& subject) { return Run(subject, {}).finish(); });
  Driver driver{system, map, options};
  SoakReport report{options, system.instruction_set(), map.length(), driver.rule_sets()};
  if (!system.is_candidate() || interrupted()) return report;
  const auto job = [&](Subject& subject) { return driver.one_at_a_time(subject); };
  report.results.push_back({system.name, system.with_subject(job)});
  return report;
}

}  // namespace respawn::fuel
