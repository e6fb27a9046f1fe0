#include "harness/fuel/trace/plausibility.h"

#include <glm/common.hpp>
#include <utility>

namespace respawn::fuel {

void PlausibilityCheck::add(const TraceRow& row, const VehicleState& vehicle) {
  constexpr double kMaxSpeed = 150, kSparseSeconds = 8, kPastTheBorder = 1000;
  if (!is_finite(vehicle.position)) return;
  const glm::dvec3 position(vehicle.position), velocity(vehicle.velocity);
  const glm::dvec3 step = position - std::exchange(position_, position);
  const glm::dvec3 mean_velocity = (velocity + std::exchange(velocity_, velocity)) / 2.0;
  const double dt = row.time - std::exchange(time_, row.time);
  if (vehicle.on_ground) low_ = glm::min(low_, position), high_ = glm::max(high_, position);
  // A vehicle that has been in the area may really drive over the border.
  const double beyond = std::max(std::abs(position.x), std::abs(position.z)) - tuning_.area_extent;
  outside_.add(beyond > (outside_.hits == outside_.total ? 0 : kPastTheBorder));
  if (outside_.total == 1 || clears(row.event)) {
    moved_at_ = row.time;
    return;
  }
  seconds_ += dt;
  if (dt > 0) sparse_.add(dt >= kSparseSeconds);
  compare_velocity(step, mean_velocity * dt, dt);
  const double length = glm::length(step);
  if (length == 0) return;
  turning_back_.add(glm::dot(step, std::exchange(step_, step)) < 0);
  in_two_places_.add(dt == 0 && length > 2);
  if (vehicle.on_ground) travel_ += glm::abs(step), climbing_.add(step.y > 0.8 * length);
  path_ += length;
  seconds_moving_ += dt;
  // Since the last move, as a logger may repeat a position until it has a new one.
  const double speed = length / (row.time - std::exchange(moved_at_, row.time));
  const double kept_up = std::min(speed, std::exchange(speed_, speed));  // which a jump is not
  if (dt > 0 && speed > 1) too_fast_.add(kept_up > kMaxSpeed);
}

// Over half a second or more, so that the rounding of positions does not matter.
void PlausibilityCheck::compare_velocity(glm::dvec3 step, glm::dvec3 by_velocity, double dt) {
  const TraceColumn* column = layout_.find(Field::kVelocityX);
  if (column == nullptr || column->requested) return;
  stretch_ += step;
  stretch_by_velocity_ += by_velocity;
  if ((stretch_seconds_ += dt) < 0.5) return;
  const glm::dvec3 moved = std::exchange(stretch_, {}),
                   said = std::exchange(stretch_by_velocity_, {});
  if (glm::length(moved) < std::exchange(stretch_seconds_, 0)) return;
  const double ratio = glm::length(said) / glm::length(moved);
  const bool same_speed = ratio > 0.6 && ratio < 1.5;
  const bool same_way = glm::dot(said, moved) > 0.8 * glm::length(said) * glm::length(moved);
  // Under our own names, one that is unlike the motion in both ways was written so on purpose.
  other_velocity_.add(column->has_our_name ? same_speed != same_way : !same_speed || !same_way);
}

bool PlausibilityCheck::has_unit(Field field) const {
  return layout_.find(field) == nullptr || layout_.find(field)->has_unit;
}

// A degree is 100 km, so two axes in degrees all but stand still, while the height may not.
bool PlausibilityCheck::looks_like_degrees() const {
  const auto moves = static_cast<double>(turning_back_.total);
  const double seconds = options_.speed ? moves : seconds_moving_;
  return std::ranges::any_of(std::array{1, 2}, [&](int other) {
    const double way = std::hypot(travel_.x, travel_[other]);
    const double extent = std::hypot(high_.x - low_.x, high_[other] - low_[other]);
    const auto [near, far] = std::minmax({std::abs(position_.x), std::abs(position_[other])});
    return near > 0.01 && near <= 90 && far <= 180 && way > 5e-6 * seconds &&
           way < 2e-3 * seconds && travel_[3 - other] < 2 * seconds &&
           way < extent * std::min(10.0, moves / 4);
  });
}

// In this order, since each mistake also gives the signs of those after it.
std::optional<PlausibilityCheck::Doubt> PlausibilityCheck::first_doubt() const {
  constexpr double kCrawl = 0.15, kRoadSpeed = 8;
  if (layout_.may_have_vehicles && in_two_places_.is_over_one_in(3) &&
      turning_back_.is_over_one_in(20))
    return Doubt{"the vehicle is in several places at once", "--select COLUMN=VALUE",
                 "--columns vehicle=none"};

  const double speed = seconds_moving_ > 0 ? path_ / seconds_moving_ : 0;
  const double apart = sparse_.total > 0 ? seconds_ / static_cast<double>(sparse_.total) : 1;
  const bool is_steady = turning_back_.total >= 5 && !turning_back_.is_over_one_in(10);
  // One that creeps more slowly, or only settles on its springs, is parked.
  const bool crawls = is_steady && speed < kCrawl && speed > 1e-3 && travel_.x > path_ / 100;
  const bool knows_time = has_unit(Field::kTime);
  const bool knows_lengths = has_unit(Field::kX) || layout_.places == TraceLayout::Places::kDegrees;
  if (!knows_time && time_ > 3e4 && time_ < 8e4 && (apart < 2e-4 || speed > 2e5))
    return Doubt{"t looks like a spreadsheet's dates", "--time-unit d", "--time-unit s"};
  const bool is_sparse = sparse_.is_over_one_in(2) && speed < (knows_lengths ? kCrawl : kRoadSpeed);
  if (!knows_time && (is_sparse || (crawls && apart >= 2))) {
    return Doubt{fmt::format("the rows are {:.4g} s apart", apart),
                 apart < 4e3 ? "--time-unit ms" : "--time-unit us (or ns)", "--time-unit s"};
  }

  const bool is_confirmed = options_.unit == "m";
  if (!is_confirmed && too_fast_.is_over_one_in(2) && !options_.speed &&
      !(knows_lengths && knows_time)) {
    return Doubt{fmt::format("the vehicle moves at {:.0f} m/s", speed),
                 speed < 15'000 ? "--unit cm (or dm, mm or ft)" : "--unit mm (or cm)"};
  }
  if (!is_confirmed && layout_.may_be_radians && is_steady && speed < 1.5)
    return Doubt{"the vehicle crawls across the Atlantic", "headings such as 'lat (rad)'"};
  if (!knows_lengths && !layout_.unused_degrees.empty() && turning_back_.total >= 5 &&
      glm::length(high_ - low_) < 100)
    return Doubt{"x, y and z stay within 100 m, beside degrees", layout_.unused_degrees};
  if (!knows_lengths && looks_like_degrees())
    return Doubt{"the positions look like degrees", "--columns longitude=NAME,latitude=NAME"};
  if (!knows_lengths && options_.time_unit != "s" &&
      (options_.speed ? is_steady && path_ < 1 : crawls))
    return Doubt{fmt::format("the vehicle moves only {:.3g} m", path_),
                 "--unit km or --time-unit ms"};

  const glm::dvec3 range = high_ - low_;
  const bool knows_up = options_.z_up || layout_.z_up || layout_.find(Field::kGroundY) != nullptr;
  const bool is_steep = travel_.y > 0.2 * std::hypot(travel_.x, travel_.z) && 2 * range.y > range.z;
  const bool climbs_walls = climbing_.is_over_one_in(100) && range.y > 10 * range.z;
  if (!knows_up && range.y > 3 && (is_steep || climbs_walls)) {
    return Doubt{
        fmt::format("the height y varies by {:.0f} m, and z by {:.0f} m", range.y, range.z),
        "--up z, or --up -z if z points down", "--up y"};
  }
  if (other_velocity_.is_over_one_in(3)) {
    return Doubt{
        "the velocity does not follow the motion, as if in the car's frame or another unit",
        "--columns velocity=none to derive it",
        fmt::format("--columns velocity_x={}", layout_.find(Field::kVelocityX)->index + 1)};
  }
  if (!is_confirmed && !options_.area_is_set &&
      (outside_.is_over_one_in(2) || outside_.hits >= 200)) {
    return Doubt{with_commas(outside_.hits) + " rows are out of area",
                 "the right --unit, --columns easting=NAME,northing=NAME for map coordinates, or "
                 "--set area_extent=N for a larger world"};
  }
  return std::nullopt;
}

void PlausibilityCheck::conclude(const std::string& file) const {
  const std::optional<Doubt> doubt = first_doubt();
  if (!doubt) return;
  throw InputError(
      file, fmt::format("{}, so the file seems misread; give {}. If it is right as read, give {}",
                        doubt->sign, doubt->remedy, doubt->confirmation));
}

}  // namespace respawn::fuel
