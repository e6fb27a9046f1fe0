#pragma once
#include <vector>

#include "harness/fuel/model/rules.h"

namespace respawn::fuel {

/// A number that the death rules measure, with the setting that limits it.
struct Gauge {
  enum Deadly : std::uint8_t { kOver, kFrom, kUnder };

  Causes causes;             ///< Of which it is a condition.
  std::string_view setting;  ///< Empty if the threshold is always 1.
  Deadly deadly;
  std::string_view measures;
  std::string_view sentence;
  float at_rest = 0;  ///< For a vehicle that stands upright at the origin.

  float threshold(const Rules& rules) const {
    return setting.empty() ? 1 : static_cast<float>(setting_of(setting).get(rules));
  }
  /// Whether `value` lies on the deadly side of `other`.
  bool is_past(float value, float other) const {
    return deadly == kUnder ? value < other : value > other;
  }
  bool blames(float value, const Rules& rules) const {
    return is_past(value, threshold(rules)) || (deadly == kFrom && value == threshold(rules));
  }
};

// clang-format off
inline constexpr auto kGauges = std::to_array<Gauge>({
  {kOnSide, "side_time_slow", Gauge::kOver, "time on its side, slow (s)", "on its side for {} s"},
  {kOnSide, "side_time_fast", Gauge::kOver, "time on its side, fast (s)", "on its side at speed for {} s"},
  {kOnSide, "side_sed", Gauge::kFrom, "lean, as SED(up, n)", "leans by an SED of {}"},
  {kDamage, "", Gauge::kFrom, "damage", "damage is {}"},
  {kDamage, "drives_on_water", Gauge::kOver, "depth of water", "water deals full damage at a depth of {}"},
  {kFlipped, "flipped_dot", Gauge::kUnder, "uprightness", "uprightness is {}", 1},
  {kSideways, "max_sideways_speed", Gauge::kOver, "sideways speed (m/s)", "slides at {} m/s"},
  {kTilted, "min_uprightness", Gauge::kUnder, "uprightness on the ground", "uprightness is {}", 1},
  {kLandingPitch, "max_landing_pitch", Gauge::kOver, "pitch on landing", "landed with a pitch of {}"},
  {kLandingRoll, "max_landing_roll", Gauge::kOver, "roll on landing", "landed with a roll of {}"},
  {kLandingPitch | kLandingRoll, "landing_air_time", Gauge::kOver, "time in the air (s)", "was in the air for {} s"},
  {kProximity, "close_time", Gauge::kOver, "time too close (s)", "too close to an object for {} s"},
  {kOutOfArea, "area_extent", Gauge::kOver, "|x| or |z| (m)", "|x| or |z| is {}"},
  {kOutOfArea, "min_y", Gauge::kUnder, "height (m)", "y is {}"},
});
// clang-format on

/// One a gauge, in their order. NaN where the rule does not look in this frame.
using Readings = std::array<float, kGauges.size()>;

/// In the order of the bits of Cause.
inline constexpr std::array<std::string_view, 12> kCauseNames{
    "on-side",       "forced",       "damage",    "flipped",     "sideways", "tilted",
    "landing-pitch", "landing-roll", "proximity", "out-of-area", "reset",    "switch"};

inline std::string_view name_of(Cause cause) {
  return kCauseNames[static_cast<std::size_t>(std::countr_zero(Causes{cause}))];
}

std::vector<Cause> each_of(Causes causes);
std::vector<std::string_view> cause_names(Causes causes);

/// A frame adds to a timer at most this, or four times what the last one did if that is more.
inline constexpr float kMaxTimerStep = 0.25f;

struct Death {
  Causes causes = 0;
  int cutscenes = 0;
};

/// FUEL's death rules as plain scalar code.
class DeathModel {
 public:
  explicit DeathModel(const Rules& rules) : rules_(rules) {}

  Death check(const VehicleState& vehicle, float dt);
  void zero_timers() { side_time_ = close_time_ = air_time_ = 0; }
  void restart() { *this = DeathModel(rules_); }

  /// What the latest check() measured of `vehicle`.
  Readings readings(const VehicleState& vehicle) const;

 private:
  Causes causes(const VehicleState& vehicle) const;
  bool is_landing() const {
    return landed_after_ > 0 && landed_after_ > rules_.params.landing_air_time;
  }
  float angle(vec3 direction, vec3 normal) const;

  Rules rules_;
  float last_step_ = kMaxTimerStep;
  float side_time_ = 0;
  float close_time_ = 0;
  float air_time_ = 0;
  float landed_after_ = 0;  // the air time that this frame ended, or 0
};

}  // namespace respawn::fuel
