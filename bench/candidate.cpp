// What a user's fix costs beside the original. `respawnlab bench` builds both as libraries.
#include <cstdlib>

#include "bench/registry.h"
#include "harness/fuel/candidate/candidate.h"
#include "harness/fuel/oracle/overrides.h"
#include "harness/fuel/oracle/run.h"
#include "harness/play/soak/journey.h"

namespace respawn::bench {

using namespace fuel;

namespace {

std::vector<VehicleState> ticks_of_a_drive(std::size_t ticks, const Tuning& tuning) {
  const RoadMap map(built_in_roads(tuning));
  Journey journey(map, 1);
  std::vector<VehicleState> states(ticks);
  for (VehicleState& state : states) {
    for (int frame = 0; frame < Journey::kFramesASecond; ++frame) journey.advance();
    state = journey.input().vehicle;
  }
  return states;
}

/// One list, with the ticks that it is timed on.
class TimedList {
 public:
  TimedList(const std::string& library, const Rules& rules, std::span<const VehicleState> ticks)
      : subject_(make_candidate(rules, library, "its library")), ticks_(ticks) {
    world_.ground = 1e4;
  }

  void save(const VehicleState& vehicle) {
    CallMonitor::game_seconds += interval_;
    subject_->save(vehicle, world_);
  }
  void clear() { subject_->clear(); }
  Respawn respawn() { return subject_->respawn(ticks_.back(), world_); }

  /// The invariants judge the same calls before the timing, and again on the list that it has aged.
  void time_between_checks(benchmark::State& state, const std::function<void()>& timed) {
    // The game's own logic breaks parked-flat, and may be timed too.
    Run run(*subject_, {{required_invariants().reset(row_of("parked-flat")), true}});
    play_and_clear(run);
    if (!run.ended()) {
      timed();
      state.counters["entries"] = static_cast<double>(subject_->size());
      clear();  // so the list is again as the run left it
      play_and_clear(run);
    }
    const Outcome outcome = run.finish();
    if (outcome.broken().none()) return;
    const std::size_t row = rows_in(outcome.broken()).front();
    throw std::runtime_error(fmt::format(
        "its answers are wrong, so it gets no time: {} is broken, since {}. verify shows a proof; "
        "a fix for other numbers needs their --set",
        kInvariantTable[row].name, outcome.finding(row).happened));
  }

 private:
  void play_and_clear(Run& run) {
    FrameInput input{.ignores_death = true};
    for (const VehicleState& vehicle : ticks_) {
      CallMonitor::game_seconds += interval_;
      run_seconds_ += 2 * interval_;  // so that every frame is sure to have a tick
      input.time = run_seconds_;
      input.vehicle = vehicle;
      run.play(input, world_);
    }
    for (const Action event : {Action::kReset, Action::kHub}) {
      input.ignores_death = event != Action::kReset;
      input.set_event(event);
      run.play(input, world_);
    }
  }

  std::unique_ptr<Subject> subject_;
  std::span<const VehicleState> ticks_;
  double interval_ = subject_->rules().tuning.save_interval;
  double run_seconds_ = 0;
  RecordedWorld world_;
};

/// One tick of a long drive, which starts again before three entries a tick could overflow.
Body one_tick(const std::string& library, const Rules& rules) {
  return [=, ticks = ticks_of_a_drive(20'000, rules.tuning)](benchmark::State& state) {
    TimedList list(library, rules, ticks);
    list.time_between_checks(state, [&] {
      std::size_t next = 0;
      for (auto _ : state) {
        list.save(ticks[next]);
        if (++next < ticks.size()) continue;
        next = 0;
        list.clear();
      }
    });
  };
}

/// From an empty list, then one respawn.
Body ten_minutes(const std::string& library, const Rules& rules, bool driving) {
  const auto ticks = driving ? ticks_of_a_drive(600, rules.tuning) : std::vector<VehicleState>(600);
  return [=](benchmark::State& state) {
    TimedList list(library, rules, ticks);
    list.time_between_checks(state, [&] {
      for (auto _ : state) {
        list.clear();
        for (const VehicleState& vehicle : ticks) list.save(vehicle);
        Respawn respawn = list.respawn();
        benchmark::DoNotOptimize(respawn);
      }
    });
  };
}

}  // namespace

bool add_candidate() {
  const char* settings = std::getenv("RESPAWNLAB_BENCH_SET");
  const Rules rules = Overrides(words_in(settings != nullptr ? settings : "")).applied_to({});
  for (const auto& [way, variable] : {std::pair{"original", "RESPAWNLAB_BENCH_ORIGINAL"},
                                      std::pair{"candidate", "RESPAWNLAB_BENCH_CANDIDATE"}}) {
    const char* library = std::getenv(variable);
    if (library == nullptr) return false;
    add("save", way, "1", [=] { return one_tick(library, rules); });
    add("ten-minutes", way, "driving", [=] { return ten_minutes(library, rules, true); });
    add("ten-minutes", way, "parked", [=] { return ten_minutes(library, rules, false); });
  }
  return true;
}

}  // namespace respawn::bench
