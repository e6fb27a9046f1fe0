/* Fleet for C89, and for languages that call C. Each name means what it does in the C++ headers,
 * and has the same limits. An unsigned char or an int is true unless it is 0. */
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct respawn_fleet respawn_fleet;

typedef struct respawn_vec3 {
  float x, y, z;
} respawn_vec3;

typedef struct respawn_state {
  respawn_vec3 position, forward, up, velocity, normal;
  float steepness, underwater, damage;
  unsigned char on_ground, all_wheels_down, too_close, immune, destroy, reset, switching;
} respawn_state;

typedef struct respawn_tuning {
  unsigned capacity;
  float travel_gate, epsilon, spacing, near_ahead, far_ahead, own_spot, max_height, clear_distance,
      search_radius, area_extent, min_velocity_y, min_steepness, max_forward_y, min_forward_y,
      side_sed, slow_speed, side_time_slow, side_time_fast, flipped_dot, close_time, save_interval,
      min_y, clearance;
} respawn_tuning;

typedef struct respawn_params {
  float max_sideways_speed, min_uprightness, landing_air_time, max_landing_pitch, max_landing_roll;
  unsigned char drives_on_water;
} respawn_params;

/* Each function is given `user`. A null function, or a null world, rules no place out. */
typedef struct respawn_world {
  void* user;
  int (*exists)(void* user, const respawn_vec3* at);
  int (*is_water)(void* user, const respawn_vec3* at);
  int (*is_colliding)(void* user, const respawn_vec3* from, const respawn_vec3* to);
  float (*ground_y)(void* user, const respawn_vec3* at);
} respawn_world;

/* clang-format off */
enum { /* NOLINT(performance-enum-size) */
  RESPAWN_ON_SIDE = 1, RESPAWN_FORCED = 2, RESPAWN_DAMAGE = 4, RESPAWN_FLIPPED = 8,
  RESPAWN_SIDEWAYS = 16, RESPAWN_TILTED = 32, RESPAWN_LANDING_PITCH = 64,
  RESPAWN_LANDING_ROLL = 128, RESPAWN_PROXIMITY = 256, RESPAWN_OUT_OF_AREA = 512,
  RESPAWN_RESET = 1024, RESPAWN_SWITCH = 2048
};
/* clang-format on */
enum { RESPAWN_LIST, RESPAWN_LAST_GOOD, RESPAWN_DEATH_POSITION }; /* NOLINT(*-enum-size) */

typedef struct respawn_death {
  size_t vehicle;
  unsigned short causes; /* Bits of the first enum. All but RESPAWN_SWITCH play a cutscene. */
  respawn_vec3 position;
  unsigned char source; /* One of the second. */
} respawn_death;

respawn_state respawn_default_state(void);
respawn_tuning respawn_default_tuning(void);
respawn_params respawn_default_params(void);

/* A null `tuning` is the default. On failure it returns null, and writes the cause to the `size`
 * bytes of `error`, which may be 0. */
respawn_fleet* respawn_fleet_create(size_t vehicles, const respawn_tuning* tuning, char* error,
                                    size_t size);
void respawn_fleet_destroy(respawn_fleet* fleet);

/* Returns how many `deaths` then points to, or -1 if a function of `world` threw. */
ptrdiff_t respawn_fleet_update(respawn_fleet* fleet, double time, const respawn_state* states,
                               size_t count, const respawn_world* world,
                               const respawn_death** deaths);
respawn_vec3 respawn_fleet_heading(const respawn_fleet* fleet, size_t vehicle);
void respawn_fleet_spread_ticks(respawn_fleet* fleet, int on);
void respawn_fleet_set_params(respawn_fleet* fleet, size_t vehicle, const respawn_params* params);
void respawn_fleet_clear(respawn_fleet* fleet, size_t vehicle);
void respawn_fleet_reset(respawn_fleet* fleet, size_t vehicle);
void respawn_fleet_shift_origin(respawn_fleet* fleet, const respawn_vec3* by);

#ifdef __cplusplus
}
#endif
