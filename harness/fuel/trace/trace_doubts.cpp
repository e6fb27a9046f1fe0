#include "harness/fuel/trace/trace_doubts.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "harness/fuel/model/geometry.h"

namespace respawn::fuel {
namespace {

constexpr double kFastestVehicle = 150;
constexpr double kCrawl = 0.15;
constexpr double kSparseSeconds = 8;
constexpr double kStride = 2;

}  // namespace

void Doubts::add(double time, const VehicleState& vehicle) {
  if (!is_finite(vehicle.position)) return;
  const glm::dvec3 position(vehicle.position);
  const glm::dvec3 step = position - std::exchange(position_, position);
  const double dt = time - std::exchange(time_, time);
  if (vehicle.on_ground) low_ = glm::min(low_, position), high_ = glm::max(high_, position);
  outside_ += std::max(std::abs(position.x), std::abs(position.z)) > tuning_.area_extent;
  if (rows_++ == 0) return;
  seconds_ += dt;
  timed_ += dt > 0;
  sparse_ += dt >= kSparseSeconds;
  const double length = glm::length(step);
  if (length == 0) return;
  const bool turns_back = glm::dot(step, std::exchange(step_, step)) < 0;
  ++moves_;
  turns_back_ += turns_back;
  strides_ += length > kStride;
  jumps_ += length > kStride && (turns_back || dt == 0);
  if (vehicle.on_ground) travel_ += glm::abs(step);
  if (dt == 0) return;
  path_ += length;
  seconds_moving_ += dt;
  if (length > dt) add_motion(step / dt, vehicle.velocity);
}

void Doubts::add_motion(glm::dvec3 motion, glm::dvec3 given) {
  const double speed = glm::length(motion);
  const double ratio = glm::length(given) / speed;
  ++brisk_;
  too_fast_ += speed > kFastestVehicle;
  other_speed_ += ratio > 1.7 || ratio < 0.5;
  if (!(std::abs(ratio - 1) < 0.2)) return;
  ++same_speed_;
  astray_ += glm::dot(given, motion) < 0.9 * ratio * speed * speed;
}

bool Doubts::has_unit(Field field) const {
  const TraceColumn* column = layout_.find(field);
  return column == nullptr || column->has_unit ||
         (field == Field::kTime ? layout_.times == TraceLayout::Times::kDates
                                : layout_.places == TraceLayout::Places::kDegrees);
}

std::string Doubts::of_time() const {
  if (has_unit(Field::kTime) || timed_ == 0) return "";
  const double apart = seconds_ / static_cast<double>(timed_);
  if (time_ > 3e4 && time_ < 8e4 && (apart < 2e-4 || path_ > 2e5 * seconds_))
    return "t looks like a spreadsheet's dates; if it is in days, give --time-unit d";
  if (sparse_ < 3 || 2 * sparse_ <= timed_) return "";
  return fmt::format("the rows are {:.4g} s apart; if t is not in seconds, give --time-unit {}",
                     apart,
                     apart < 4e3   ? "ms"
                     : apart < 4e6 ? "us"
                                   : "ns");
}

std::string Doubts::of_speed() const {
  const double speed = path_ > 0 ? path_ / seconds_moving_ : 0;
  if (too_fast_ >= 2 && 2 * too_fast_ > brisk_ && !options_.speed &&
      !(has_unit(Field::kX) && has_unit(Field::kTime))) {
    return fmt::format(
        "the vehicle moves at {:.0f} m/s; {}", speed,
        has_unit(Field::kX) ? "t must be in seconds"
        : speed < 100 * kFastestVehicle
            ? "if the lengths are in centimetres, give --unit cm (or dm, mm or ft)"
            : "if the lengths are in millimetres, give --unit mm; t must be in seconds");
  }
  if (moves_ < 5 || 10 * turns_back_ > moves_ || (options_.speed ? path_ > 1 : speed > kCrawl))
    return "";
  std::vector<std::string> ways;
  if (!has_unit(Field::kTime)) ways.emplace_back("--time-unit ms if t is in milliseconds");
  if (!has_unit(Field::kX))
    ways.emplace_back(
        "--unit km for kilometres, or --columns longitude=NAME,latitude=NAME for degrees");
  return ways.empty() ? ""
                      : fmt::format("the vehicle moves only {:.3g} m in all; give {}", path_,
                                    joined(ways, ", or "));
}

std::string Doubts::of_degrees() const {
  const glm::dvec3 range = high_ - low_;
  if (layout_.places != TraceLayout::Places::kPlain || !options_.unit.empty() || moves_ < 5)
    return "";
  if (!layout_.unused_degrees.empty() && glm::length(range) < 100) {
    return fmt::format(
        "x, y and z stay within {:.0f} m, so they may not be the position; {} takes the degrees",
        std::ceil(glm::length(range)), layout_.unused_degrees);
  }
  // A degree is 100 km, so two axes that are degrees all but stand still, though steadily.
  const double most = 2e-3 * (options_.speed ? static_cast<double>(moves_) : seconds_);
  for (const int other : {1, 2}) {
    const double extent = std::hypot(range.x, range[other]);
    const double way = std::hypot(travel_.x, travel_[other]);
    const bool is_steady = way < extent * std::min(10.0, static_cast<double>(moves_) / 4);
    const auto [near, far] = std::minmax({std::abs(position_.x), std::abs(position_[other])});
    if (near > 0.01 && near <= 90 && far <= 180 && way > 0 && way < most && is_steady &&
        travel_[3 - other] < 1e3 * most)
      return "the positions look like degrees; if so, give --columns longitude=NAME,latitude=NAME";
  }
  return "";
}

std::string Doubts::of_height() const {
  if (options_.z_up || layout_.z_up || layout_.find(Field::kGroundY) != nullptr) return "";
  const glm::dvec3 range = high_ - low_;
  const bool steep = travel_.y > 0.3 * std::hypot(travel_.x, travel_.z) && 2 * range.y > range.z;
  if (!(steep && range.y > 3) && !(range.y > 10 && range.y > 10 * range.z)) return "";
  return fmt::format(
      "y is read as the height, but varies by {:.0f} m, and z by {:.0f} m; if z is up, give --up "
      "z, "
      "or --up -z if it points down",
      range.y, range.z);
}

std::string Doubts::of_velocity(const std::string& file) const {
  const TraceColumn* velocity = layout_.find(Field::kVelocityX);
  if (velocity == nullptr || velocity->requested) return "";
  constexpr std::string_view kAdvice =
      "give --columns velocity=none to derive the velocity, or name them to use them";
  if (astray_ >= 3 && 3 * astray_ > same_speed_ && same_speed_ > other_speed_) {
    const std::string doubt = fmt::format(
        "{} and its neighbours do not point along the motion, so they seem to be in the car's "
        "frame; {}",
        velocity->name, kAdvice);
    if (velocity->has_our_name) return doubt;
    throw InputError(file, layout_.header.line, doubt);
  }
  if (other_speed_ < 3 || 2 * other_speed_ <= brisk_) return "";
  return fmt::format("{} and its neighbours are not the speed of the motion in m/s; {}",
                     velocity->name, kAdvice);
}

std::vector<std::string> Doubts::conclude(const std::string& file) const {
  // Every other sign would follow from one of these three.
  for (const std::string& doubt : {of_time(), of_degrees()}) {
    if (!doubt.empty()) return {doubt};
  }
  if (jumps_ >= 3 && 3 * jumps_ > strides_) {
    return {fmt::format(
        "in {} the position jumps back, or with no time passing; if the file has several vehicles, "
        "give --select COLUMN=VALUE, or if it has a finer clock, --columns t=NAME",
        count_of(jumps_, "row", "rows"))};
  }
  std::vector<std::string> all{of_speed(), of_height(), of_velocity(file)};
  if (all[0].empty() && (outside_ >= 200 || (rows_ >= 3 && 2 * outside_ > rows_))) {
    all.push_back(
        fmt::format("{} rows are out of area; check --unit, or give --columns "
                    "easting=NAME,northing=NAME to measure map "
                    "coordinates from the first row, or --set area_extent=N for a larger world",
                    with_commas(outside_)));
  }
  std::erase(all, "");
  return all;
}

}  // namespace respawn::fuel
