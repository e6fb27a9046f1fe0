#pragma once
#include <bit>
#include <cstdint>

namespace respawn::fuel {

/// Every threshold of the rules, in metres and seconds. The defaults are FUEL's.
struct Tuning {
  /// Entries a vehicle, 1 to 1,048,576. A full list drops its oldest.
  std::uint32_t capacity = 256;
  /// No save until the vehicle is this far from where it last saved. 0 turns the gate off.
  float travel_gate = 5.0f;
  /// Above 0, a point must be more than spacing + epsilon from the newest entry.
  /// 0.02 is safe over FUEL's whole map in any rounding, while far_ahead is at most spacing.
  float epsilon = 0.0f;

  /// Least distance from the newest entry. A vehicle nearer than this to its last respawn has not
  /// got away from it.
  float spacing = 10.0f;
  float near_ahead = 5.0f;         ///< How far ahead a tick's second point lies.
  float far_ahead = 10.0f;         ///< And its third.
  float own_spot = 1.0f;           ///< A point this close to the vehicle skips the height test.
  float max_height = 50.0f;        ///< Of a point above the ground.
  float clear_distance = 1000.0f;  ///< Farther than this from the newest entry empties the list.
  float search_radius = 100.0f;    ///< A respawn goes back by less than this.
  float area_extent = 65530.0f;    ///< The playable area is |x| and |z| up to this.

  float min_velocity_y = -30.0f;       ///< A faster fall stops the saves.
  float min_steepness = 0.81900001f;   ///< Steeper ground stops them.
  float max_forward_y = 0.5f;          ///< A higher nose stops them.
  float min_forward_y = -0.70700002f;  ///< A lower nose stops them.

  float side_sed = 0.25f;   ///< Squared distance between up and the normal that counts as on-side.
  float slow_speed = 2.0f;  ///< Below it, a vehicle counts as slow.
  float side_time_slow = 1.0f;       ///< Longer on its side kills a slow vehicle.
  float side_time_fast = 2.0f;       ///< The same for any other vehicle.
  float flipped_dot = -0.30000001f;  ///< A smaller dot(up, normal) kills at once.
  float close_time = 1.0f;           ///< Longer too close to an object kills.

  float save_interval = 1.0f;  ///< Between two save ticks. Above 0.
  /// -infinity, from its bits: under a game's fast math, a function that returns it is undefined.
  static constexpr float kNoFloor = std::bit_cast<float>(0xFF800000U);
  float min_y = kNoFloor;  ///< A kill floor: any place below it is out of area. FUEL has none.
  /// Fleet::update() keeps the respawns of one frame this far apart, if it can. 0 turns that off.
  float clearance = 4.0f;
};

/// The death parameters of one kind of vehicle, with their numbers in the game's table.
struct VehicleParams {
  float max_sideways_speed = 1000000.0f;  ///< vp599: a faster slide kills.
  float min_uprightness = -1.0f;          ///< vp627: a smaller dot(up, normal) kills on the ground.
  float landing_air_time = 2.0f;          ///< vp628: the landing of a longer flight is judged.
  float max_landing_pitch = 2.0f;         ///< vp629: a larger |dot(forward, normal)| kills then.
  float max_landing_roll = 2.0f;          ///< vp630: a larger |dot(right, normal)| kills then.
  bool drives_on_water = false;           ///< vp631: a hovercraft, which water does not kill.
};

}  // namespace respawn::fuel
