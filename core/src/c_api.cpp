// Each C struct has the layout of its C++ twin, so states and deaths pass as they are.
#include "respawn/fuel/c_api.h"

#include <cstring>
#include <exception>

#include "respawn/fuel/fleet.h"

using namespace respawn::fuel;

struct respawn_fleet : Fleet {};

namespace {

static_assert(sizeof(respawn_death) == sizeof(Fleet::Death));

/// Not std::bit_cast, which refuses a vec3 under some settings of glm.
template <class Twin>
Twin as(const auto& value) {
  static_assert(sizeof(Twin) == sizeof value);
  Twin twin;
  std::memcpy(static_cast<void*>(&twin), &value, sizeof twin);
  return twin;
}

const respawn_vec3* in_c(const glm::vec3& v) { return reinterpret_cast<const respawn_vec3*>(&v); }

struct CWorld final : World {
  explicit CWorld(const respawn_world* world) : c(world != nullptr ? *world : respawn_world{}) {}
  bool exists(glm::vec3 at) const override { return !c.exists || c.exists(c.user, in_c(at)); }
  bool is_water(glm::vec3 at) const override { return c.is_water && c.is_water(c.user, in_c(at)); }
  bool is_colliding(glm::vec3 from, glm::vec3 to) const override {
    return c.is_colliding && c.is_colliding(c.user, in_c(from), in_c(to));
  }
  float ground_y(glm::vec3 at) const override {
    return c.ground_y ? c.ground_y(c.user, in_c(at)) : at.y;
  }

  respawn_world c;
};

/// What `call` returns, or `failed` if it throws.
template <class Result>
Result caught(const auto& call, [[maybe_unused]] Result failed,
              [[maybe_unused]] std::span<char> error = {}) {
#ifdef __cpp_exceptions
  try {
    return call();
  } catch (const std::exception& cause) {
    if (!error.empty())
      error[std::string_view(cause.what()).copy(error.data(), error.size() - 1)] = 0;
    return failed;
  } catch (...) {
    return failed;
  }
#else
  return call();
#endif
}

}  // namespace

respawn_state respawn_default_state() { return as<respawn_state>(VehicleState{}); }
respawn_tuning respawn_default_tuning() { return as<respawn_tuning>(Tuning{}); }
respawn_params respawn_default_params() { return as<respawn_params>(VehicleParams{}); }

respawn_fleet* respawn_fleet_create(size_t vehicles, const respawn_tuning* tuning, char* error,
                                    size_t size) {
  const Tuning numbers = tuning != nullptr ? as<Tuning>(*tuning) : Tuning{};
  const auto create = [&] { return new respawn_fleet{Fleet(vehicles, numbers)}; };
  return caught<respawn_fleet*>(create, nullptr, {error, size});
}

void respawn_fleet_destroy(respawn_fleet* fleet) { delete fleet; }

ptrdiff_t respawn_fleet_update(respawn_fleet* fleet, double time, const respawn_state* states,
                               size_t count, const respawn_world* world,
                               const respawn_death** deaths) {
  const auto update = [&] {
    const std::span<const Fleet::Death> dead =
        fleet->update(time, {reinterpret_cast<const VehicleState*>(states), count}, CWorld(world));
    *deaths = reinterpret_cast<const respawn_death*>(dead.data());
    return std::ssize(dead);
  };
  return caught<ptrdiff_t>(update, -1);
}

respawn_vec3 respawn_fleet_heading(const respawn_fleet* fleet, size_t vehicle) {
  return as<respawn_vec3>(fleet->heading(vehicle));
}

void respawn_fleet_set_params(respawn_fleet* fleet, size_t vehicle, const respawn_params* params) {
  respawn_params copy = *params;
  copy.drives_on_water = copy.drives_on_water != 0;  // a bool may only be 0 or 1
  fleet->set_params(vehicle, as<VehicleParams>(copy));
}

void respawn_fleet_spread_ticks(respawn_fleet* fleet, int on) { fleet->spread_ticks(on != 0); }
void respawn_fleet_clear(respawn_fleet* fleet, size_t vehicle) { fleet->clear(vehicle); }
void respawn_fleet_reset(respawn_fleet* fleet, size_t vehicle) { fleet->reset(vehicle); }
void respawn_fleet_shift_origin(respawn_fleet* fleet, const respawn_vec3* by) {
  fleet->shift_origin(as<glm::vec3>(*by));
}
