/* FUEL's respawn list as the game has it, bugs included: a candidate to start a fix from.
 * Check it with `respawnlab verify --candidate FILE`, change it, and check again.
 * Plain C89. Metres and seconds; y is up. */
#include <respawnlab/candidate.h>
#include <stdlib.h>
#include <string.h>

#define CAPACITY 65536UL

typedef respawnlab_vec3 vec3;

typedef struct respawn_list {
  vec3* entries;       /* oldest first */
  unsigned long count; /* tells whether the list is empty */
  unsigned short size; /* indexes it */
} respawn_list;

/* The squared Euclidean distance. */
static float sed(vec3 a, vec3 b) {
  float dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
  return (dx * dx + dy * dy) + dz * dz;
}

static vec3 ahead(const respawnlab_vehicle* vehicle, float distance) {
  vec3 point = vehicle->position;
  point.x += vehicle->forward.x * distance;
  point.y += vehicle->forward.y * distance;
  point.z += vehicle->forward.z * distance;
  return point;
}

static vec3 newest(const respawn_list* list) { return list->entries[list->size - 1]; }

static void keep_oldest(respawn_list* list, unsigned long count) {
  list->count = count;
  list->size = (unsigned short)count;
}

static void append(respawn_list* list, vec3 point) {
  /* BUG size-overflow: entry 65,536 wraps the size to 0, and newest() then reads entry -1. */
  list->entries[list->size] = point;
  keep_oldest(list, list->count + 1);
}

static int in_bad_state(const respawnlab_vehicle* vehicle, const respawnlab_world* world) {
  return world->is_out_of_area(world->context, vehicle->position) || vehicle->up.y < 0.0f ||
         !vehicle->all_wheels_down || vehicle->velocity.y < -30.0f ||
         vehicle->steepness < 0.81900001f || vehicle->forward.y > 0.5f ||
         vehicle->forward.y < -0.70700002f || vehicle->underwater > 0.0f;
}

static int should_save(const respawn_list* list, vec3 point, const respawnlab_vehicle* vehicle,
                       const respawnlab_world* world) {
  /* BUG bad-first-save, nan-poison: the first entry may be under water, in the air or NaN. */
  if (list->count == 0) return 1;
  /* BUG stationary-save: the position and the point 10 ahead are 10 apart, so a parked vehicle
   * saves both, every second. */
  if (!(sed(point, newest(list)) >= 10.0f * 10.0f)) return 0;
  /* BUG unchecked-projection: only the vehicle is tested, not the point. */
  if (in_bad_state(vehicle, world)) return 0;
  if (world->is_colliding(world->context, vehicle->position, point)) return 0;
  if (!world->exists(world->context, vehicle->position)) return 0;
  if (sed(point, vehicle->position) <= 1.0f) return 1;
  return !(point.y - world->ground_y(world->context, point) > 50.0f);
}

static void list_clear(void* self) { keep_oldest((respawn_list*)self, 0); }

/* Once a second. */
static void list_save(void* self, const respawnlab_vehicle* vehicle,
                      const respawnlab_world* world) {
  respawn_list* list = (respawn_list*)self;
  int i;
  if (list->count > 0 && sed(vehicle->position, newest(list)) > 1000.0f * 1000.0f) {
    keep_oldest(list, 0);
  }
  for (i = 0; i < 3; ++i) {
    vec3 point = i == 0 ? vehicle->position : ahead(vehicle, 5.0f * (float)i);
    if (should_save(list, point, vehicle, world)) append(list, point);
  }
}

/* From the newest entry back, while entries are under 100 away: the farthest of those. */
static vec3 list_respawn(void* self, const respawnlab_vehicle* vehicle,
                         const respawnlab_world* world) {
  respawn_list* list = (respawn_list*)self;
  long i, farthest = -1;
  float greatest = -1.0f;
  (void)world;
  for (i = (long)list->size - 1; i >= 0; --i) {
    float distance = sed(list->entries[i], vehicle->position);
    if (!(distance < 100.0f * 100.0f)) break;
    if (distance > greatest) {
      greatest = distance;
      farthest = i;
    }
  }
  /* BUG stale-entry: the world is not asked whether the place is still safe. */
  /* BUG respawn-loop: a vehicle that died in water reappears there, for ever. */
  if (farthest < 0) return vehicle->position;
  keep_oldest(list, (unsigned long)farthest);
  return list->entries[farthest];
}

static unsigned list_size(const void* self) { return ((const respawn_list*)self)->size; }

static vec3 list_at(const void* self, unsigned index) {
  return ((const respawn_list*)self)->entries[index];
}

static void* list_create(void) {
  respawn_list* list = (respawn_list*)malloc(sizeof *list);
  if (list == NULL) abort();
  memset(list, 0, sizeof *list);
  list->entries = (vec3*)malloc(CAPACITY * sizeof(vec3));
  if (list->entries == NULL) abort();
  return list;
}

static void list_destroy(void* self) {
  free(((respawn_list*)self)->entries);
  free(self);
}

const respawnlab_candidate* respawnlab_get_candidate(void) {
  static const respawnlab_candidate candidate = {
      RESPAWNLAB_ABI_VERSION, list_create, list_destroy, list_save, list_clear,
      list_respawn,           list_size,   list_at};
  return &candidate;
}
