#include "harness/fuel/candidate/candidate.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <utility>

#include "harness/io/text.h"
#include "harness/isolate/heap.h"
#include "harness/isolate/loaded.h"

namespace respawn::fuel {
namespace {

/// What a candidate may ask during one call.
struct Surroundings {
  const World& world;
  const Tuning& tuning;
};

const Surroundings& context_of(void* context) { return *static_cast<const Surroundings*>(context); }

respawnlab_world world_for(Surroundings& surroundings) {
  return {
      &surroundings,
      [](void* self, respawnlab_vec3 at) { return int{context_of(self).world.exists(from_c(at))}; },
      [](void* self, respawnlab_vec3 at) {
        return int{out_of_area(from_c(at), context_of(self).tuning)};
      },
      [](void* self, respawnlab_vec3 at) {
        return int{context_of(self).world.is_water(from_c(at))};
      },
      [](void* self, respawnlab_vec3 from, respawnlab_vec3 to) {
        return int{context_of(self).world.is_colliding(from_c(from), from_c(to))};
      },
      [](void* self, respawnlab_vec3 at) { return context_of(self).world.ground_y(from_c(at)); }};
}

/// Loads a compiled candidate for good. Throws InputError, naming `source`, for a missing symbol,
/// a null function or a wrong ABI version.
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

/// Calls into the candidate.
template <class Function, class... Arguments>
decltype(auto) call(CallMonitor* monitor, const char* name, Function function,
                    const Arguments&... arguments) {
  if (monitor != nullptr) monitor->enter(name);
  // Leaves once the function has returned or thrown.
  const std::unique_ptr<CallMonitor, decltype([](CallMonitor* left) { left->leave(); })> inside(
      monitor);
  return function(arguments...);
}

class CandidateSubject final : public Subject {
 public:
  CandidateSubject(const Rules& rules, std::string library, std::string source,
                   CallMonitor* monitor)
      : Subject(rules), library_(std::move(library)), source_(std::move(source)) {
    monitor_ = monitor;
  }

  void open() override {
    if (api_ == nullptr) {
      if (monitor_ != nullptr) watch_heap(*monitor_);
      api_ = &call(monitor_, "respawnlab_get_candidate", load_candidate, library_, source_);
      if (monitor_ != nullptr) monitor_->start_counting(library_);
    }
    destroy();  // only one list is alive at a time
    list_ = call(monitor_, "create", api_->create);
    open_ = true;
    deaths_.restart();
  }

  void close() override {
    destroy();
    forget_freed_blocks();
    if (monitor_ == nullptr || !monitor_->is_leak_check_due()) return;
    call(monitor_, "destroy", [] {});  // a leak counts as a crash of this call
    check_leaks(library_);
  }

  void save(const VehicleState& vehicle, const World& world) override {
    Surroundings surroundings{world, rules().tuning};
    const respawnlab_vehicle c_vehicle = to_c(vehicle);
    const respawnlab_world c_world = world_for(surroundings);
    call(monitor_, "save", api_->save, list_, &c_vehicle, &c_world);
  }

  void clear() override { call(monitor_, "clear", api_->clear, list_); }

  Respawn respawn(const VehicleState& vehicle, const World& world) override {
    Surroundings surroundings{world, rules().tuning};
    const respawnlab_vehicle c_vehicle = to_c(vehicle);
    const respawnlab_world c_world = world_for(surroundings);
    deaths_.zero_timers();
    return {from_c(call(monitor_, "respawn", api_->respawn, list_, &c_vehicle, &c_world))};
  }

  bool is_candidate() const override { return true; }

  std::size_t size() const override { return call(monitor_, "size", api_->size, list_); }

  void read(std::size_t first, std::span<vec3> entries) const override {
    call(monitor_, "at", [&] {
      for (vec3& entry : entries) entry = from_c(api_->at(list_, static_cast<unsigned>(first++)));
    });
  }

 private:
  void destroy() {
    if (!std::exchange(open_, false)) return;
    call(monitor_, "destroy", api_->destroy, std::exchange(list_, nullptr));
  }

  std::string library_;
  std::string source_;
  const respawnlab_candidate* api_ = nullptr;
  void* list_ = nullptr;
  bool open_ = false;
};

}  // namespace

UserCode candidate_code(Arguments files, std::string_view flags) {
  return {std::move(files), words_in(flags), kCandidateHeaderPath, kCandidateHeader,
          fmt::format("{}#define GAME_SECONDS request->seconds\n{}", driver_source(), kClocks)};
}

std::unique_ptr<Subject> make_candidate(const Rules& rules, const std::string& library,
                                        const std::string& source, CallMonitor* monitor) {
  return std::make_unique<CandidateSubject>(rules, library, source, monitor);
}

}  // namespace respawn::fuel
