#include "harness/play/replay/troubles.h"

#include "harness/fuel/scenario/player.h"

namespace respawn::fuel {
namespace {

constexpr std::size_t kMaxWarnings = 5;

/// " ('wall x 200 to 210')"
std::string region_round(vec3 place, std::span<const Region> regions, double time) {
  const ScenarioWorld world(regions, 0, time);
  for (const Terrain terrain : {Terrain::kVoid, Terrain::kWater, Terrain::kWall}) {
    const Region* region = world.find(terrain, place);
    if (region != nullptr && region->depth > 0) return fmt::format(" ('{}')", to_text(*region));
  }
  return "";
}

bool has_safe_last_good(const FrameResult& frame, const Tuning& tuning) {
  const std::optional<vec3>& last_good = frame.past.last_good;
  return last_good &&
         hazard_at(*last_good, world_at_respawn(frame.input, frame.world), tuning) == nullptr;
}

}  // namespace

const char* hazard_of(const FrameResult& frame, const Rules& rules) {
  const auto [at, source] = frame.respawn.value();
  if (!is_finite(at)) return "out of area";
  const char* hazard = hazard_at(at, world_at_respawn(frame.input, frame.world), rules.tuning);
  if (source == Respawn::Source::kDeathPosition && frame.input.vehicle.underwater > 0 &&
      hazard == nullptr)
    hazard = kInWater.data();
  return hazard != nullptr && hazard == kInWater && rules.params.drives_on_water ? nullptr : hazard;
}

std::string why_no_better(const FrameResult& frame, const Tuning& tuning) {
  const std::optional<vec3>& last_good = frame.past.last_good;
  if (frame.respawn.value().source == Respawn::Source::kList)
    return "these rules take an entry without asking whether it is safe";
  if (!last_good) {
    return "no safe entry is in reach, and no tick has found a good position since the start or "
           "the latest hub, helipad or mission";
  }
  if (has_safe_last_good(frame, tuning))
    return "these rules do not go back to the last good position " + describe(*last_good);
  return fmt::format("no safe entry is in reach, and the last good position {} is {} now",
                     describe(*last_good), hazard_at(*last_good, frame.world, tuning));
}

void warn_of_sparse_frames(double seconds, const Tuning& tuning, std::string_view advice) {
  if (seconds <= 1.01 * tuning.save_interval) return;
  warn(
      fmt::format("save_interval is {} s, but a frame has at most one tick, and this has a frame "
                  "every {:g} s{}",
                  tuning.save_interval, seconds, advice));
}

void Troubles::look_for_missed_water(const FrameInput& before, const FrameInput& now) {
  // A step that is placed farther off than the vehicle's speed takes it has not come through there.
  const double reach = glm::length(before.vehicle.velocity) * (now.time - before.time);
  if (!(distance_between(before.vehicle.position, now.vehicle.position) <= 1.1 * reach)) return;
  if (rules_.params.drives_on_water || now.vehicle.underwater > 0) return;
  for (const Region& region : regions_) {
    if (region.terrain != Terrain::kWater || !(region.depth > 0) ||
        missed_water_.size() == kMaxWarnings || missed_water_.contains(&region) ||
        !lies_between(region, before, now))
      continue;
    missed_water_[&region] = fmt::format(
        "at t = {}, line {}: the vehicle passes through '{}' between two frames, so it does not "
        "drown; a higher 'rate' gives it frames there",
        describe_time(before.time), before.line, to_text(region));
  }
}

void Troubles::add(const FrameResult& frame) {
  if (survived_) look_for_missed_water(*survived_, frame.input);
  survived_ = frame.respawn || regions_.empty() ? std::nullopt : std::optional(frame.input);
  if (!dies(frame)) close_accident();
  if (!frame.respawn) return;
  const FrameInput& input = frame.input;
  if (!accident_) accident_ = {input.time, input.line, input.vehicle.position, input.recorded};
  Accident& accident = *accident_;
  ++accident.deaths;
  accident.causes |= frame.death.causes;
  const char* hazard = accident.beyond_help ? nullptr : hazard_of(frame, rules_);
  if (hazard != nullptr) {
    accident.beyond_help = !has_safe_last_good(frame, rules_.tuning);
    const vec3 at = frame.respawn->position;
    if (found_.warnings.size() < kMaxWarnings &&
        (accident.unsafe.empty() || accident.beyond_help)) {
      accident.unsafe = fmt::format("the vehicle respawns {}{} at {}, because {}", hazard,
                                    region_round(at, regions_, input.time), describe(at),
                                    why_no_better(frame, rules_.tuning));
    }
  }
  if (!dies(frame)) close_accident();  // a change of vehicle stands alone
}

void Troubles::close_accident() {
  if (!accident_) return;
  const Accident accident = *std::exchange(accident_, std::nullopt);
  const bool loops = accident.deaths >= kDeathsOfALoop && !accident.recorded;
  if (loops) {
    loops_.write(found_.loops++ == 0 ? "\n" : ",\n");
    loops_.write(dump({{"t", accident.time},
                       {"deaths", accident.deaths},
                       {"position", json_of(accident.position)}}));
  }
  if (!loops && !accident.beyond_help) return;
  if (found_.warnings.size() == kMaxWarnings) {
    ++untold_;
    return;
  }
  const std::string causes = joined(cause_names(accident.causes));
  found_.warnings.push_back(fmt::format(
      "at t = {}, line {}: {}{}", describe_time(accident.time), accident.line,
      loops ? fmt::format("a loop of {} deaths ({}): ", with_commas(accident.deaths), causes) : "",
      accident.unsafe.empty() ? "each respawn is at a safe place, but the scenario brings the "
                                "cause back in the next frame"
                              : accident.unsafe));
}

Troubles::Found Troubles::finish() {
  close_accident();
  if (untold_ > 0)
    found_.warnings.push_back(count_of(untold_, "more accident is", "more accidents are") +
                              " a loop, or at an unsafe place");
  for (const auto& [region, warning] : missed_water_) found_.warnings.push_back(warning);
  return found_;
}

}  // namespace respawn::fuel
