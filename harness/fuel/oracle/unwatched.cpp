// The part of a run that calls the subject as a game does: fast, and with no look at its list.
#include "harness/fuel/oracle/run.h"

namespace respawn::fuel {

std::optional<vec3> Run::play_unwatched(const FrameInput& input, const ScenarioWorld& world) {
  const VehicleState& vehicle = input.vehicle;
  FrameCalls calls{input, world, false, clock_.due(input.time)};
  calls.has_extreme = has_extreme_value(vehicle, tuning_);
  std::optional<vec3> respawn;
  guarded([&] {
    calls.dies = subject_.check_death(vehicle, input.dt).causes != 0;
    if (const vec3 place = make_calls(calls); calls.dies) respawn = place;
  });
  ++unwatched_frames_;
  has_running_timer_ =
      !calls.dies && (vehicle.too_close || sed(vehicle.up, vehicle.normal) >= tuning_.side_sed);
  if (recorded_ && (input.clears || calls.ticks || calls.dies)) recorded_->push_back(calls);
  return respawn;
}

/// Returns the place of the respawn, if there is one.
vec3 Run::make_calls(const FrameCalls& calls) {
  const VehicleState& vehicle = calls.input.vehicle;
  ListHistory& past = list_.past;
  if (calls.input.clears) subject_.clear();
  if (calls.ticks) subject_.save(vehicle, calls.world);
  const vec3 place = calls.dies ? subject_.respawn(vehicle, calls.world).position : vec3(0);
  // The ticks are not judged, so any later death near this respawn may be a repeat.
  if (calls.dies) past.last_respawn = place;
  outcome_.calls += 0U + calls.input.clears + calls.ticks + calls.dies;
  past.ticks += calls.ticks;
  past.lowest = std::min(past.lowest, vehicle.position.y - farthest_ahead(tuning_));
  past.highest = std::max(past.highest, vehicle.position.y + farthest_ahead(tuning_));
  list_.saw_extreme = list_.saw_extreme || calls.has_extreme;
  // The size may excuse the heap. It is read only then, and after the heap, which it might change.
  auto& watch = list_.invariant_states[kInBounds].as<HeapWatch>();
  if (const std::int64_t heap = heap_bytes(); watch.is_over(past.ticks, heap)) {
    outcome_.peak_size = std::max(outcome_.peak_size, subject_.size());
    judge_heap(watch.check(past.ticks, "ticks", heap, outcome_.peak_size));
  }
  return place;
}

bool Run::passes_are_alike(double seconds_a_pass) const {
  const double ticks = seconds_a_pass / tuning_.save_interval;
  return !has_running_timer_ && std::abs(ticks - std::round(ticks)) <= 1e-7 * ticks;
}

std::uint32_t Run::repeat_calls(std::uint32_t passes, double seconds_a_pass,
                                const std::function<void()>& play_pass) {
  constexpr double kMaxTicksRecorded = 10'000;
  if (recorded_ || looks_ahead_ || !passes_are_alike(seconds_a_pass) ||
      seconds_a_pass / tuning_.save_interval > kMaxTicksRecorded)
    return 0;
  const std::uint64_t frames_before = outcome_.frames;
  recorded_.emplace();
  play_pass();
  const std::vector<FrameCalls> recorded = *std::exchange(recorded_, std::nullopt);
  const std::uint64_t frames = outcome_.frames - frames_before;
  std::uint32_t played = 1;
  guarded([&] {
    for (; played < passes && !ended(); ++played) {
      outcome_.frames += frames;
      unwatched_frames_ += frames;
      for (auto calls = recorded.begin(); calls != recorded.end() && !stopped_; ++calls) {
        if (calls->restarts) {
          open_list();
          continue;
        }
        CallMonitor::game_seconds = time_ = calls->input.time + played * seconds_a_pass;
        line_ = calls->input.line;
        make_calls(*calls);
      }
    }
    static_cast<void>(clock_.due(time_));
  });
  return played;
}

void Run::resume_watching() {
  catch_up();
  if (--unwatched_depth_ > 0 || faulted()) return;
  open_ &= required_invariants();  // the others need to have seen every call
  guarded([&] {
    outcome_.list_size = subject_.size();
    outcome_.peak_size = std::max(outcome_.peak_size, outcome_.list_size);
    if (outcome_.list_size <= list_.past.ticks * SavePoints().size())
      return list_.past.list.copy(subject_, outcome_.list_size);
    record(kInBounds, Finding{"a tick adds at most 3 entries",
                              "the size has become " + with_commas(outcome_.list_size)});
  });
  for (InvariantState& state : std::span(list_.invariant_states).subspan(kInBounds + 1))
    state.forget();
  list_.past.last_good.reset();
  list_.standstill.ticks = 0;
  list_.saved_from.clear();
  list_.saved_from_is_unknown = true;
}

}  // namespace respawn::fuel
