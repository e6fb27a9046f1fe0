#include "harness/candidate/candidate_subject.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <utility>

#include "harness/io/input_error.h"

namespace respawn::harness {
namespace {

vec3 from_c(respawnlab_vec3 v) { return {v.x, v.y, v.z}; }
respawnlab_vec3 to_c(vec3 v) { return {v.x, v.y, v.z}; }

respawnlab_vehicle to_c(const VehicleState& vehicle) {
  return {to_c(vehicle.position),         to_c(vehicle.forward), to_c(vehicle.up),
          to_c(vehicle.velocity),         vehicle.steepness,     vehicle.underwater,
          vehicle.all_wheels_down ? 1 : 0};
}

const World& world_of(void* context) { return *static_cast<const World*>(context); }

respawnlab_world to_c(const World& world) {
  return {const_cast<World*>(&world),
          [](void* self, respawnlab_vec3 at) { return int{world_of(self).exists(from_c(at))}; },
          [](void*, respawnlab_vec3 at) { return int{out_of_area(from_c(at))}; },
          [](void* self, respawnlab_vec3 at) { return int{world_of(self).is_water(from_c(at))}; },
          [](void* self, respawnlab_vec3 from, respawnlab_vec3 to) {
            return int{world_of(self).is_colliding(from_c(from), from_c(to))};
          },
          [](void* self, respawnlab_vec3 at) { return world_of(self).ground_y(from_c(at)); }};
}

/// Lasts for one call into the candidate.
class Call {
 public:
  Call(CallGuard& guard, const char* function) : guard_(guard), api_(guard.enter(function)) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { guard_.leave(); }

  const respawnlab_candidate* operator->() const { return &api_; }

 private:
  CallGuard& guard_;
  const respawnlab_candidate& api_;
};

}  // namespace

const respawnlab_candidate& load_candidate(const std::string& library, const std::string& source) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    std::string_view why = dlerror();
    if (why.starts_with(library + ": ")) why.remove_prefix(library.size() + 2);
    throw InputError(source, fmt::format("cannot be loaded: {}", why));
  }
  void* symbol = dlsym(handle, "respawnlab_get_candidate");
  if (symbol == nullptr) {
    throw InputError(source,
                     "the symbol respawnlab_get_candidate is missing; define it as "
                     "<respawnlab/candidate.h> declares it");
  }
  const respawnlab_candidate* api = reinterpret_cast<decltype(&respawnlab_get_candidate)>(symbol)();
  if (api == nullptr) throw InputError(source, "respawnlab_get_candidate() returns null");
  if (api->abi_version != RESPAWNLAB_ABI_VERSION) {
    throw InputError(source, fmt::format("its ABI version is {}, but abi_version must be {}",
                                         api->abi_version, RESPAWNLAB_ABI_VERSION));
  }
  for (const auto& [name, missing] :
       {std::pair{"create", api->create == nullptr}, std::pair{"destroy", api->destroy == nullptr},
        std::pair{"save", api->save == nullptr}, std::pair{"clear", api->clear == nullptr},
        std::pair{"respawn", api->respawn == nullptr}, std::pair{"size", api->size == nullptr},
        std::pair{"at", api->at == nullptr}}) {
    if (missing) throw InputError(source, fmt::format("its function '{}' is null", name));
  }
  return *api;
}

void CandidateSubject::open() {
  destroy();  // only one list is alive at a time
  list_ = Call(guard_, "create")->create();
  open_ = true;
  death_.zero_timers();
}

void CandidateSubject::close() {
  destroy();
  guard_.check_leaks();
}

void CandidateSubject::destroy() {
  if (std::exchange(open_, false)) Call(guard_, "destroy")->destroy(std::exchange(list_, nullptr));
}

void CandidateSubject::save(const VehicleState& vehicle, const World& world) {
  const respawnlab_vehicle c_vehicle = to_c(vehicle);
  const respawnlab_world c_world = to_c(world);
  Call(guard_, "save")->save(list_, &c_vehicle, &c_world);
}

void CandidateSubject::clear() { Call(guard_, "clear")->clear(list_); }

Respawn CandidateSubject::respawn(const VehicleState& vehicle, const World& world) {
  const respawnlab_vehicle c_vehicle = to_c(vehicle);
  const respawnlab_world c_world = to_c(world);
  const std::size_t before = size();
  death_.zero_timers();
  const vec3 position = from_c(Call(guard_, "respawn")->respawn(list_, &c_vehicle, &c_world));
  if (size() < before) return {position, Respawn::Source::kList};
  return {position, same_bits(position, vehicle.position) ? Respawn::Source::kDeathPosition
                                                          : Respawn::Source::kLastGood};
}

std::size_t CandidateSubject::size() const { return Call(guard_, "size")->size(list_); }

vec3 CandidateSubject::at(std::size_t index) const {
  return from_c(Call(guard_, "at")->at(list_, static_cast<unsigned>(index)));
}

}  // namespace respawn::harness
