#include "harness/soak/soak.h"

#include <atomic>
#include <deque>
#include <future>

#include "harness/check/subjects.h"
#include "harness/soak/contestant.h"

namespace respawn::harness {
namespace {

constexpr std::size_t kMostInConvoy = 16;
constexpr std::uint64_t kFramesAReport = 4096;

std::uint64_t frames_in(const SoakOptions& options) {
  return static_cast<std::uint64_t>(std::ceil(options.hours * 3600 * Journey::kFramesASecond));
}

std::uint64_t seed_of(const SoakOptions& options, std::size_t vehicle) {
  return options.seed * 0x9E3779B97F4A7C15U + vehicle;
}

Rules rules_of(std::string_view name) { return rules_named(name).value_or(Rules{}); }

class Odometer {
 public:
  explicit Odometer(const SoakOptions& options) : options_(options) {}

  void pass(std::uint64_t frame, std::size_t vehicles) {
    if (frame % kFramesAReport != kFramesAReport - 1 || !options_.on_progress) return;
    options_.on_progress(static_cast<double>(done_ += kFramesAReport * vehicles) /
                         static_cast<double>(frames_in(options_) * options_.vehicles));
  }

 private:
  const SoakOptions& options_;
  std::atomic<std::uint64_t> done_{0};
};

/// One vehicle of a fleet whose tick and death rules have already run for the whole frame.
class FleetLane final : public Subject {
 public:
  FleetLane(fuel::Fleet& fleet, const std::span<const Causes>& causes, std::size_t lane)
      : fleet_(fleet), causes_(causes), lane_(lane) {}

  void open() override { fleet_.clear(lane_); }
  void save(const VehicleState& /*state*/, const World& /*world*/) override {}
  void clear() override { fleet_.clear(lane_); }
  Death check_death(const VehicleState& /*state*/, float /*dt*/) override {
    return {causes_[lane_], fuel::plays_cutscene(causes_[lane_]) ? 1 : 0};
  }
  Respawn respawn(const VehicleState& state, const World& /*world*/) override {
    return fleet_.respawn(lane_, state);
  }
  [[nodiscard]] std::size_t size() const override { return fleet_.entry_count(lane_); }
  [[nodiscard]] vec3 at(std::size_t index) const override { return fleet_.entry(lane_, index); }

 private:
  fuel::Fleet& fleet_;
  const std::span<const Causes>& causes_;
  std::size_t lane_;
};

/// The vehicles that share one fleet and one thread.
class Convoy {
 public:
  Convoy(const RoadMap& map, const SoakOptions& options, std::size_t first, std::size_t count,
         const PerRuleSet<Observer*>& watchers)
      : fleet_(count, {}, options.simd), frame_(count) {
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Journey& journey = journeys_.emplace_back(map, seed_of(options, first + lane));
      const PerRuleSet<Subject*> subjects{&models_.emplace_back(rules_of("original")),
                                          &models_.emplace_back(rules_of("epsilon")),
                                          &lanes_.emplace_back(fleet_, causes_, lane)};
      for (std::size_t set = 0; set < subjects.size(); ++set) {
        contestants_[set].emplace_back(*subjects[set], journey, first + lane,
                                       first + lane == 0 ? watchers[set] : nullptr);
      }
    }
  }

  void play_frame(bool tick) {
    for (std::size_t lane = 0; lane < fleet_.size(); ++lane) {
      journeys_[lane].advance();
      frame_.set(lane, journeys_[lane].moment().vehicle);
      if (tick) frame_.survey(lane, journeys_[lane].world());
      for (std::deque<Contestant>& set : contestants_) set[lane].start();
    }
    if (tick) fleet_.save(frame_);
    causes_ = fleet_.check_deaths(frame_, journeys_.front().moment().dt);
    for (std::size_t lane = 0; lane < fleet_.size(); ++lane) {
      for (std::deque<Contestant>& set : contestants_) set[lane].play(contestants_[0][lane]);
    }
  }

  void finish(PerRuleSet<Tally>& tallies) {
    for (std::size_t set = 0; set < tallies.size(); ++set) {
      for (Contestant& contestant : contestants_[set]) tallies[set].merge(contestant.finish());
    }
  }

 private:
  fuel::Fleet fleet_;
  fuel::Frame frame_;
  std::span<const Causes> causes_;
  std::deque<Journey> journeys_;
  std::deque<ModelSubject> models_;
  std::deque<FleetLane> lanes_;
  PerRuleSet<std::deque<Contestant>> contestants_;
};

}  // namespace

PerRuleSet<Tally> soak_rule_sets(const RoadMap& map, const SoakOptions& options,
                                 const PerRuleSet<Observer*>& watchers) {
  const std::size_t threads = std::clamp<std::size_t>(options.threads, 1, options.vehicles);
  const std::size_t size = std::min(kMostInConvoy, (options.vehicles + threads - 1) / threads);
  std::atomic<std::size_t> next{0};
  Odometer odometer(options);
  const auto work = [&] {
    PerRuleSet<Tally> tallies;
    for (std::size_t first = next.fetch_add(size); first < options.vehicles && !interrupted();
         first = next.fetch_add(size)) {
      const std::size_t count = std::min(size, options.vehicles - first);
      Convoy convoy(map, options, first, count, watchers);
      for (std::uint64_t frame = 0; frame < frames_in(options) && !interrupted(); ++frame) {
        convoy.play_frame(frame % Journey::kFramesASecond == 0);
        odometer.pass(frame, count);
      }
      convoy.finish(tallies);
    }
    return tallies;
  };

  std::vector<std::future<PerRuleSet<Tally>>> workers(threads);
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  PerRuleSet<Tally> total;
  for (auto& worker : workers) {
    const PerRuleSet<Tally> tallies = worker.get();
    for (std::size_t set = 0; set < total.size(); ++set) total[set].merge(tallies[set]);
  }
  return total;
}

Tally soak_subject(Subject& subject, const RoadMap& map, const SoakOptions& options,
                   Observer* watcher) {
  Tally total;
  Odometer odometer(options);
  for (std::size_t vehicle = 0; vehicle < options.vehicles && !interrupted(); ++vehicle) {
    Journey journey(map, seed_of(options, vehicle));
    ModelSubject model(rules_of("original"));
    Contestant original(model, journey, vehicle, nullptr);
    Contestant contestant(subject, journey, vehicle, vehicle == 0 ? watcher : nullptr);
    for (std::uint64_t frame = 0;
         frame < frames_in(options) && !interrupted() && !contestant.retired(); ++frame) {
      journey.advance();
      for (Contestant* each : {&original, &contestant}) {
        each->start();
        each->play(original);
      }
      odometer.pass(frame, 1);
    }
    total.merge(contestant.finish());
    if (contestant.retired()) break;
  }
  return total;
}

}  // namespace respawn::harness
