#pragma once
#include <memory>

#include "harness/fuel/model/death_model.h"
#include "harness/fuel/model/list_model.h"
#include "harness/fuel/scenario/player.h"
#include "harness/isolate/call_monitor.h"
#include "respawn/fuel/fleet.h"

namespace respawn::fuel {

/// Anything with a list, a tick, a clear and a respawn: core, the model, or a user's candidate.
/// Any call may throw SubjectFault.
class Subject {
 public:
  explicit Subject(const Rules& rules) : deaths_(rules), rules_(rules) {}
  virtual ~Subject() = default;

  /// Whose thresholds it is judged by.
  const Rules& rules() const { return rules_; }

  /// Starts a new, empty list: before the first frame, and at each restart.
  virtual void open() = 0;
  /// After the last frame.
  virtual void close() {}

  virtual void save(const VehicleState& vehicle, const World& world) = 0;
  virtual void clear() = 0;
  virtual Respawn respawn(const VehicleState& vehicle, const World& world) = 0;
  /// By the model's rules, unless the subject has its own.
  virtual Death check_death(const VehicleState& vehicle, float dt) {
    return deaths_.check(vehicle, dt);
  }

  /// The saved positions, oldest first.
  virtual std::size_t size() const = 0;
  vec3 at(std::size_t index) const {
    vec3 entry;
    read(index, {&entry, 1});
    return entry;
  }
  virtual void read(std::size_t first, std::span<vec3> entries) const = 0;
  /// Entries ever appended, if the subject can tell.
  virtual std::optional<std::uint64_t> saves() const { return std::nullopt; }

  /// Of the latest respawn, if the subject can tell.
  virtual std::optional<vec3> heading() const { return std::nullopt; }

  virtual bool is_candidate() const { return false; }

  // For a subject in another process: see lookahead.cpp.
  struct Expected {
    bool ticks, dies, is_watched;
  };
  virtual bool is_a_program() const { return false; }
  /// Tells it of a frame whose calls are sure to come. False if they cannot wait any longer.
  virtual bool expect(const FrameInput& /*input*/, const World& /*world*/, Expected /*calls*/) {
    return false;
  }
  /// Whether read() can give every entry now.
  virtual bool can_be_read() const { return true; }

  /// Set for a user's code that runs in a child process, where a crash does no harm.
  const CallMonitor* monitor() const { return monitor_; }

 protected:
  DeathModel deaths_;
  CallMonitor* monitor_ = nullptr;

 private:
  Rules rules_;
};

class ModelSubject : public Subject {
 public:
  using Subject::Subject;

  void open() override {
    earlier_saves_ += list_.saves();
    list_ = ListModel(rules());
    deaths_.restart();
  }

  /// Throws SubjectFault at the tick that wraps the 16-bit size.
  void save(const VehicleState& vehicle, const World& world) override {
    list_.tick(vehicle, world);
    if (list_.wrapped()) {
      throw SubjectFault{"entry 65,536 wraps the 16-bit size to 0, so the game reads entry -1"};
    }
  }

  void clear() override { list_.clear(); }

  Respawn respawn(const VehicleState& vehicle, const World& world) override {
    deaths_.zero_timers();
    return list_.respawn(vehicle, world);
  }

  std::size_t size() const override { return list_.entries().size(); }
  void read(std::size_t first, std::span<vec3> entries) const override {
    std::copy_n(list_.entries().begin() + static_cast<std::ptrdiff_t>(first), entries.size(),
                entries.begin());
  }
  std::optional<std::uint64_t> saves() const override { return earlier_saves_ + list_.saves(); }
  std::optional<vec3> heading() const override { return list_.heading(); }

 private:
  ListModel list_{rules()};
  std::uint64_t earlier_saves_ = 0;
};

/// A fleet of core, with the frame that it reads and the deaths that it last found.
struct CoreFleet {
  CoreFleet(std::size_t vehicles, const Rules& rules, std::string_view simd)
      : tuning(rules.tuning), fleet(vehicles, tuning, simd), frame(vehicles) {
    for (std::size_t lane = 0; lane < vehicles; ++lane) fleet.set_params(lane, rules.params);
  }

  /// Only a tick needs the world.
  void set(std::size_t lane, const VehicleState& vehicle, const World* world = nullptr) {
    frame.set(lane, vehicle);
    if (world != nullptr) frame.survey(lane, *world, tuning);
  }
  std::size_t save() { return fleet.save(frame); }
  void check_deaths(float dt) { causes = fleet.check_deaths(frame, dt); }

  Tuning tuning;
  Fleet fleet;
  Frame frame;
  std::span<const Causes> causes;
};

/// One vehicle of a fleet. Whoever owns the fleet runs its tick and its death rules beforehand.
class LaneSubject : public Subject {
 public:
  LaneSubject(const Rules& rules, CoreFleet& core, std::size_t lane)
      : Subject(rules), core_(core), lane_(lane) {}

  void open() override { clear(); }
  void save(const VehicleState& /*vehicle*/, const World& /*world*/) override {}
  void clear() override { core_.fleet.clear(lane_); }
  Respawn respawn(const VehicleState& vehicle, const World& world) override {
    return core_.fleet.respawn(lane_, vehicle, world);
  }
  Death check_death(const VehicleState& /*vehicle*/, float /*dt*/) override {
    return {core_.causes[lane_], plays_cutscene(core_.causes[lane_]) ? 1 : 0};
  }
  std::size_t size() const override { return core_.fleet.entry_count(lane_); }
  void read(std::size_t first, std::span<vec3> entries) const override {
    for (vec3& entry : entries) entry = core_.fleet.entry(lane_, first++);
  }
  std::optional<vec3> heading() const override { return core_.fleet.heading(lane_); }

 private:
  CoreFleet& core_;
  std::size_t lane_;
};

/// The only lane of a fleet of its own.
class CoreSubject : public LaneSubject {
 public:
  explicit CoreSubject(const Rules& rules, std::string_view simd = {})
      : LaneSubject(rules, own_, 0), own_(1, rules, simd) {}

  void open() override {
    own_ = CoreFleet(1, rules(), own_.fleet.instruction_set());
    frames_ = 0;
    updated_.fleet.reset(0);
    updated_.fleet.set_params(0, rules().params);
    updated_.fleet.update(time_ += kMaxTimerStep, {}, RecordedWorld());  // as a new fleet assumes
  }
  void save(const VehicleState& vehicle, const World& world) override {
    own_.set(0, vehicle, &world);
    saves_ += own_.save();
  }
  Death check_death(const VehicleState& vehicle, float dt) override {
    own_.set(0, vehicle);
    own_.check_deaths(dt);
    Death death = LaneSubject::check_death(vehicle, dt);
    // update() works out dt from the time, so a timer may run out a frame apart. Only more counts.
    const auto delivered = std::ranges::count_if(deaths_from_update(vehicle, dt), plays_cutscene,
                                                 &Fleet::Death::causes);
    death.cutscenes = std::max(death.cutscenes, static_cast<int>(delivered));
    return death;
  }
  std::optional<std::uint64_t> saves() const override { return saves_; }

 protected:
  /// check_deaths() has room for one death a vehicle. A game plays a cutscene for each that
  /// update() returns, so a second fleet takes the same frames that way.
  virtual std::span<const Fleet::Death> deaths_from_update(const VehicleState& vehicle, float dt) {
    ++frames_;
    if (frames_ > kMaxFramesUpdated) return {};
    time_ += dt;
    return updated_.fleet.update(time_, {&vehicle, 1}, RecordedWorld());
  }

  CoreFleet own_;
  std::uint64_t saves_ = 0;

 private:
  /// Of one list. The long drives of old age would only repeat their deaths, at twice the cost.
  static constexpr std::uint64_t kMaxFramesUpdated = 100'000;

  /// Only its deaths matter, so it is spared all ticks but the first.
  static Rules with_no_ticks(Rules rules) {
    rules.tuning.capacity = 1;
    rules.tuning.save_interval = 1e30f;
    return rules;
  }

  // The unused second slot gives it room to return two deaths.
  CoreFleet updated_{2, with_no_ticks(rules()), own_.fleet.instruction_set()};
  double time_ = 0;
  std::uint64_t frames_ = 0;
};

/// Whether core can be tuned to these rules.
inline bool core_has(const Rules& rules) {
  return rules.defects.empty() && rules.angles == Angles::kDot;
}

/// Core if it has these rules, or else the model.
std::unique_ptr<Subject> make_subject(const Rules& rules, std::string_view simd = {});

}  // namespace respawn::fuel
