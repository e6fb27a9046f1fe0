#include "harness/play/soak/journey.h"

#include <algorithm>

namespace respawn::fuel {
namespace {

using glm::dvec3;

constexpr double kDt = 1.0 / Journey::kFramesASecond;
constexpr double kAcceleration = 6;
constexpr double kRollSeconds = 3;

double hills(double x, double z) {
  return 400 + 60 * std::sin(x / 900 + z / 2300) + 20 * std::sin(z / 310 - x / 770);
}

}  // namespace

// One round lake in each square of 2 km, at a place that the square's number decides.
bool Landscape::is_water(vec3 at) const {
  constexpr double kSquare = 2000;
  constexpr double kRadius = 40;
  const double column = std::floor(at.x / kSquare);
  const double row = std::floor(at.z / kSquare);
  // A cheap hash of the square, which keeps the lake off its edges.
  const auto scatter = [&](double a, double b) {
    const double mixed = column * a + row * b + column * row * 0.1372;
    return 0.05 + 0.9 * (mixed - std::floor(mixed));
  };
  const dvec3 centre((column + scatter(0.7548, 0.5698)) * kSquare, 0,
                     (row + scatter(0.3247, 0.8191)) * kSquare);
  return flat_distance(centre, at) < kRadius;
}

Journey::Journey(const RoadMap& map, std::uint64_t seed)
    : junctions_(map.junctions()),
      random_(seed),
      from_(map.junction_at(random_.between(0, 1))),
      to_(from_) {
  turn_at_junction();
}

void Journey::turn_at_junction() {
  const std::vector<std::uint32_t>& exits = junctions_[to_].neighbours;
  std::size_t exit = random_.below(exits.size());
  // Only a dead end turns a vehicle round.
  while (exits[exit] == from_ && exits.size() > 1) exit = random_.below(exits.size());
  from_ = to_;
  to_ = exits[exit];
  piece_length_ = flat_distance(junctions_[from_].position, junctions_[to_].position);
}

void Journey::change_phase() {
  phase_start_ = input_.time;
  if (phase_ != Phase::kCruise) {
    phase_ = Phase::kCruise;
    wanted_speed_ = random_.between(10, 60);
    phase_end_ = phase_start_ + random_.between(60, 300);
    return;
  }
  phase_ = std::array{Phase::kStop, Phase::kJump, Phase::kRollOver}[random_.below(3)];
  if (phase_ == Phase::kStop) {
    wanted_speed_ = 0;
    phase_end_ = phase_start_ + random_.between(15, 60);
  } else {
    phase_end_ = phase_start_ + (phase_ == Phase::kJump ? random_.between(1, 3) : kRollSeconds);
  }
}

void Journey::travel(double distance) {
  along_ += distance;
  while (along_ >= piece_length_) {
    along_ -= piece_length_;
    turn_at_junction();
  }
}

void Journey::pose(double distance) {
  const dvec3 from = junctions_[from_].position;
  const dvec3 step = (junctions_[to_].position - from) / piece_length_;
  dvec3 position = from + step * along_;
  if (std::isnan(position.y)) position.y = hills(position.x, position.z);
  if (distance > 0 && frames_ > 0) slope_ = (position.y - height_) / distance;
  height_ = position.y;
  landscape_.road_height = static_cast<float>(height_);

  const dvec3 forward = glm::normalize(dvec3(step.x, slope_, step.z));
  const dvec3 normal = glm::normalize(dvec3(-slope_ * step.x, 1, -slope_ * step.z));
  dvec3 velocity = dvec3(step.x, slope_, step.z) * speed_;
  dvec3 up = normal;
  const double since = input_.time - phase_start_;
  if (phase_ == Phase::kJump) {
    position.y += kGravity / 2 * since * (phase_end_ - input_.time);
    velocity.y += kGravity / 2 * (phase_end_ - input_.time - since);
  }
  if (phase_ == Phase::kRollOver) {
    // A slow vehicle comes to lie on its side, a fast one on its roof.
    const double angle = std::min(since + kDt, 1.0) * (wanted_speed_ < 35 ? 1.6 : 3.1);
    up = normal * std::cos(angle) + glm::cross(forward, normal) * std::sin(angle);
  }

  VehicleState& vehicle = input_.vehicle;
  vehicle = {
      .position = position, .forward = forward, .up = up, .velocity = velocity, .normal = normal};
  vehicle.steepness = vehicle.normal.y;
  vehicle.underwater = landscape_.is_water(vehicle.position) ? 1 : 0;
  vehicle.on_ground = phase_ != Phase::kJump;
  vehicle.all_wheels_down = phase_ == Phase::kCruise || phase_ == Phase::kStop;
}

void Journey::advance() {
  input_.time = static_cast<double>(frames_) * kDt;
  input_.dt = frames_ == 0 ? 0 : static_cast<float>(kDt);
  if (input_.time >= phase_end_) change_phase();
  speed_ += std::clamp(wanted_speed_ - speed_, -kAcceleration * kDt, kAcceleration * kDt);
  if (std::abs(wanted_speed_ - speed_) < 1e-9) speed_ = wanted_speed_;
  travel(speed_ * kDt);
  pose(speed_ * kDt);
  ++frames_;
}

bool Journey::in_hazard(const Tuning& tuning) const {
  return phase_ == Phase::kRollOver || input_.vehicle.underwater > 0 ||
         out_of_area(input_.vehicle.position, tuning);
}

}  // namespace respawn::fuel
