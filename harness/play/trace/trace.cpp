#include "harness/play/trace/trace.h"

#include "harness/play/trace/plausibility.h"

namespace respawn::fuel {
namespace {

/// Slower than this over the ground is the jitter of a vehicle at rest.
constexpr float kRestingSpeed = 0.01f;
/// Keeps a tick's farthest point within a row's reach, however it rounds.
constexpr float kRoundingMargin = 0.1f;

/// The velocity and heading that the positions so far imply.
struct Motion {
  vec3 velocity{0};
  vec3 heading{1, 0, 0};
  std::optional<glm::dvec3> from;
  double from_time = 0;

  // A row with no finite position, or no time passed, says nothing new about the motion.
  void advance(const TraceRow& row) {
    if (!is_finite(row.position) || (from && row.time == from_time)) return;
    if (from && row.time > from_time)
      velocity = (glm::dvec3(row.position) - *from) / (row.time - from_time);
    from = row.position;
    from_time = row.time;
  }
};

VehicleState play_row(const TraceRow& row, float dt, float reach, Motion& motion, FrameSink& sink) {
  FrameInput input{.time = row.time, .dt = dt, .line = row.line, .recorded = true};
  input.set_event(row.event);
  VehicleState& vehicle = input.vehicle;
  vehicle.position = row.position;
  vehicle.velocity = row.vector_or(Field::kVelocityX, motion.velocity);

  vehicle.forward = as_direction(row.vector_or(Field::kForwardX, vec3(0)));
  if (vehicle.forward == vec3(0)) {
    const vec3 v = vehicle.velocity;
    const bool moving = is_finite(v) && square(v.x) + square(v.z) > square(kRestingSpeed);
    vehicle.forward = moving ? as_direction(v) : motion.heading;
  }
  if (is_finite(vehicle.forward)) motion.heading = vehicle.forward;

  vehicle.up = as_direction(row.vector_or(Field::kUpX, {0, 1, 0}));
  vehicle.normal = as_direction(row.vector_or(Field::kNormalX, {0, 1, 0}));
  vehicle.steepness = row.value_or(Field::kSteepness, vehicle.normal.y);
  vehicle.underwater = row.value_or(Field::kUnderwater, 0);
  vehicle.damage = row.value_or(Field::kDamage, 0);
  vehicle.on_ground = row.flag_or(Field::kOnGround, true);
  vehicle.all_wheels_down = row.flag_or(Field::kAllWheelsDown, vehicle.on_ground);
  vehicle.too_close = row.flag_or(Field::kTooClose, false);
  vehicle.immune = row.flag_or(Field::kImmune, false);

  RecordedWorld world;
  world.position = row.position;
  world.reach = reach;
  world.ground = row.value_or(Field::kGroundY, row.position.y);
  world.present = row.flag_or(Field::kWorldExists, true);
  world.water = vehicle.underwater > 0;
  world.colliding = row.flag_or(Field::kColliding, false);
  sink.play(input, world);
  return vehicle;
}

}  // namespace

std::uint64_t play_trace(LineReader& lines, const TraceOptions& options, const Tuning& tuning,
                         FrameSink& sink, const std::function<void(const std::string&)>& on_note) {
  TraceRows rows(lines, options);
  if (on_note) std::ranges::for_each(rows.layout().notes, on_note);
  PlausibilityCheck plausibility(rows.layout(), options, tuning);
  const float reach = farthest_ahead(tuning) + kRoundingMargin;
  Motion motion;
  TraceRow row, next;
  if (!rows.read(next)) throw rows.error_for_no_rows();
  double before = INFINITY;
  bool more = true;
  while (more && !sink.ended()) {
    row = next;
    more = rows.read(next);
    motion.advance(row);
    // The first row, and one at which the clock restarts, take their motion from the next.
    const bool starts = row.time < before;
    if (starts && more) motion.advance(next);
    const float dt = starts ? 0 : static_cast<float>(row.time - before);
    plausibility.add(row, play_row(row, dt, reach, motion, sink));
    before = row.time;
  }
  const auto misreading = plausibility.likely_misreading();
  if (!misreading) return rows.left_out();
  throw InputError(
      lines.name(),
      fmt::format("{}, so the file seems misread; give {}. If it is right as read, give {}",
                  misreading->evidence, misreading->remedy, misreading->confirmation));
}

}  // namespace respawn::fuel
