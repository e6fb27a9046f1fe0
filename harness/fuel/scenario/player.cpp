#include "harness/fuel/scenario/player.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <tuple>
#include <utility>

namespace respawn::fuel {
namespace {

using glm::dvec3;

constexpr dvec3 kVertical{0, 1, 0};

bool contains(const Region& box, vec3 at) {
  return at.x >= box.low.x && at.x <= box.high.x && at.y >= box.low.y && at.y <= box.high.y &&
         at.z >= box.low.z && at.z <= box.high.z;
}

bool crosses(const Region& box, dvec3 from, dvec3 to, LinePart part = {}) {
  return part_in_box(box.low, box.high, from, to, part).has_value();
}

/// Level, and +z for a heading of +x.
dvec3 sideways_of(dvec3 heading) {
  const dvec3 side = glm::cross(heading, kVertical);
  return glm::length(side) > 0 ? glm::normalize(side) : dvec3(0, 0, 1);
}

/// Two axes, after a turn from the first towards the second.
std::pair<dvec3, dvec3> turned_axes(dvec3 a, dvec3 b, double radians) {
  const double cos = std::cos(radians), sin = std::sin(radians);
  return {a * cos + b * sin, b * cos - a * sin};
}

vec3 rolled(dvec3 heading, double degrees) {
  const double angle = glm::radians(degrees);
  return vec3(dvec3(0, std::cos(angle), 0) + sideways_of(heading) * std::sin(angle));
}

/// A place in the unit ball that wanders with no period, and starts at its centre.
dvec3 wobble(std::uint64_t frame) {
  const auto n = static_cast<double>(frame);
  return dvec3(std::sin(2.1 * n), std::sin(1.3 * n), std::sin(2.9 * n)) / std::sqrt(3.0);
}

/// The axes of a step's sloping ground. A slide goes `across`.
struct Hillside {
  Hillside(const Step& step, dvec3 heading) {
    const dvec3 side = sideways_of(heading);
    const double slope = step.slope ? glm::radians(double{*step.slope})
                                    : std::atan2(heading.y, std::hypot(heading.x, heading.z));
    const auto [rising, above] = turned_axes(glm::cross(kVertical, side), kVertical, slope);
    along = rising;
    std::tie(normal, across) =
        turned_axes(above, side, glm::radians(double{step.bank.value_or(0)}));
  }

  /// What the step does not state itself.
  void apply_to(VehicleState& vehicle, const Step& step) const {
    const auto [forward, up] =
        turned_axes(along, normal, glm::radians(double{step.pitch.value_or(0)}));
    const double roll = step.action == Action::kRoll ? glm::radians(double{step.amount}) : 0;
    vehicle.forward = forward;
    if (!step.up) vehicle.up = turned_axes(up, across, roll).first;
    if (!step.normal) vehicle.normal = normal;
    vehicle.steepness = step.steepness.value_or(vehicle.normal.y);
  }

  dvec3 along, across, normal;
};

/// The parts of the state that stay the same through a step.
VehicleState steady_state(const Step& step, dvec3 heading) {
  VehicleState state;
  if (step.action == Action::kRoll) state.up = rolled(heading, step.amount);
  if (step.up) state.up = as_direction(*step.up);
  if (step.normal) state.normal = as_direction(*step.normal);
  state.steepness = step.steepness.value_or(state.normal.y);
  state.damage = step.damage.value_or(0);
  state.on_ground = !step.airborne && step.action != Action::kJump;
  state.all_wheels_down = state.on_ground && !step.wheel_up && step.action != Action::kRoll;
  state.too_close = step.too_close;
  state.immune = step.immune;
  return state;
}

class Player {
 public:
  Player(const Scenario& scenario, FrameSink& sink)
      : scenario_(scenario), sink_(sink), dt_(1.0 / scenario.rate) {}

  void play_more(std::span<const Step> steps) {
    if (std::exchange(region_count_, scenario_.regions.size()) != scenario_.regions.size()) {
      world_changes_ = !std::ranges::all_of(scenario_.regions, &Region::is_permanent);
      next_change_ = 0;
    }
    play(steps);
  }

 private:
  void play(std::span<const Step> steps) {
    for (const Step& step : steps) {
      if (sink_.ended()) return;
      if (step.position) position_ = *step.position;
      has_respawned_ = has_respawned_ && !step.position;
      if (step.facing) heading_ = as_direction(*step.facing);
      if (step.action == Action::kRestart) sink_.restart();
      if (step.times > 0) play_repeat(step);
      if (has_frames(step.action)) play_frames(step);
    }
  }

  void play_repeat(const Step& step) {
    if (step.unwatched) sink_.stop_watching();
    if (step.unwatched) follows_respawn_ = false;
    for (std::uint32_t pass = 0; pass < step.times && !sink_.ended(); ++pass) {
      play(step.body);
      if (pass == 0 && step.unwatched && step.times > 2 && !step.body.empty())
        pass += repeat_calls(step);
    }
    if (step.unwatched) sink_.resume_watching();
  }

  /// After the first pass. Returns how many more it has played.
  std::uint32_t repeat_calls(const Step& step) {
    const Step& first = step.body.front();
    const bool is_alike =
        (first.position && first.facing) || frames_in(step.body, scenario_.rate) == 0;
    if (!is_alike || follows_respawn_ || next_change_ != kInfinity) return 0;
    const double frames = frames_in(step.body, scenario_.rate);
    const std::uint32_t played =
        sink_.repeat_calls(step.times - 2, frames / scenario_.rate, [&] { play(step.body); });
    const std::uint64_t skipped = static_cast<std::uint64_t>(frames) * (std::max(played, 1U) - 1);
    frame_number_ += skipped;
    if (last_played_) *last_played_ += skipped;
    return played;
  }

  void play_frames(const Step& step) {
    const auto frames = static_cast<std::uint64_t>(frames_of(step, scenario_.rate));
    if (step.action == Action::kHitch) {
      frame_number_ += frames;
      return;
    }
    double radians = 0;
    double stride = step.speed * dt_;
    if (step.action == Action::kSpin) radians = glm::radians(double{step.amount}) * dt_;
    if (step.action == Action::kLap) {
      radians = stride / step.amount;
      stride = 2 * step.amount * std::sin(radians / 2);  // the chord
    }
    const Turn half_turn(radians / 2);

    FrameInput input{.vehicle = steady_state(step, heading_),
                     .line = step.line,
                     .world_changes = world_changes_};
    input.set_event(step.action);
    const bool on_a_hill = step.slope || step.bank || step.pitch || step.slide;
    hill_.reset();
    for (std::uint64_t frame = 0; frame < frames && !sink_.ended(); ++frame) {
      if (on_a_hill) hill_.emplace(step, heading_);
      follows_respawn_ = follows_respawn_ || has_respawned_;
      place(input, step, frame);
      if (const std::optional<vec3> respawn = play_frame(input)) {
        position_ = *respawn;
        has_respawned_ = true;
        continue;
      }
      // Each guard keeps the bits of a pose that does not change.
      if (radians != 0) heading_ = half_turn(heading_);
      if (hill_) {
        const Hillside midway(step, heading_);
        position_ += midway.along * stride + midway.across * (step.slide.value_or(0) * dt_);
      } else if (stride != 0) {
        position_ += heading_ * stride;
      }
      if (radians != 0) heading_ = half_turn(heading_);
    }
  }

  std::optional<vec3> play_frame(FrameInput& input) {
    if (input.time >= next_change_) narrow_regions(input.time);
    const auto ground = static_cast<float>(position_.y);
    input.world_version = world_version_;
    input.open_ground = regions_.empty() && !hill_;
    input.vehicle.underwater = 0;
    if (input.open_ground) return sink_.play(input, OpenGround(ground));
    ScenarioWorld world(regions_, ground, input.time);
    if (hill_) world.incline = {position_, hill_->normal};
    input.vehicle.underwater = world.water_depth(input.vehicle.position);
    return sink_.play(input, world);
  }

  /// Leaves out the regions at either end that are not there now, which spares a long run from
  /// them.
  void narrow_regions(double time) {
    regions_ = scenario_.regions;
    ++world_version_;
    next_change_ = kInfinity;
    for (const Region& region : regions_) {
      for (const double change : {region.from, region.until}) {
        if (change > time) next_change_ = std::min(next_change_, change);
      }
    }
    while (!regions_.empty() && !regions_.front().is_there_at(time)) regions_ = regions_.subspan(1);
    while (!regions_.empty() && !regions_.back().is_there_at(time))
      regions_ = regions_.first(regions_.size() - 1);
  }

  void place(FrameInput& input, const Step& step, std::uint64_t frame) {
    dvec3 position = position_;
    dvec3 velocity = step.speed != 0 ? heading_ * double{step.speed} : dvec3(0);
    input.vehicle.forward = heading_;
    if (hill_) {
      hill_->apply_to(input.vehicle, step);
      velocity = hill_->along * double{step.speed} + hill_->across * double{step.slide.value_or(0)};
    }
    if (step.action == Action::kRock && frame % 2 == 1) position -= heading_ * double{step.amount};
    if (step.action == Action::kTremble) position += wobble(frame) * double{step.amount};
    if (step.action == Action::kJump) {
      const double flown = static_cast<double>(frame) * dt_;
      position.y += kGravity / 2 * flown * (step.seconds - flown);
      velocity.y += kGravity * (step.seconds / 2 - flown);
    }
    input.vehicle.position = position;
    input.vehicle.velocity = step.velocity.value_or(vec3(velocity));
    const std::uint64_t since = frame_number_ - last_played_.value_or(frame_number_);
    input.time = static_cast<double>(frame_number_) / scenario_.rate;
    input.dt = static_cast<float>(static_cast<double>(since) * dt_);
    last_played_ = frame_number_++;
  }

  const Scenario& scenario_;
  FrameSink& sink_;
  double dt_;
  bool has_respawned_ = false;    // since a step gave the position
  bool follows_respawn_ = false;  // some frame has started where the subject put the vehicle
  std::size_t region_count_ = 0;
  bool world_changes_ = false;
  std::span<const Region> regions_;
  double next_change_ = kInfinity;
  std::uint32_t world_version_ = 0;
  dvec3 position_{0, 0, 0};
  dvec3 heading_{1, 0, 0};
  std::optional<Hillside> hill_;    // of the current frame
  std::uint64_t frame_number_ = 0;  // counts those that a hitch leaves out
  std::optional<std::uint64_t> last_played_;
};

}  // namespace

const Region* ScenarioWorld::find(Terrain terrain, vec3 at) const {
  for (const Region& region : regions_) {
    if (region.terrain == terrain && region.is_there_at(time_) && contains(region, at))
      return &region;
  }
  return nullptr;
}

Region ScenarioWorld::alike_around(vec3 at, const Tuning& tuning) const {
  if (incline || !is_finite(at)) return {.low = at, .high = at};
  Region box;
  const auto leave_out_edges = [&](const Region& region) {
    const vec3 gaps = glm::max(region.low - at, at - region.high);
    const float widest = std::max({gaps.x, gaps.y, gaps.z});
    if (widest <= 0) {
      box.low = glm::max(box.low, region.low);
      box.high = glm::min(box.high, region.high);
      return;
    }
    const int axis = gaps.x == widest ? 0 : gaps.y == widest ? 1 : 2;  // enough to stay outside
    if (at[axis] < region.low[axis]) {
      box.high[axis] = std::min(box.high[axis], std::nextafter(region.low[axis], at[axis]));
    } else {
      box.low[axis] = std::max(box.low[axis], std::nextafter(region.high[axis], at[axis]));
    }
  };
  const float extent = tuning.area_extent;
  leave_out_edges({.low = {-extent, tuning.min_y, -extent}, .high = {extent, kInfinity, extent}});
  for (const Region& region : regions_) {
    if (region.is_there_at(time_)) leave_out_edges(region);
  }
  return box;
}

bool ScenarioWorld::exists(vec3 at) const { return find(Terrain::kVoid, at) == nullptr; }

float ScenarioWorld::water_depth(vec3 at) const {
  const Region* water = find(Terrain::kWater, at);
  return water != nullptr ? water->depth : 0;
}

float ScenarioWorld::ground_y(vec3 at) const {
  const Region* pit = find(Terrain::kPit, at);
  float height = ground_;
  if (incline) height = at.y - dot(at - incline->through, incline->normal) / incline->normal.y;
  return pit != nullptr ? height - pit->depth : height;
}

bool ScenarioWorld::is_colliding(vec3 from, vec3 to) const {
  return std::ranges::any_of(regions_, [&](const Region& region) {
    return region.terrain == Terrain::kWall && region.is_there_at(time_) && is_finite(from) &&
           is_finite(to) && crosses(region, from, to);
  });
}

bool lies_between(const Region& region, const FrameInput& before, const FrameInput& after) {
  const auto is_in_it = [&](const FrameInput& input) {
    return region.is_there_at(input.time) && contains(region, input.vehicle.position);
  };
  if (is_in_it(before) || is_in_it(after)) return false;
  if (region.until <= before.time || region.from > after.time) return false;
  const double seconds = after.time - before.time;
  const LinePart while_it_is_there{std::max(0.0, (region.from - before.time) / seconds),
                                   std::min(1.0, (region.until - before.time) / seconds)};
  return crosses(region, before.vehicle.position, after.vehicle.position, while_it_is_there);
}

double frames_of(const Step& step, Rate rate) {
  if (is_hold(step.action)) return std::max(1.0, std::round(step.seconds * rate));
  return has_frames(step.action) ? 1 : 0;
}

double frames_in(std::span<const Step> steps, Rate rate) {
  double frames = 0;
  for (const Step& step : steps)
    frames += frames_of(step, rate) + step.times * frames_in(step.body, rate);
  return frames;
}

double work_of(const std::vector<Step>& steps, Rate rate) {
  double work = 0;
  for (const Step& step : steps) {
    work += std::max(1.0, frames_of(step, rate));
    if (step.times > 0) work += step.times * std::max(1.0, work_of(step.body, rate));
  }
  return work;
}

void play(const Scenario& scenario, FrameSink& sink,
          const std::function<void(const PlayMore&)>& then) {
  Player player(scenario, sink);
  player.play_more(scenario.steps);
  if (then) then([&](std::span<const Step> steps) { player.play_more(steps); });
}

std::vector<PlayedFrame> all_frames(const Scenario& scenario) {
  struct Recorder final : FrameSink {
    std::vector<PlayedFrame> frames;
    std::optional<vec3> play(const FrameInput& input, const World& world) override {
      frames.push_back({input, dynamic_cast<const ScenarioWorld&>(world)});
      return std::nullopt;
    }
  } recorder;
  play(scenario, recorder);
  return std::move(recorder.frames);
}

}  // namespace respawn::fuel
