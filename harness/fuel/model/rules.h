#pragma once
#include <cstdint>
#include <string>

#include "harness/fuel/model/geometry.h"
#include "harness/io/names.h"

namespace respawn::fuel {

enum class Defect : std::uint8_t {
  kSizeOverflow,
  kStationarySave,
  kBadFirstSave,
  kUncheckedProjection,
  kRespawnLoop,
  kStaleEntry,
  kNoWayOut,
  kLongFrame,
  kNanPoison,
  kDoubleDeath,
};

inline constexpr auto kDefects = names_of<Defect>(
    "size-overflow", "stationary-save", "bad-first-save", "unchecked-projection", "respawn-loop",
    "stale-entry", "no-way-out", "long-frame", "nan-poison", "double-death");

/// The notes on the game call four dot products squared distances. kSed takes them at their word.
enum class Angles : std::uint8_t { kDot, kSed };

/// One version of FUEL's rules, with every threshold. The default is `fixed`.
struct Rules {
  EnumSet<Defect> defects;
  Tuning tuning;  ///< size-overflow ignores its capacity, stationary-save its gate and epsilon.
  VehicleParams params;
  Angles angles = Angles::kDot;

  bool has(Defect defect) const { return defects.has(defect); }
};

inline constexpr float kSafeEpsilon = 0.02f;
inline constexpr std::array<std::string_view, 3> kRuleSets{"original", "epsilon", "fixed"};

/// MESH_ID_BIKE_ROAD_1 of the game's table. Unlike the defaults, each of its limits can be reached.
inline constexpr VehicleParams kRoadBike{32, 0.25f, 1.5f, 0.7f, 0.7f};

/// `fixed` as one of kRuleSets has it, or with the defect of that name alone switched on.
/// Throws InputError for another name.
Rules rules_named(std::string_view name, Rules fixed = {});

/// One field of Tuning or of VehicleParams.
struct Setting {
  std::string_view name;
  int number;  ///< In the game's table of vehicles; 0 for a field of Tuning.
  double (*get)(const Rules&);
  void (*set)(Rules&, double);
};

template <auto kGroup, auto kField>
constexpr Setting setting(std::string_view name, int number = 0) {
  return {name, number,
          [](const Rules& rules) { return static_cast<double>(rules.*kGroup.*kField); },
          [](Rules& rules, double value) {
            auto& field = rules.*kGroup.*kField;
            field = static_cast<std::remove_reference_t<decltype(field)>>(value);
          }};
}

#define TUNING(field) setting<&Rules::tuning, &Tuning::field>(#field)
#define PARAM(field, number) setting<&Rules::params, &VehicleParams::field>(#field, number)
inline constexpr std::array kSettings{TUNING(capacity),
                                      TUNING(travel_gate),
                                      TUNING(epsilon),
                                      TUNING(spacing),
                                      TUNING(near_ahead),
                                      TUNING(far_ahead),
                                      TUNING(own_spot),
                                      TUNING(max_height),
                                      TUNING(clear_distance),
                                      TUNING(search_radius),
                                      TUNING(area_extent),
                                      TUNING(min_velocity_y),
                                      TUNING(min_steepness),
                                      TUNING(max_forward_y),
                                      TUNING(min_forward_y),
                                      TUNING(side_sed),
                                      TUNING(slow_speed),
                                      TUNING(side_time_slow),
                                      TUNING(side_time_fast),
                                      TUNING(flipped_dot),
                                      TUNING(close_time),
                                      TUNING(save_interval),
                                      TUNING(min_y),
                                      TUNING(clearance),
                                      PARAM(max_sideways_speed, 599),
                                      PARAM(min_uprightness, 627),
                                      PARAM(landing_air_time, 628),
                                      PARAM(max_landing_pitch, 629),
                                      PARAM(max_landing_roll, 630),
                                      PARAM(drives_on_water, 631)};
#undef TUNING
#undef PARAM
static_assert(kSettings.size() * sizeof(float) == sizeof(Tuning) + sizeof(VehicleParams),
              "a field is missing from kSettings");

/// `name` must be one of them.
inline const Setting& setting_of(std::string_view name) {
  return *std::ranges::find(kSettings, name, &Setting::name);
}

/// As it is typed: in its shortest form, and `none` for no floor.
std::string to_text(const Setting& setting, const Rules& rules);

/// "spacing=4 capacity=9": the settings that are not FUEL's.
std::string changed_settings(const Rules& rules);

}  // namespace respawn::fuel
