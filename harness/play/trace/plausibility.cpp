#include "harness/play/trace/plausibility.h"

#include <glm/common.hpp>

namespace respawn::fuel {

/// No game logs this seldom.
constexpr double kSparseSeconds = 4;

void PlausibilityCheck::add(const TraceRow& row, const VehicleState& vehicle) {
  constexpr double kFarOutside = 1000, kNearGround = 5;
  constexpr float kAlongZ = 0.9f;
  if (!is_finite(vehicle.position)) return;
  const glm::dvec3 position(vehicle.position), velocity(vehicle.velocity);
  const glm::dvec3 step = position - position_;
  const glm::dvec3 mean_velocity = (velocity + velocity_) / 2.0;
  const double dt = row.time - time_;
  position_ = position;
  velocity_ = velocity;
  time_ = row.time;
  low_ = glm::min(low_, position);
  high_ = glm::max(high_, position);
  // A vehicle that has been in the area may really drive over the border.
  const double beyond = std::max(std::abs(position.x), std::abs(position.z)) - tuning_.area_extent;
  const bool was_inside = outside_.hits < outside_.total;
  outside_.add(beyond > (was_inside ? kFarOutside : 0));
  if (outside_.total == 1 || clears(row.event)) {
    moved_at_ = row.time;
    return;
  }
  seconds_ += dt;
  if (dt > 0) sparse_.add(dt >= kSparseSeconds);
  compare_velocity(step, mean_velocity * dt, dt);
  if (step == glm::dvec3(0)) return;
  const bool y_follows_ground =
      std::abs(position.y - row.value_or(Field::kGroundY, NAN)) < kNearGround;
  add_move(step, dt, vehicle.on_ground && !y_follows_ground);
  wrecked_.add(vehicle.damage > 1);
  upright_in_z_.add(std::max(std::abs(vehicle.up.z), std::abs(vehicle.normal.z)) > kAlongZ);
}

void PlausibilityCheck::add_move(glm::dvec3 step, double dt, bool judges_slope) {
  constexpr double kMaxSpeed = 150, kSpeedOfSound = 343, kHeldSeconds = 5, kLeapMetres = 2;
  constexpr double kSloping = 0.2, kSteep = 0.5;  // the rise over the length
  // This counts from the last move, as a logger may repeat a position until it has a new one.
  const double seconds = time_ - moved_at_;
  const double length = glm::length(step), speed = length / seconds, climb = step.y / seconds;
  const bool stays_too_fast = std::min(speed, speed_) > kMaxSpeed;
  const bool reverses = glm::dot(step, step_) < 0;
  // A fall, a landing or a respawn changes the rate of climb faster than a hill does.
  const bool climbs_steadily = std::abs(climb - climb_) < kGravity / 2 * seconds;
  moved_at_ = time_;
  speed_ = speed;
  step_ = step;
  climb_ = climb;
  path_ += length;
  travel_ += glm::abs(step);
  seconds_moving_ += dt;
  reversing_.add(reverses);
  if (dt > 0 && speed > 1) too_fast_.add(stays_too_fast);
  // Only over the ground, since a fall through the world gets as fast.
  const bool is_supersonic = stays_too_fast && std::hypot(step.x, step.z) > kSpeedOfSound * seconds;
  supersonic_seconds_ = is_supersonic ? supersonic_seconds_ + seconds : 0;
  if (seconds > 0 && supersonic_seconds_ > kHeldSeconds) supersonic_speed_ = speed;
  leaping_.add(length > kLeapMetres && (dt == 0 || stays_too_fast));
  if (length > kLeapMetres) leaping_back_.add(reverses);
  if (!climbs_steadily || !judges_slope) return;
  sloping_.add(std::abs(step.y) > kSloping * length);
  steep_.add(std::abs(step.y) > kSteep * length);
}

void PlausibilityCheck::compare_velocity(glm::dvec3 step, glm::dvec3 by_velocity, double dt) {
  constexpr double kMinSeconds = 0.5;  // so that the rounding of positions does not matter
  constexpr double kMinSpeed = 1, kMinRatio = 0.6, kMaxRatio = 1.5, kMinCosine = 0.8;
  const TraceColumn* column = layout_.find(Field::kVelocityX);
  if (column == nullptr || column->requested) return;
  stretch_.by_position += step;
  stretch_.by_velocity += by_velocity;
  stretch_.seconds += dt;
  if (stretch_.seconds < kMinSeconds) return;
  const auto [moved, said, seconds] = stretch_;
  stretch_ = {};
  if (glm::length(moved) < kMinSpeed * seconds) return;
  const double ratio = glm::length(said) / glm::length(moved);
  const bool same_speed = ratio > kMinRatio && ratio < kMaxRatio;
  const bool same_way = glm::dot(said, moved) > kMinCosine * glm::length(said) * glm::length(moved);
  // Under our own names, one that is unlike the motion in both ways was written so on purpose.
  other_velocity_.add(column->has_our_name ? same_speed != same_way : !same_speed || !same_way);
}

// A degree is 100 km, so x and the axis `north` creep steadily, while the height moves in metres.
bool PlausibilityCheck::looks_like_degrees(int north, int up) const {
  constexpr double kMinDegreesASecond = 5e-6, kMaxDegreesASecond = 2e-3, kMaxClimb = 2;
  const auto moves = static_cast<double>(reversing_.total);
  const double seconds = options_.speed ? moves : seconds_moving_;
  const double way = std::hypot(travel_.x, travel_[north]);
  const double extent = std::hypot(high_.x - low_.x, high_[north] - low_[north]);
  const auto [near, far] = std::minmax({std::abs(position_.x), std::abs(position_[north])});
  const bool fits_degrees = near > 0.01 && near <= 90 && far <= 180;
  const bool creeps = way > kMinDegreesASecond * seconds && way < kMaxDegreesASecond * seconds &&
                      travel_[up] < kMaxClimb * seconds;
  // The jitter of a vehicle at rest also creeps, but it gets nowhere.
  const bool gets_somewhere = way < extent * std::min(10.0, moves / 4);
  return fits_degrees && creeps && gets_somewhere;
}

std::optional<std::string> PlausibilityCheck::sign_of_z_up() const {
  constexpr double kMinPath = 50, kMinHeightRange = 10;
  if (upright_in_z_.is_over_one_in(2) && path_ > kMinPath)
    return "the vehicle drives with its roof or the ground's normal along z";
  const glm::dvec3 range = high_ - low_;
  const bool slopes_for_long = sloping_.is_over_one_in(2) || steep_.is_over_one_in(5);
  const bool y_looks_horizontal = (slopes_for_long && 2 * range.y > range.z) ||
                                  (steep_.is_over_one_in(50) && range.y > 10 * range.z);
  if (range.y > kMinHeightRange && y_looks_horizontal)
    return fmt::format("the height y varies by {:.0f} m, and z by {:.0f} m", range.y, range.z);
  return std::nullopt;
}

// The order matters, since each mistake also gives the signs of those after it.
std::optional<PlausibilityCheck::Misreading> PlausibilityCheck::likely_misreading() const {
  constexpr double kCrawl = 0.15, kWalk = 1.5, kRoadSpeed = 8, kMaxSpeedInCm = 15'000;
  constexpr double kShortFileSeconds = 900;
  constexpr std::uint64_t kFewMoves = 5, kManyRows = 200;
  const glm::dvec3 range = high_ - low_;
  if (layout_.may_have_vehicles && leaping_.is_over_one_in(3) && leaping_back_.is_over_one_in(20))
    return Misreading{"the rows leap between several vehicles", "--select COLUMN=VALUE",
                      "--columns vehicle=none"};

  const double speed = seconds_moving_ > 0 ? path_ / seconds_moving_ : 0;
  const double apart = sparse_.total > 0 ? seconds_ / static_cast<double>(sparse_.total) : 1;
  const bool is_steady = reversing_.total >= kFewMoves && !reversing_.is_over_one_in(10);
  const bool in_degrees = layout_.coordinates == Coordinates::kDegrees;
  const bool knows_time = has_unit(Field::kTime), knows_lengths = has_unit(Field::kX) || in_degrees;
  // A spreadsheet counts days from 1900, so these are the years 1982 to 2119.
  const bool may_be_days = time_ > 3e4 && time_ < 8e4;
  const bool is_too_quick_for_seconds = apart < 2e-4 || speed > 2e5;
  if (!knows_time && may_be_days && is_too_quick_for_seconds)
    return Misreading{"t looks like a spreadsheet's dates", "--time-unit d", "--time-unit s"};
  if (!knows_lengths && (looks_like_degrees(1, 2) || looks_like_degrees(2, 1)))
    return Misreading{"the positions look like degrees", "--columns longitude=NAME,latitude=NAME"};
  const bool crawls = is_steady && speed < kCrawl && apart >= 1 && glm::length(range) > 1;
  // Sparse rows are right in a GPS log, in a file too short to be milliseconds, or at a road's
  // speed.
  const bool may_be_sparse =
      in_degrees || seconds_ < kShortFileSeconds ||
      (knows_lengths ? speed > kCrawl : speed > kRoadSpeed && sparse_.total < kManyRows);
  if (!knows_time && (crawls || (sparse_.is_over_one_in(2) && !may_be_sparse))) {
    const char* remedy = apart < 2 ? "--time-unit ms or --unit km" : "--time-unit ms";
    if (apart >= 1000 * kSparseSeconds) remedy = "--time-unit us or ns";
    return Misreading{fmt::format("the rows are {:.4g} s apart, at {:.3g} m/s", apart, speed),
                      remedy, "--time-unit s"};
  }

  const bool is_confirmed = options_.unit == "m";
  const std::optional<double> excessive_speed =
      too_fast_.is_over_one_in(2) ? speed : supersonic_speed_;
  if (!is_confirmed && excessive_speed && !options_.speed && !(knows_lengths && knows_time)) {
    return Misreading{
        fmt::format("the vehicle moves at {:.0f} m/s", *excessive_speed),
        *excessive_speed < kMaxSpeedInCm ? "--unit cm (or dm, mm or ft)" : "--unit mm (or cm)"};
  }
  if (!is_confirmed && layout_.may_be_radians && is_steady && speed < kWalk)
    return Misreading{"the longitude and latitude look like radians",
                      "headings such as 'lat (rad)'"};
  if (!knows_lengths && !layout_.unused_degrees.empty() && reversing_.total >= kFewMoves &&
      glm::length(range) < 100)
    return Misreading{"x, y and z stay within 100 m, beside degrees", layout_.unused_degrees};

  const bool knows_up = options_.z_up || layout_.z_up;
  if (const std::optional<std::string> sign = sign_of_z_up(); sign && !knows_up)
    return Misreading{*sign, "--up z, or --up -z if z points down", "--up y"};
  const auto naming = [&](Field field) {
    return fmt::format("--columns {}={}", kFields[field], layout_.find(field)->index + 1);
  };
  if (other_velocity_.is_over_one_in(3)) {
    return Misreading{"the velocity is not the motion's, as if in the car's frame or another unit",
                      "--columns velocity=none to derive it", naming(Field::kVelocityX)};
  }
  if (wrecked_.is_over_one_in(4) && !has_unit(Field::kDamage) &&
      !layout_.find(Field::kDamage)->requested)
    return Misreading{"the vehicle drives on with a damage over 1", "the heading 'damage (%)'",
                      naming(Field::kDamage)};
  if (is_confirmed || options_.area_is_set ||
      !(outside_.is_over_one_in(2) || outside_.hits >= kManyRows))
    return std::nullopt;
  return Misreading{
      with_commas(outside_.hits) + " rows are out of area",
      "the right --unit, --columns easting=NAME,northing=NAME for map coordinates, or "
      "--set area_extent=N for a larger world"};
}

}  // namespace respawn::fuel
