#include "trail.h"

const respawnlab_candidate* respawnlab_get_candidate() {
  static const respawnlab_candidate candidate{
      RESPAWNLAB_ABI_VERSION,
      []() -> void* { return new Trail; },
      [](void* self) { delete static_cast<Trail*>(self); },
      [](void* self, const respawnlab_vehicle* vehicle, const respawnlab_world* world) {
        static_cast<Trail*>(self)->tick(*vehicle, *world);
      },
      [](void* self) { static_cast<Trail*>(self)->clear(); },
      [](void* self, const respawnlab_vehicle* vehicle, const respawnlab_world* world) {
        return static_cast<Trail*>(self)->respawn(*vehicle, *world);
      },
      [](const void* self) {
        return static_cast<unsigned>(static_cast<const Trail*>(self)->points().size());
      },
      [](const void* self, unsigned index) {
        return static_cast<const Trail*>(self)->points()[index];
      }};
  return &candidate;
}
