#include "harness/model/list_model.h"

namespace respawn::harness {
namespace {

/// Which of lines 3 to 5 refuses `point`, or null.
const char* refusal(vec3 point, const VehicleState& vehicle, const World& world) {
  if (const char* bad = bad_state(vehicle)) return bad;
  if (world.is_colliding(vehicle.position, point)) return "something is in the way";
  if (!world.exists(vehicle.position)) return "the world does not exist here";
  return nullptr;
}

}  // namespace

const char* bad_state(const VehicleState& vehicle) {
  if (out_of_area(vehicle.position)) return "the vehicle is out of area";
  if (vehicle.up.y < 0) return "the vehicle is upside down";
  if (!vehicle.all_wheels_down) return "not every wheel is down";
  if (vehicle.velocity.y < -30) return "the vehicle falls faster than 30 m/s";
  if (vehicle.steepness < 0.81900001f) return "the ground is too steep";
  if (vehicle.forward.y > 0.5f) return "the nose is too high";
  if (vehicle.forward.y < -0.70700002f) return "the nose is too low";
  if (vehicle.underwater > 0) return "the vehicle is in water";
  return nullptr;
}

bool is_finite(const VehicleState& vehicle) {
  return is_finite(vehicle.position) && is_finite(vehicle.forward) && is_finite(vehicle.up) &&
         is_finite(vehicle.velocity) && std::isfinite(vehicle.steepness) &&
         std::isfinite(vehicle.underwater);
}

std::array<vec3, 3> save_points(const VehicleState& vehicle) {
  return {vehicle.position, vehicle.position + vehicle.forward * 5.0f,
          vehicle.position + vehicle.forward * 10.0f};
}

TickReport ListModel::tick(const VehicleState& vehicle, const World& world) {
  TickReport report;
  if (wrapped()) {
    report.skipped = "the game has crashed";
    return report;
  }
  if (!rules_.has(Defect::kNanPoison) && !is_finite(vehicle)) {
    report.skipped = "the vehicle's state is not finite";
    return report;
  }
  if (!entries_.empty() && sed(vehicle.position, entries_.back()) > square(1000)) {
    entries_.clear();
    last_saved_from_.reset();
    report.cleared = true;
  }
  if (refusal(vehicle.position, vehicle, world) == nullptr) last_good_ = vehicle.position;
  if (gated(vehicle.position)) {
    report.skipped = "the vehicle is under 5 m from where it last saved";
    return report;
  }
  const std::array<vec3, 3> points = save_points(vehicle);
  for (std::size_t i = 0; i < points.size(); ++i) {
    report.attempts[i] = attempt(points[i], vehicle, world);
    if (!report.attempts[i].saved) continue;
    append(points[i]);
    last_saved_from_ = vehicle.position;
  }
  return report;
}

Attempt ListModel::attempt(vec3 point, const VehicleState& vehicle, const World& world) const {
  if (wrapped()) return {false, "the game reads entry -1"};
  if (entries_.empty()) {
    if (rules_.has(Defect::kBadFirstSave)) return {true, "the list is empty: nothing is checked"};
  } else if (!far_enough_from_newest(point)) {
    return {false, "it is too near the newest entry"};
  }
  if (const char* why = refusal(point, vehicle, world)) return {false, why};
  const bool at_the_vehicle = sed(point, vehicle.position) <= square(1);
  if (!at_the_vehicle && point.y - world.ground_y(point) > 50) {
    return {false, "it is over 50 m above the ground"};
  }
  if (!rules_.has(Defect::kUncheckedProjection)) {
    if (out_of_area(point)) return {false, "it is out of area"};
    if (world.is_water(point)) return {false, "it is in water"};
  }
  return {true, "it passed every check"};
}

bool ListModel::far_enough_from_newest(vec3 point) const {
  const float distance = sed(point, entries_.back());
  if (rules_.epsilon > 0 && !rules_.has(Defect::kStationarySave)) {
    return distance > square(10 + rules_.epsilon);
  }
  return distance >= square(10);
}

bool ListModel::gated(vec3 position) const {
  if (rules_.has(Defect::kStationarySave) || rules_.epsilon > 0) return false;
  return !entries_.empty() && last_saved_from_ && sed(position, *last_saved_from_) < square(5);
}

void ListModel::append(vec3 point) {
  if (!rules_.has(Defect::kSizeOverflow) && entries_.size() == rules_.capacity) {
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

std::optional<std::size_t> find_respawn(const std::deque<vec3>& entries, vec3 death) {
  std::optional<std::size_t> farthest;
  float greatest = -1;
  for (std::size_t i = entries.size(); i-- > 0;) {
    const float distance = sed(entries[i], death);
    if (!(distance < square(100))) break;
    if (distance > greatest) {
      greatest = distance;
      farthest = i;
    }
  }
  return farthest;
}

Respawn ListModel::respawn(const VehicleState& vehicle) {
  last_saved_from_.reset();
  if (const std::optional<std::size_t> index = find_respawn(entries_, vehicle.position)) {
    const vec3 position = entries_[*index];
    entries_.resize(*index);
    return {position, Respawn::Source::kList};
  }
  const bool lost = !rules_.has(Defect::kNanPoison) && has_nan(vehicle.position);
  const bool unsafe = vehicle.underwater > 0 || out_of_area(vehicle.position) || lost;
  if (unsafe && last_good_ && !rules_.has(Defect::kRespawnLoop)) {
    return {*last_good_, Respawn::Source::kLastGood};
  }
  return {vehicle.position, Respawn::Source::kDeathPosition};
}

}  // namespace respawn::harness
