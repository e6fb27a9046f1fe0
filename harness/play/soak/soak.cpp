#include "harness/play/soak/soak.h"

#include <future>

#include "harness/io/progress.h"
#include "harness/play/replay/troubles.h"
#include "harness/play/soak/trip.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxInConvoy = 16;
constexpr std::uint64_t kFramesAReport = 4096;

/// One journey, and the subjects that make it. The first is the original.
struct Vehicle {
  Journey journey;
  std::deque<ModelSubject> models;
  std::deque<Trip> trips;
  std::deque<Trip> at_games_values;  ///< With --set, one for each of those.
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
    const Rounding rounding = system.build.rounding;
    const auto add_trip = [&](Subject& subject, std::string_view name) {
      Trip& trip =
          vehicle.trips.emplace_back(subject, number, RunOptions{{}, rounding}, options.sketch);
      trip.original = &vehicle.trips.front();
      if (options.set.empty()) return;
      trip.at_games_values = &vehicle.at_games_values.emplace_back(
          vehicle.models.emplace_back(rules_named(name, options.games)), number,
          RunOptions{{InvariantSet()}, rounding});
    };
    for (const std::string_view name : std::span(kRuleSets).first(models))
      add_trip(vehicle.models.emplace_back(rules_named(name, system.rules)), name);
    add_trip(last, "fixed");
  }

  void step_fleet(CoreFleet& core, const std::deque<Vehicle>& convoy, bool tick) const {
    const RoundingScope rounding(system.build.rounding);
    for (std::size_t lane = 0; const Vehicle& vehicle : convoy)
      core.set(lane++, vehicle.journey.input().vehicle, tick ? &vehicle.journey.world() : nullptr);
    if (tick) core.save();
    core.check_deaths(convoy[0].journey.input().dt);
  }

  /// With `core`, each vehicle has a lane of that fleet.
  void drive(std::deque<Vehicle>& convoy, CoreFleet* core) {
    SaveClock clock(system.rules.tuning);
    for (std::uint64_t frame = 0;
         frame < frames && !interrupted() && !convoy[0].trips.back().retired(); ++frame) {
      for (Vehicle& vehicle : convoy) vehicle.journey.advance();
      const bool tick = clock.due(convoy[0].journey.input().time);
      for (Vehicle& vehicle : convoy) {
        for (Trip& trip : vehicle.trips) trip.start(vehicle.journey);
      }
      if (core != nullptr) step_fleet(*core, convoy, tick);
      for (Vehicle& vehicle : convoy) {
        for (Trip& trip : vehicle.trips) trip.play(vehicle.journey);
      }
      if (frame % kFramesAReport != kFramesAReport - 1) continue;
      progress.part(0)(static_cast<double>(frames_done += kFramesAReport * convoy.size()) /
                       static_cast<double>(frames * options.vehicles));
    }
  }

  std::vector<SoakResult> rule_sets() {
    const std::size_t threads = std::clamp<std::size_t>(options.threads, 1, options.vehicles);
    const std::size_t size = std::min(kMaxInConvoy, (options.vehicles + threads - 1) / threads);
    std::atomic<std::size_t> next{0};
    std::vector<SoakResult> results(kRuleSets.size());
    for (std::size_t set = 0; set < results.size(); ++set) results[set].name = kRuleSets[set];
    std::mutex merging;
    const auto work = [&] {
      for (std::size_t first = 0;
           (first = next.fetch_add(size)) < options.vehicles && !interrupted();) {
        const std::size_t count = std::min(size, options.vehicles - first);
        CoreFleet core = [&] {
          const RoundingScope rounding(system.build.rounding);  // it squares its thresholds
          return CoreFleet(count, system.rules, system.simd);
        }();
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
      if (alone[0].trips.back().retired()) break;
    }
    return total;
  }
};

}  // namespace

SoakReport soak(const FuelSystem& system, const RoadMap& map, const SoakOptions& options) {
  // A candidate that cannot be loaded is refused before the long run.
  system.with_subject([](Subject& subject) { return Run(subject, {}).finish(); });
  warn_of_sparse_frames(1.0 / Journey::kFramesASecond, system.rules.tuning);
  Driver driver{system, map, options};
  SoakReport report{options, system.instruction_set(), system.build.rounding, map.length(),
                    driver.rule_sets()};
  if (!system.is_candidate() || interrupted()) return report;
  const auto job = [&](Subject& subject) { return driver.one_at_a_time(subject); };
  report.results.push_back({system.name, system.with_subject(job)});
  return report;
}

}  // namespace respawn::fuel
