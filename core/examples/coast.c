/* Two cars drive into the sea, and respawn on land. */
#include <respawn/fuel/c_api.h>
#include <stdio.h>

#define CARS 2

static int is_water(void* shore_x, const respawn_vec3* at) { return at->x >= *(float*)shore_x; }

int main(void) {
  float shore_x = 200;
  respawn_world world = {0};
  respawn_state cars[CARS];
  char error[100];
  int frame, i;

  respawn_fleet* fleet = respawn_fleet_create(CARS, NULL, error, sizeof error);
  if (fleet == NULL) {
    fprintf(stderr, "%s\n", error);
    return 1;
  }
  world.user = &shore_x;
  world.is_water = is_water;
  for (i = 0; i < CARS; ++i) {
    cars[i] = respawn_default_state();
    cars[i].velocity.x = (float)(10 + 10 * i);
  }

  for (frame = 0; frame < 12 * 64; ++frame) {
    const respawn_death* death;
    ptrdiff_t deaths = respawn_fleet_update(fleet, frame / 64.0, cars, CARS, &world, &death);
    for (; deaths > 0; --deaths, ++death) {
      cars[death->vehicle].position = death->position;
      cars[death->vehicle].forward = respawn_fleet_heading(fleet, death->vehicle);
      printf("Car %d drowns, and respawns at x = %g\n", (int)death->vehicle, death->position.x);
    }
    for (i = 0; i < CARS; ++i) {
      cars[i].position.x += cars[i].velocity.x / 64;
      cars[i].underwater = (float)is_water(&shore_x, &cars[i].position);
    }
  }
  respawn_fleet_destroy(fleet);
  return 0;
}
