#include "harness/play/replay/loop_detector.h"

#include <utility>

namespace respawn::fuel {
namespace {

constexpr double kDeathsOfALoop = 3;

/// " ('wall x 200 to 210')"
std::string region_at(vec3 place, std::span<const Region> regions, double time) {
  const ScenarioWorld world(regions, 0, time);
  for (const Terrain terrain : {Terrain::kVoid, Terrain::kWater, Terrain::kWall}) {
    const Region* region = world.find(terrain, place);
    if (region != nullptr && region->depth > 0) return fmt::format(" ('{}')", to_text(*region));
  }
  return "";
}

bool has_safe_last_good(const FrameResult& frame, const Rules& rules) {
  const std::optional<vec3>& last_good = frame.past.last_good;
  return last_good && hazard_at_respawn(*last_good, frame.input, frame.world, rules) == nullptr;
}

/// Why the frame's respawn is at a place that harms the vehicle, or null.
const char* hazard_of(const FrameResult& frame, const Rules& rules) {
  const auto [at, source] = frame.respawn.value();
  if (!is_finite(at)) return "out of area";
  if (const char* hazard = hazard_at_respawn(at, frame.input, frame.world, rules)) return hazard;
  const bool drowns = frame.input.vehicle.underwater > 0 && !rules.params.drives_on_water;
  return drowns && source == Respawn::Source::kDeathPosition ? "in water" : nullptr;
}

std::string why_no_safer_place(const FrameResult& frame, const Rules& rules) {
  const std::optional<vec3>& last_good = frame.past.last_good;
  if (frame.respawn.value().source == Respawn::Source::kList)
    return "these rules take an entry without asking whether it is safe";
  if (!last_good) {
    return "no safe entry is in reach, and no tick has found a good position since the start or "
           "the latest hub, helipad or mission";
  }
  if (has_safe_last_good(frame, rules))
    return "these rules do not go back to the last good position " + describe(*last_good);
  return fmt::format("no safe entry is in reach, and the last good position {} is {} now",
                     describe(*last_good),
                     hazard_at_respawn(*last_good, frame.input, frame.world, rules));
}

bool kills(vec3 at, const World& world, const Rules& rules) {
  return !is_finite(at) || out_of_area(at, rules.tuning) ||
         (world.is_water(at) && !rules.params.drives_on_water);
}

/// A subject that has just chosen a deadly place is taken to go on by the game's own search.
double deaths_until_safe(const FrameResult& frame, const Rules& rules) {
  double deaths = 1;
  RespawnChoice choice{frame.respawn.value().position, frame.list_size};
  while (kills(choice.at, frame.world, rules)) {
    ++deaths;
    const std::size_t before = choice.size_after;
    choice = games_respawn(frame.past.list, before, choice.at, rules.tuning);
    if (choice.size_after == before) return INFINITY;
  }
  return deaths;
}

}  // namespace

void LoopDetector::add(const FrameResult& frame) {
  const bool was_dying = dying_;
  dying_ = plays_cutscene(frame.death.causes);
  if (accident_ && !dying_) end_accident();
  const FrameInput& input = frame.input;
  const bool is_good_tick =
      frame.ticked && !on_one_spot_.empty() && is_finite(input.vehicle) &&
      refusal(input.vehicle.position, input.vehicle, frame.world, rules_.tuning) == nullptr;
  if (is_good_tick || frame.restarted || input.clears) end_one_spot();
  if (!frame.respawn) return;
  ++totals_.respawns;
  if (dying_ && !was_dying) ++totals_.accidents;
  for (std::size_t bit = 0; bit < totals_.deaths.size(); ++bit)
    totals_.deaths[bit] += (frame.death.causes >> bit) & 1U;

  const Accident death{input.time, input.line, input.vehicle.position, 0, frame.death.causes};
  if (!accident_) accident_ = death;
  accident_->causes |= frame.death.causes;
  if (options_.predicts) {
    predict(frame, *accident_);
  } else {
    observe(frame, *accident_);
  }
  // A recording goes on as written, so its deaths in a row are one wreck and no loop.
  accident_->is_loop = accident_->deaths >= kDeathsOfALoop && !input.recorded;
  const bool floats = rules_.params.drives_on_water && input.vehicle.underwater > 0;
  if (!floats && (!input.recorded || accident_->deaths == 1))
    follow_spot(death, frame.respawn->position);
  // A change of vehicle stands alone, and a prediction is complete at once.
  if (!dying_ || options_.predicts) end_accident();
}

void LoopDetector::observe(const FrameResult& frame, Accident& accident) const {
  ++accident.deaths;
  if (accident.is_unavoidable || hazard_of(frame, rules_) == nullptr) return;
  accident.is_unavoidable = !has_safe_last_good(frame, rules_);
  if (accident.bad_respawn.empty() || accident.is_unavoidable) describe_respawn(frame, accident);
}

void LoopDetector::predict(const FrameResult& frame, Accident& accident) {
  if (!kills(frame.respawn.value().position, frame.world, rules_)) return;
  ++totals_.deadly_respawns;
  const bool has_crashed = !frame.past.list.is_exact() || frame.past.list.size() != frame.list_size;
  if (has_crashed) return;
  accident.deaths = deaths_until_safe(frame, rules_);
  describe_respawn(frame, accident);
}

void LoopDetector::describe_respawn(const FrameResult& frame, Accident& accident) const {
  if (problems_ >= options_.max_described) return;
  const char* hazard = hazard_of(frame, rules_);
  const vec3 at = frame.respawn.value().position;
  accident.bad_respawn =
      fmt::format("respawns {}{} at {}, because {}", hazard != nullptr ? hazard : "out of area",
                  region_at(at, options_.regions, frame.input.time), describe(at),
                  why_no_safer_place(frame, rules_));
}

void LoopDetector::end_accident() {
  if (!accident_) return;
  // Of two loops that overlap, the one that began first counts.
  if (one_spot_loop_ && one_spot_loop_->time < accident_->time) accident_->is_loop = false;
  if (accident_->is_loop) end_one_spot();
  if (accident_->is_loop || accident_->is_unavoidable) report(*accident_);
  accident_.reset();
}

void LoopDetector::follow_spot(const Accident& death, vec3 respawn) {
  const auto is_far = [&](const auto& earlier) {
    return !(sed(respawn, earlier.second) < square(rules_.tuning.spacing));
  };
  if (one_spot_loop_ && std::ranges::any_of(on_one_spot_, is_far)) end_one_spot();
  while (std::ranges::any_of(on_one_spot_, is_far)) on_one_spot_.pop_front();
  on_one_spot_.emplace_back(death, respawn);
  if (on_one_spot_.size() < 3) return;
  if (!one_spot_loop_) one_spot_loop_ = on_one_spot_.front().first;
  one_spot_loop_->deaths = std::max(one_spot_loop_->deaths + 1, kDeathsOfALoop);
  for (const auto& [each, place] : on_one_spot_) one_spot_loop_->causes |= each.causes;
  on_one_spot_.pop_front();
}

void LoopDetector::end_one_spot() {
  on_one_spot_.clear();
  std::optional<Accident> loop = std::exchange(one_spot_loop_, std::nullopt);
  if (!loop || (accident_ && accident_->is_loop && accident_->time <= loop->time)) return;
  loop->is_loop = true;
  loop->bad_respawn = "respawns on one spot, and no tick between finds a good position";
  report(*loop);
}

void LoopDetector::report(const Accident& problem) {
  ++problems_;
  if (problem.is_loop) ++totals_.loops;
  if (options_.on_problem) options_.on_problem(problem);
}

void LoopDetector::finish() {
  end_accident();
  end_one_spot();
}

}  // namespace respawn::fuel
