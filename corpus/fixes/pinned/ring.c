/* A right fix in the style of old Windows code: a ring with free-running counters in a trailing
 * array, behind a first entry that is never dropped. */
#include <respawnlab/candidate.h>
#include <stdlib.h>

#define ANYSIZE_ARRAY 1
#define SLOTS 128U

typedef respawnlab_vec3 POINT3;

typedef struct ROUTE {
  unsigned head, tail;
  int has_first;
  POINT3 first, anchor;
  POINT3 slot[ANYSIZE_ARRAY];
} ROUTE;

static unsigned route_size(const void* self) {
  const ROUTE* route = (const ROUTE*)self;
  return route->has_first ? route->tail - route->head + 1 : 0;
}

static POINT3 route_at(const void* self, unsigned index) {
  const ROUTE* route = (const ROUTE*)self;
  return index == 0 ? route->first : route->slot[(route->head + index - 1) % SLOTS];
}

static void route_cut(ROUTE* route, unsigned size) {
  route->has_first = size != 0;
  route->tail = size != 0 ? route->head + size - 1 : route->head;
}

static void route_push(ROUTE* route, POINT3 point) {
  if (!route->has_first) {
    route->first = point;
    route->has_first = 1;
    return;
  }
  if (route->tail - route->head == SLOTS) ++route->head;
  route->slot[route->tail % SLOTS] = point;
  ++route->tail;
}

static float squared(POINT3 a, POINT3 b) {
  const float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
  return x * x + y * y + z * z;
}

static float from_newest(const ROUTE* route, POINT3 point) {
  return squared(point, route_at(route, route_size(route) - 1));
}

static int may_save(const respawnlab_vehicle* car, const respawnlab_world* world) {
  if (world->is_out_of_area(world->context, car->position)) return 0;
  if (car->up.y < 0.0f || !car->all_wheels_down || car->velocity.y < -30.0f) return 0;
  if (car->steepness < 0.81900001f || car->underwater > 0.0f) return 0;
  if (car->forward.y > 0.5f || car->forward.y < -0.70700002f) return 0;
  return world->exists(world->context, car->position);
}

static void route_save(void* self, const respawnlab_vehicle* car, const respawnlab_world* world) {
  ROUTE* route = (ROUTE*)self;
  int metres;
  if (route->has_first && from_newest(route, car->position) > 1e6f) route_cut(route, 0);
  if (route->has_first && squared(car->position, route->anchor) < 99.0f) return;
  if (!may_save(car, world)) return;
  for (metres = 0; metres <= 10; metres += 5) {
    POINT3 point;
    point.x = car->position.x + car->forward.x * (float)metres;
    point.y = car->position.y + car->forward.y * (float)metres;
    point.z = car->position.z + car->forward.z * (float)metres;
    if (route->has_first && from_newest(route, point) < 100.0f) continue;
    if (world->is_colliding(world->context, car->position, point)) continue;
    if (metres != 0 && point.y - world->ground_y(world->context, point) > 50.0f) continue;
    route_push(route, point);
    route->anchor = car->position;
  }
}

static POINT3 route_respawn(void* self, const respawnlab_vehicle* car,
                            const respawnlab_world* world) {
  ROUTE* route = (ROUTE*)self;
  POINT3 best = car->position;
  unsigned index = route_size(route), keep = index;
  (void)world;
  while (index != 0 && squared(route_at(route, index - 1), car->position) < 1e4f) {
    --index;
    if (squared(route_at(route, index), car->position) < squared(best, car->position)) continue;
    best = route_at(route, index);
    keep = index;
  }
  route_cut(route, keep);
  return best;
}

static void route_clear(void* self) { route_cut((ROUTE*)self, 0); }

static void* route_create(void) { return calloc(1, sizeof(ROUTE) + (SLOTS - 1) * sizeof(POINT3)); }

const respawnlab_candidate* respawnlab_get_candidate(void) {
  static const respawnlab_candidate candidate = {
      RESPAWNLAB_ABI_VERSION, route_create, free,    route_save, route_clear,
      route_respawn,          route_size,   route_at};
  return &candidate;
}
