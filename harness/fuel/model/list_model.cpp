#include "harness/fuel/model/list_model.h"

#include "harness/io/text.h"

namespace respawn::fuel {
namespace {

/// Which of lines 3 to 5 refuses `point`, or null.
const char* refusal(vec3 point, const VehicleState& vehicle, const World& world,
                    const Tuning& tuning) {
  if (const char* bad = bad_state(vehicle, tuning)) return bad;
  if (world.is_colliding(vehicle.position, point)) return "something is in the way";
  if (!world.exists(vehicle.position)) return "the world does not exist here";
  return nullptr;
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

const char* hazard_at(vec3 place, const World& world, const Tuning& tuning) {
  if (out_of_area(place, tuning)) return "out of area";
  if (!world.exists(place)) return "in the void";
  if (world.is_water(place)) return kInWater.data();
  return world.is_colliding(place, place) ? "in a wall" : nullptr;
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
  TickReport report;
  if (wrapped()) {
    report.skipped = "the game has crashed";
    return report;
  }
  if (!rules_.has(Defect::kNanPoison) && !is_finite(vehicle)) {
    report.skipped = "the vehicle's state is not finite";
    return report;
  }
  if (!entries_.empty() && sed(vehicle.position, entries_.back()) > square(tuning.clear_distance)) {
    entries_.clear();
    last_saved_from_.reset();
    report.cleared = true;
  }
  if (refusal(vehicle.position, vehicle, world, tuning) == nullptr) last_good_ = vehicle.position;
  if (last_saved_from_ && sed(vehicle.position, *last_saved_from_) < square(tuning.travel_gate)) {
    report.skipped = "the vehicle is under {gate:g} m from where it last saved";
    return report;
  }
  const std::array<vec3, 3> points = save_points(vehicle, tuning);
  for (std::size_t i = 0; i < points.size(); ++i) {
    report.attempts[i] = attempt(points[i], vehicle, world);
    if (!report.attempts[i].saved) continue;
    append(points[i]);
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

void ListModel::append(vec3 point) {
  if (!rules_.has(Defect::kSizeOverflow) && entries_.size() == rules_.tuning.capacity) {
    entries_.pop_front();
  }
  entries_.push_back(point);
  ++saves_;
}

bool ListModel::wrapped() const {
  return rules_.has(Defect::kSizeOverflow) && !entries_.empty() &&
         static_cast<std::uint16_t>(entries_.size()) == 0;
}

void ListModel::clear() {
  entries_.clear();
  last_saved_from_.reset();
  last_good_.reset();
}

std::optional<std::size_t> find_respawn(const std::deque<vec3>& entries, vec3 death,
                                        const Tuning& tuning, const World* world) {
  std::optional<std::size_t> farthest;
  float greatest = -1;
  for (std::size_t i = entries.size(); i-- > 0;) {
    const float distance = sed(entries[i], death);
    if (!(distance < square(tuning.search_radius))) break;
    if (distance > greatest &&
        (world == nullptr || hazard_at(entries[i], *world, tuning) == nullptr)) {
      greatest = distance;
      farthest = i;
    }
  }
  return farthest;
}

vec3 heading_along(vec3 route, const VehicleState& vehicle) {
  if (std::isnormal(dot(route, route))) return route / std::sqrt(dot(route, route));
  return std::isnormal(dot(vehicle.forward, vehicle.forward)) ? vehicle.forward : vec3(1, 0, 0);
}

Respawn ListModel::respawn(const VehicleState& vehicle, const World& world) {
  const Tuning& tuning = rules_.tuning;
  const bool asks = !rules_.has(Defect::kStaleEntry);
  const vec3 death = vehicle.position;
  last_saved_from_.reset();
  if (const auto index = find_respawn(entries_, death, tuning, asks ? &world : nullptr)) {
    const vec3 position = entries_[*index];
    const bool has_newer = *index + 1 < entries_.size();
    heading_ = heading_along(has_newer ? entries_[*index + 1] - position : vec3(0), vehicle);
    entries_.resize(*index);
    return {position, Respawn::Source::kList};
  }
  heading_ = heading_along(vec3(0), vehicle);
  if (!last_good_ || rules_.has(Defect::kRespawnLoop)) return {death};
  const bool lost = !rules_.has(Defect::kNanPoison) && has_nan(death);
  const bool would_loop = vehicle.underwater > 0 || out_of_area(death, tuning) || lost;
  if (would_loop || (asks && hazard_at(death, world, tuning) != nullptr &&
                     hazard_at(*last_good_, world, tuning) == nullptr))
    return {*last_good_, Respawn::Source::kLastGood};
  return {death};
}

}  // namespace respawn::fuel
