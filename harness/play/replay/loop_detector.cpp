#include "harness/play/replay/loop_detector.h"

#include <utility>

#include "harness/fuel/scenario/player.h"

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

const char* hazard_for_vehicle(vec3 place, const FrameResult& frame, const Rules& rules) {
  return hazard_at(place, world_at_respawn(frame.input, frame.world), rules.tuning,
                   rules.params.drives_on_water);
}

bool has_safe_last_good(const FrameResult& frame, const Rules& rules) {
  const std::optional<vec3>& last_good = frame.past.last_good;
  return last_good && hazard_for_vehicle(*last_good, frame, rules) == nullptr;
}

/// Why the frame's respawn is at a place that harms the vehicle, or null.
const char* hazard_of(const FrameResult& frame, const Rules& rules) {
  const auto [at, source] = frame.respawn.value();
  if (!is_finite(at)) return "out of area";
  if (const char* hazard = hazard_for_vehicle(at, frame, rules)) return hazard;
  const bool drowns = frame.input.vehicle.underwater > 0 && !rules.params.drives_on_water;
  return drowns && source == Respawn::Source::kDeathPosition ? kInWater.data() : nullptr;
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
                     describe(*last_good), hazard_for_vehicle(*last_good, frame, rules));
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

bool makes_progress(const FrameResult& frame, const Tuning& tuning) {
  const VehicleState& vehicle = frame.input.vehicle;
  return frame.restarted || frame.input.clears ||
         (frame.ticked && is_finite(vehicle) && is_in_good_place(vehicle, frame.world, tuning));
}

}  // namespace

void LoopDetector::add(const FrameResult& frame) {
  const bool was_dying = dying_;
  dying_ = plays_cutscene(frame.death.causes);
  if (accident_ && !dying_) end_accident();
  if ((!on_one_spot_.empty() || !placings_.empty()) && makes_progress(frame, rules_.tuning)) {
    placings_.clear();
    end_one_spot();
  }
  if (!frame.respawn) return;
  ++totals_.respawns;
  if (dying_ && !was_dying) ++totals_.accidents;
  for (std::size_t bit = 0; bit < totals_.deaths.size(); ++bit)
    totals_.deaths[bit] += (frame.death.causes >> bit) & 1U;

  const Accident death{frame.input.time, frame.input.line, frame.input.vehicle.position};
  // A recording goes on as written, so its deaths in a row are one wreck and no loop.
  if (!accident_ || !frame.input.recorded) placings_.push_back({death, frame.respawn->position});
  if (!accident_) accident_ = death;
  accident_->causes |= frame.death.causes;
  if (options_.predicts) {
    predict(frame, *accident_);
  } else {
    observe(frame, *accident_);
  }
  accident_->is_loop = accident_->deaths >= kDeathsOfALoop && !frame.input.recorded;
  if (accident_->is_loop) {
    placings_.clear();
    end_one_spot();
  }
  // A change of vehicle stands alone, and a prediction is complete at once.
  if (!dying_ || options_.predicts) end_accident();
}

void LoopDetector::observe(const FrameResult& frame, Accident& accident) const {
  ++accident.deaths;
  if (accident.is_unavoidable || hazard_of(frame, rules_) == nullptr) return;
  accident.is_unavoidable = !has_safe_last_good(frame, rules_);
  if (accident.unsafe_respawn.empty() || accident.is_unavoidable) describe_respawn(frame, accident);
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
  accident.unsafe_respawn =
      fmt::format("respawns {}{} at {}, because {}", hazard != nullptr ? hazard : "out of area",
                  region_at(at, options_.regions, frame.input.time), describe(at),
                  why_no_safer_place(frame, rules_));
}

void LoopDetector::end_accident() {
  for (const Placing& placing : std::exchange(placings_, {})) add_placing(placing);
  if (accident_ && (accident_->is_loop || accident_->is_unavoidable)) report(*accident_);
  accident_.reset();
}

void LoopDetector::add_placing(const Placing& placing) {
  const auto is_near = [&](const Placing& other) {
    return sed(placing.place, other.place) < square(rules_.tuning.spacing);
  };
  const std::vector<Placing> earlier = on_one_spot_;
  if (earlier.size() == 2 && is_near(earlier[0]) && is_near(earlier[1])) {
    if (!one_spot_loop_) {
      one_spot_loop_ = earlier[0].death;
      one_spot_loop_->deaths = 2;
      one_spot_loop_->is_loop = one_spot_loop_->is_on_one_spot = true;
    }
    ++one_spot_loop_->deaths;
  } else {
    end_one_spot();
  }
  on_one_spot_ = {placing};
  if (!earlier.empty() && is_near(earlier.back())) on_one_spot_ = {earlier.back(), placing};
}

void LoopDetector::end_one_spot() {
  on_one_spot_.clear();
  if (!one_spot_loop_) return;
  one_spot_loop_->unsafe_respawn =
      fmt::format("respawns {} times on one spot, and no tick between finds a good position",
                  with_commas(static_cast<std::uint64_t>(one_spot_loop_->deaths)));
  report(*std::exchange(one_spot_loop_, std::nullopt));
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
