#include "bench/baseline.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>

namespace respawn::bench::BASELINE {
namespace {

using fuel::VehicleState;
using glm::vec3;

float squared_distance(vec3 a, vec3 b) { return glm::dot(a - b, a - b); }

bool out_of_area(vec3 at) { return std::abs(at.x) > 65530 || std::abs(at.z) > 65530; }

bool in_bad_state(const VehicleState& state) {
  return !state.all_wheels_down || state.underwater > 0 || state.up.y < 0 ||
         state.velocity.y < -30 || state.steepness < 0.81900001f || state.forward.y > 0.5f ||
         state.forward.y < -0.70700002f || out_of_area(state.position);
}

std::uint32_t packed(vec3 forward) {
  // The low ten bits of the sum are the coordinate in 256ths, plus 512.
  const auto bits = [](float part) {
    return std::bit_cast<std::uint32_t>(part + 49154.0f) & 1023U;
  };
  return bits(forward.x) | bits(forward.y) << 10U | bits(forward.z) << 20U;
}

vec3 unpacked(std::uint32_t heading) {
  return glm::normalize(vec3(heading & 1023U, heading >> 10U & 1023U, heading >> 20U) - 512.0f);
}

const Entry& entry_at(const RespawnList& list, std::ptrdiff_t index) {
  return list.entries[(list.end - list.count + static_cast<unsigned>(index)) & list.mask];
}

std::ptrdiff_t search_among(const RespawnList& list, const vec3& death, auto usable) {
  std::ptrdiff_t farthest = -1;
  float greatest = -1;
  for (unsigned age = 1; age <= list.count; ++age) {
    const vec3& entry = list.entries[(list.end - age) & list.mask].position;
    const float distance = squared_distance(entry, death);
    if (!(distance < 100 * 100)) break;
    if (distance > greatest && usable(entry)) {
      greatest = distance;
      farthest = list.count - age;
    }
  }
  return farthest;
}

std::ptrdiff_t search(const RespawnList& list, const vec3& death) {
  return search_among(list, death, [](const vec3&) { return true; });
}

[[gnu::always_inline]] inline unsigned causes_on_ground(const VehicleState& state,
                                                        const DeathState& death_state,
                                                        float upright) {
  const fuel::VehicleParams& params = death_state.params;
  const vec3 right = glm::cross(state.up, state.forward);
  unsigned causes = 0;
  if (std::abs(glm::dot(state.velocity, right)) > params.max_sideways_speed)
    causes |= fuel::kSideways;
  if (upright < params.min_uprightness) causes |= fuel::kTilted;
  if (death_state.air_time > params.landing_air_time) {
    if (std::abs(glm::dot(state.forward, state.normal)) > params.max_landing_pitch)
      causes |= fuel::kLandingPitch;
    if (std::abs(glm::dot(right, state.normal)) > params.max_landing_roll)
      causes |= fuel::kLandingRoll;
  }
  return causes;
}

[[gnu::always_inline]] inline unsigned causes_of_death(const VehicleState& state,
                                                       DeathState& death_state, float dt) {
  unsigned causes = 0;
  const float upright = glm::dot(state.up, state.normal);
  if (squared_distance(state.up, state.normal) >= 0.25f) {
    death_state.side_time += dt;
    const float limit = glm::dot(state.velocity, state.velocity) < 2 * 2 ? 1 : 2;
    if (death_state.side_time > limit) causes |= fuel::kOnSide;
    if (upright < -0.30000001f) causes |= fuel::kFlipped;
  } else {
    death_state.side_time = 0;
  }
  if (state.on_ground) {
    causes |= causes_on_ground(state, death_state, upright);
    death_state.air_time = 0;
  } else {
    death_state.air_time += dt;
  }
  death_state.close_time = state.too_close ? death_state.close_time + dt : 0;
  if (death_state.close_time > 1) causes |= fuel::kProximity;
  if (state.destroy && !state.immune) causes |= fuel::kForced;
  if (state.damage >= 1 || (state.underwater > 0 && !death_state.params.drives_on_water))
    causes |= fuel::kDamage;
  if (out_of_area(state.position)) causes |= fuel::kOutOfArea;
  if (state.reset) causes |= fuel::kReset;
  if (state.switching && causes == 0 && in_bad_state(state)) causes = fuel::kSwitch;
  return causes;
}

void check_deaths(std::span<const VehicleState> states, std::span<DeathState> death_states,
                  float dt, std::span<fuel::Causes> causes) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    causes[i] = static_cast<fuel::Causes>(causes_of_death(states[i], death_states[i], dt));
  }
}

bool is_finite(const VehicleState& state) {
  const vec3 sum = state.position + state.forward + state.up + state.velocity;
  return std::isfinite(sum.x + sum.y + sum.z + state.steepness + state.underwater);
}

bool far_enough(const RespawnList& list, vec3 point) {
  return list.count == 0 || squared_distance(point, list.newest) >= 10 * 10;
}

void append(RespawnList& list, vec3 point, std::uint32_t heading) {
  list.entries[list.end++ & list.mask] = {point, heading};
  list.newest = point;
  if (list.count <= list.mask) ++list.count;
}

/// `free_here()` and `free_ahead(point, far)` are the world's part, and asked last.
unsigned tick(const VehicleState& state, RespawnList& list, auto free_here, auto free_ahead) {
  const vec3 here = state.position;
  if (!is_finite(state)) return 0;
  if (list.count > 0 && squared_distance(here, list.newest) > 1000 * 1000) list.count = 0;
  if (in_bad_state(state)) return 0;
  const bool free = free_here();
  const std::uint32_t heading = packed(state.forward);
  if (free) {
    list.last_good = {here, heading};
    list.has_last_respawn = false;
    list.has_last_good = true;
  }
  if (list.count > 0 && list.has_last_saved && squared_distance(here, list.last_saved_from) < 5 * 5)
    return 0;

  const unsigned before = list.end;
  const auto try_ahead = [&](vec3 point, bool far) {
    if (far_enough(list, point) && !out_of_area(point) && free_ahead(point, far))
      append(list, point, heading);
  };
  if (free && far_enough(list, here)) append(list, here, heading);
  try_ahead(here + state.forward * 5.0f, false);
  try_ahead(here + state.forward * 10.0f, true);
  if (list.end != before) {
    list.last_saved_from = here;
    list.has_last_saved = true;
  }
  return list.end - before;
}

std::size_t save(std::span<const TickInput> inputs, std::span<RespawnList> lists) {
  std::size_t saves = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Survey& survey = inputs[i].survey;
    saves += tick(
        inputs[i].state, lists[i], [&] { return !survey.here_blocked; },
        [&](vec3 point, bool far) {
          return !(far ? survey.far_blocked : survey.near_blocked) &&
                 !(point.y - (far ? survey.far_ground_y : survey.near_ground_y) > 50);
        });
  }
  return saves;
}

// The rare paths stay out of line, which keeps the frame's loop short.
[[gnu::noinline]] void save_with_live_world(std::span<const VehicleState> states,
                                            RespawnList* lists, const fuel::World& world) {
  for (const VehicleState& state : states) {
    const vec3 here = state.position;
    bool exists = false;
    tick(
        state, *lists++,
        [&] {
          exists = world.exists(here);
          return exists && !world.is_colliding(here, here);
        },
        [&](vec3 point, bool /*far*/) {
          return exists && !world.is_water(point) && !world.is_colliding(here, point) &&
                 !(point.y - world.ground_y(point) > 50);
        });
  }
}

using Source = fuel::Respawn::Source;
using Deaths = std::span<const fuel::Fleet::Death>;

struct Place {
  Entry entry;
  Source source;
};

Place take(RespawnList& list, std::ptrdiff_t index) {
  const Entry entry = entry_at(list, index);
  list.end -= list.count - static_cast<unsigned>(index);
  list.count = static_cast<unsigned>(index);
  list.newest = list.entries[(list.end - 1) & list.mask].position;
  return {entry, Source::kList};
}

/// `earlier` are this frame's. They are few, so it looks at each.
Place choose(const VehicleState& state, bool swims, RespawnList& list, const fuel::World& world,
             Deaths earlier) {
  const vec3 death = state.position;
  const auto is_safe = [&](const vec3& at) {
    return world.exists(at) && (swims || !world.is_water(at)) && !world.is_colliding(at, at);
  };
  const auto is_free = [&](const vec3& at) {
    const auto is_near = [&](const fuel::Fleet::Death& other) {
      return other.respawn.source != Source::kDeathPosition &&
             squared_distance(other.respawn.position, at) < 4 * 4;
    };
    return std::ranges::none_of(earlier, is_near) && is_safe(at);
  };
  std::ptrdiff_t index = search(list, death);
  if (index >= 0 && !is_free(entry_at(list, index).position))
    index = search_among(list, death, is_free);
  if (index >= 0) return take(list, index);

  const bool in_water = state.underwater > 0;
  const bool deadly = (in_water && !swims) || out_of_area(death);
  const bool unsafe = deadly || !is_safe(death);
  const bool repeats = list.has_last_respawn && in_bad_state(state) && !(in_water && swims) &&
                       squared_distance(list.last_respawn, death) < 10 * 10;
  if (!unsafe && !repeats) return {{death}, Source::kDeathPosition};
  const auto leads_out = [&](const Entry& entry) {
    return !(repeats && squared_distance(entry.position, death) < 10 * 10) &&
           is_free(entry.position);
  };
  if (list.has_last_good && leads_out(list.last_good)) return {list.last_good, Source::kLastGood};
  for (index = list.count; index-- > 0;) {
    if (leads_out(entry_at(list, index))) return take(list, index);
  }
  index = search_among(list, death, is_safe);
  if (index >= 0) return take(list, index);
  if (list.has_last_good && (deadly || (unsafe && is_safe(list.last_good.position))))
    return {list.last_good, Source::kLastGood};
  return {{death}, Source::kDeathPosition};
}

[[gnu::noinline]] fuel::Respawn respawn(Game& game, std::size_t vehicle, const VehicleState& state,
                                        const fuel::World& world, Deaths earlier) {
  DeathState& death_state = game.death_states[vehicle];
  RespawnList& list = game.lists[vehicle];
  const auto [entry, source] =
      choose(state, death_state.params.drives_on_water, list, world, earlier);
  const vec3 level{state.forward.x, 0, state.forward.z};
  if (source != Source::kDeathPosition) {
    game.headings[vehicle] = unpacked(entry.heading);
  } else {
    game.headings[vehicle] = glm::dot(level, level) > 0 ? glm::normalize(level) : vec3(1, 0, 0);
  }
  death_state.side_time = death_state.close_time = death_state.air_time = 0;
  list.has_last_saved = false;
  list.last_respawn = entry.position;
  list.has_last_respawn = true;
  return {entry.position, source};
}

/// A game with one vehicle knows so when it is compiled, and has no loop.
template <std::size_t kVehicles, bool kSpreadsTicks = false>
std::span<const fuel::Fleet::Death> update(Game& game, double time,
                                           std::span<const VehicleState> given,
                                           const fuel::World& world) {
  const std::span<const VehicleState, kVehicles> states(given);
  auto dt = static_cast<float>(time - game.previous_time);
  if (dt > 0.25f) dt = std::min(dt, std::max(0.25f, 4 * game.last_step));
  if (dt > 0) game.last_step = dt;
  game.previous_time = time;
  if constexpr (kSpreadsTicks) {
    const auto due = static_cast<std::size_t>(time * static_cast<double>(states.size())) + 1;
    while (game.ticks_spread < due) {
      const std::size_t first = game.ticks_spread % states.size();
      const std::size_t count = std::min(due - game.ticks_spread, states.size() - first);
      save_with_live_world(given.subspan(first, count), game.lists + first, world);
      game.ticks_spread += count;
    }
  } else if (time >= game.next_tick) {
    game.next_tick = std::floor(time) + 1;
    save_with_live_world(states, game.lists, world);
  }
  DeathState* death_states = game.death_states;
  fuel::Fleet::Death* deaths = game.deaths;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (const auto causes =
            static_cast<fuel::Causes>(causes_of_death(states[i], death_states[i], dt))) {
      *deaths = {i, causes, respawn(game, i, states[i], world, {game.deaths, deaths})};
      ++deaths;
    }
  }
  return {game.deaths, deaths};
}

}  // namespace

const Baseline kBaseline{update<std::dynamic_extent>,
                         update<1>,
                         update<std::dynamic_extent, true>,
                         search,
                         check_deaths,
                         save};

}  // namespace respawn::bench::BASELINE
