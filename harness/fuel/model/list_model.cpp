#include "harness/fuel/model/list_model.h"

#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

vec3 direction_or_x(vec3 v) {
  return std::isnormal(dot(v, v)) ? v / std::sqrt(dot(v, v)) : vec3(1, 0, 0);
}

}  // namespace

std::string with_numbers(const char* reason, const Tuning& tuning) {
  return fmt::format(fmt::runtime(reason), fmt::arg("fall", -tuning.min_velocity_y),
                     fmt::arg("gate", tuning.travel_gate), fmt::arg("height", tuning.max_height));
}

bool is_finite(const VehicleState& vehicle) {
  return is_finite(vehicle.position) && is_finite(vehicle.forward) && is_finite(vehicle.up) &&
         is_finite(vehicle.velocity) && std::isfinite(vehicle.steepness) &&
         std::isfinite(vehicle.underwater);
}

const char* hazard_at(vec3 place, const World& world, const Tuning& tuning, bool drives_on_water) {
  if (out_of_area(place, tuning)) return "out of area";
  if (!world.exists(place)) return "in the void";
  if (!drives_on_water && world.is_water(place)) return "in water";
  return world.is_colliding(place, place) ? "in a wall" : nullptr;
}

const char* refusal(vec3 point, const VehicleState& vehicle, const World& world,
                    const Tuning& tuning) {
  if (const char* bad = bad_state(vehicle, tuning)) return bad;
  if (world.is_colliding(vehicle.position, point)) return "something is in the way";
  if (!world.exists(vehicle.position)) return "the world does not exist here";
  return nullptr;
}

bool passes_spacing(float squared_distance, const Tuning& tuning) {
  return tuning.epsilon > 0 ? squared_distance > square(tuning.spacing + tuning.epsilon)
                            : squared_distance >= square(tuning.spacing);
}

ListModel::ListModel(const Rules& rules) : rules_(rules) {
  if (rules.has(Defect::kStationarySave)) rules_.tuning.travel_gate = rules_.tuning.epsilon = 0;
}

TickReport ListModel::tick(const VehicleState& vehicle, const World& world) {
  const Tuning& tuning = rules_.tuning;
  if (wrapped()) return {.skipped = "the game has crashed"};
  if (!rules_.has(Defect::kNanPoison) && !is_finite(vehicle))
    return {.skipped = "the vehicle's state is not finite"};
  TickReport report;
  if (!entries_.empty() && sed(vehicle.position, entries_.back()) > square(tuning.clear_distance)) {
    entries_.clear();
    forwards_.clear();
    last_saved_from_.reset();
    report.cleared = true;
  }
  if (refusal(vehicle.position, vehicle, world, tuning) == nullptr) {
    last_good_ = vehicle.position;
    last_good_forward_ = vehicle.forward;
    last_respawn_.reset();
  }
  if (last_saved_from_ && sed(vehicle.position, *last_saved_from_) < square(tuning.travel_gate)) {
    report.skipped = "the vehicle is under {gate:g} m from where it last saved";
    return report;
  }
  const std::array<vec3, 3> points = save_points(vehicle, tuning);
  for (std::size_t i = 0; i < points.size(); ++i) {
    report.attempts[i] = attempt(points[i], vehicle, world);
    if (!report.attempts[i].saved) continue;
    append(points[i], vehicle.forward);
    last_saved_from_ = vehicle.position;
  }
  return report;
}

Attempt ListModel::attempt(vec3 point, const VehicleState& vehicle, const World& world) const {
  const Tuning& tuning = rules_.tuning;
  if (wrapped()) return {false, "the game reads entry -1"};
  if (entries_.empty()) {
    if (rules_.has(Defect::kBadFirstSave)) return {true, "the list is empty: nothing is checked"};
  } else if (!passes_spacing(sed(point, entries_.back()), tuning)) {
    return {false, "it is too near the newest entry"};
  }
  if (const char* why = refusal(point, vehicle, world, tuning)) return {false, why};
  const bool at_the_vehicle = sed(point, vehicle.position) <= square(tuning.own_spot);
  if (!at_the_vehicle && point.y - world.ground_y(point) > tuning.max_height) {
    return {false, "it is over {height:g} m above the ground"};
  }
  if (!rules_.has(Defect::kUncheckedProjection)) {
    if (out_of_area(point, tuning)) return {false, "it is out of area"};
    if (world.is_water(point)) return {false, "it is in water"};
  }
  return {true, "it passed every check"};
}

void ListModel::append(vec3 point, vec3 forward) {
  if (!rules_.has(Defect::kSizeOverflow) && entries_.size() == rules_.tuning.capacity) {
    entries_.pop_front();
    forwards_.pop_front();
  }
  entries_.push_back(point);
  forwards_.push_back(forward);
  ++saves_;
}

bool ListModel::wrapped() const {
  return rules_.has(Defect::kSizeOverflow) && !entries_.empty() &&
         static_cast<std::uint16_t>(entries_.size()) == 0;
}

void ListModel::clear() {
  entries_.clear();
  forwards_.clear();
  last_saved_from_ = last_good_ = last_respawn_ = std::nullopt;
}

std::optional<std::size_t> find_respawn(const std::deque<vec3>& entries, vec3 death,
                                        const Tuning& tuning,
                                        const std::function<bool(vec3)>& is_usable) {
  std::optional<std::size_t> farthest;
  float greatest = -1;
  for (std::size_t i = entries.size(); i-- > 0;) {
    const float distance = sed(entries[i], death);
    if (!(distance < square(tuning.search_radius))) break;
    if (distance > greatest && (!is_usable || is_usable(entries[i]))) {
      greatest = distance;
      farthest = i;
    }
  }
  return farthest;
}

// It is stored in steps of 1/256.
vec3 saved_heading(vec3 forward) {
  const vec3 steps = forward * 256.0f;
  if (!is_finite(steps)) return {1, 0, 0};
  return direction_or_x({std::lrint(steps.x), std::lrint(steps.y), std::lrint(steps.z)});
}

vec3 level_heading(vec3 forward) { return direction_or_x({forward.x, 0, forward.z}); }

bool ListModel::is_safe(vec3 place, const World& world) const {
  return rules_.has(Defect::kStaleEntry) ||
         hazard_at(place, world, rules_.tuning, rules_.params.drives_on_water) == nullptr;
}

std::optional<std::size_t> ListModel::search(vec3 death, const World& world) const {
  return find_respawn(entries_, death, rules_.tuning, [&](vec3 at) { return is_safe(at, world); });
}

bool ListModel::is_repeat(const VehicleState& vehicle) const {
  return last_respawn_ && sed(vehicle.position, *last_respawn_) < square(rules_.tuning.spacing) &&
         is_stuck(vehicle, rules_);
}

Respawn ListModel::take(std::size_t entry) {
  const vec3 position = entries_[entry];
  heading_ = saved_heading(forwards_[entry]);
  entries_.resize(entry);
  forwards_.resize(entry);
  return {position, Respawn::Source::kList};
}

Respawn ListModel::choose(const VehicleState& vehicle, const World& world) {
  const vec3 death = vehicle.position;
  if (const auto entry = search(death, world)) return take(*entry);
  if (rules_.has(Defect::kRespawnLoop)) return {death};
  const bool deadly = (vehicle.underwater > 0 && !rules_.params.drives_on_water) ||
                      out_of_area(death, rules_.tuning) ||
                      (!rules_.has(Defect::kNanPoison) && has_nan(death));
  const bool unsafe = deadly || !is_safe(death, world);
  const bool repeats = is_repeat(vehicle);
  if ((unsafe || repeats) && !rules_.has(Defect::kNoWayOut)) {
    const auto leads_out = [&](vec3 place) {
      return (!repeats || sed(place, death) >= square(rules_.tuning.spacing)) &&
             is_safe(place, world) && !out_of_area(place, rules_.tuning);
    };
    if (last_good_ && leads_out(*last_good_)) return {*last_good_, Respawn::Source::kLastGood};
    for (std::size_t i = entries_.size(); i-- > 0;) {
      if (leads_out(entries_[i])) return take(i);
    }
  }
  if (last_good_ && (deadly || (unsafe && is_safe(*last_good_, world))))
    return {*last_good_, Respawn::Source::kLastGood};
  return {death};
}

Respawn ListModel::respawn(const VehicleState& vehicle, const World& world) {
  const Respawn chosen = choose(vehicle, world);
  if (chosen.source == Respawn::Source::kLastGood) heading_ = saved_heading(last_good_forward_);
  if (chosen.source == Respawn::Source::kDeathPosition) heading_ = level_heading(vehicle.forward);
  last_saved_from_.reset();
  last_respawn_ = chosen.position;
  return chosen;
}

}  // namespace respawn::fuel
