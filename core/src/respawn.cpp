// Where a vehicle reappears. Choosing the place asks the world and changes no list. Taking it
// changes the list, and cannot throw.
#include <cmath>

#include "state.h"

namespace respawn::fuel::detail {
namespace {

using Source = Respawn::Source;

struct Choice {
  Respawn respawn;
  /// The entries that stay. A chosen entry and all newer ones go, so this is also its index.
  std::size_t kept;
};

/// The rules for one death. Without a world, every stored place in the area counts as safe.
class Chooser {
 public:
  Chooser(FleetState& fleet, std::size_t vehicle, const VehicleState& state, const World* world)
      : fleet_(fleet), taken_(fleet.taken), vehicle_(vehicle), state_(state), world_(world) {}

  [[nodiscard]] Choice choose() const {
    const std::ptrdiff_t found = fleet_.simd.search(fleet_, vehicle_, state_.position);
    const std::size_t first_choice = found < 0 ? count() : static_cast<std::size_t>(found);
    if (found >= 0 && is_free(entry(first_choice))) return to_entry(first_choice);
    const auto is_another = [&](std::size_t i) { return i != first_choice && is_free(entry(i)); };
    const std::size_t reach = oldest_in_reach(first_choice);
    if (const std::optional<Choice> other = farthest_from(reach, is_another)) return *other;
    if (count() == 0 && !has_last_good()) return stay();

    const bool repeats = is_repeat();
    const bool deadly = !is_in_area(state_.position) || (is_in_water() && !drives_on_water());
    if (!repeats && !deadly && is_safe(state_.position)) return stay();

    // The way out: the last good position, or else the newest entry beyond reach that will do.
    const auto leads_back = [&](glm::vec3 at) { return repeats && is_by_death(at); };
    if (has_last_good() && !leads_back(last_good()) && is_free(last_good())) return to_last_good();
    for (std::size_t index = reach; index-- > 0;) {
      if (!leads_back(entry(index)) && is_free(entry(index))) return to_entry(index);
    }

    // No place is free, so the vehicle may have to share one. Any not taken was found unsafe.
    const auto to_share = [&](std::size_t i) { return is_taken(entry(i)) && is_safe(entry(i)); };
    if (const std::optional<Choice> shared = farthest_from(reach, to_share)) return *shared;
    if (!has_last_good()) return stay();
    const bool goes_back =
        deadly || ((leads_back(last_good()) || is_taken(last_good())) &&
                   !(repeats && is_safe(state_.position)) && is_safe(last_good()));
    return goes_back ? to_last_good() : stay();
  }

 private:
  /// The entries from `index` on are known to be in reach.
  [[nodiscard]] std::size_t oldest_in_reach(std::size_t index) const {
    while (index > 0 && from_death(entry(index - 1)) < fleet_.search_radius_squared) --index;
    return index;
  }

  /// It starts at the oldest. On a road those are the farthest, which leaves few to ask about.
  [[nodiscard]] std::optional<Choice> farthest_from(std::size_t index, const auto& will_do) const {
    std::optional<Choice> farthest;
    for (float greatest = 0; index < count(); ++index) {
      const float distance = from_death(entry(index));
      if (distance < greatest || !will_do(index)) continue;
      greatest = distance;
      farthest = to_entry(index);
    }
    return farthest;
  }

  /// Whether the vehicle has not got away from its last respawn.
  [[nodiscard]] bool is_repeat() const {
    return is_by_death(tick().last_respawn.get(lane_of(vehicle_))) &&
           !(is_in_water() && drives_on_water()) &&
           fleet_.simd.is_in_bad_state(state_, fleet_.tuning);
  }

  [[nodiscard]] bool is_taken(glm::vec3 at) const {
    return taken_.has_near(at, TakenPlaces::kShort);
  }
  [[nodiscard]] bool is_free(glm::vec3 at) const {
    return !is_taken(at) && is_safe(at) && !taken_.has_near(at, TakenPlaces::kLong);
  }

  // A shift of the origin can move a stored place out of the area.
  [[nodiscard]] bool is_safe(glm::vec3 at) const {
    if (!is_in_area(at)) return false;
    return world_ == nullptr ||
           (world_->exists(at) && (drives_on_water() || !world_->is_water(at)) &&
            !world_->is_colliding(at, at));
  }

  /// False for a NaN.
  [[nodiscard]] bool is_in_area(glm::vec3 at) const {
    const Tuning& tuning = fleet_.tuning;
    return std::abs(at.x) <= tuning.area_extent && std::abs(at.z) <= tuning.area_extent &&
           at.y >= tuning.min_y;
  }

  /// Squared.
  [[nodiscard]] float from_death(glm::vec3 at) const {
    return squared_length(at - state_.position);
  }
  [[nodiscard]] bool is_by_death(glm::vec3 at) const {
    return from_death(at) < fleet_.tuning.spacing * fleet_.tuning.spacing;
  }
  [[nodiscard]] bool is_in_water() const { return state_.underwater > 0; }
  [[nodiscard]] bool drives_on_water() const {
    return fleet_.death_limits[group_of(vehicle_)].max_underwater[lane_of(vehicle_)] > 0;
  }

  [[nodiscard]] const TickState& tick() const { return fleet_.tick_states[group_of(vehicle_)]; }
  [[nodiscard]] glm::vec3 last_good() const { return tick().last_good.get(lane_of(vehicle_)); }
  [[nodiscard]] bool has_last_good() const { return is_in_area(last_good()); }
  [[nodiscard]] std::size_t count() const { return fleet_.count(vehicle_); }
  [[nodiscard]] glm::vec3 entry(std::size_t index) const { return fleet_.entry(vehicle_, index); }

  [[nodiscard]] Choice to_entry(std::size_t index) const {
    return {{entry(index), Source::kList}, index};
  }
  [[nodiscard]] Choice to_last_good() const { return {{last_good(), Source::kLastGood}, count()}; }
  [[nodiscard]] Choice stay() const { return {{state_.position, Source::kDeathPosition}, count()}; }

  const FleetState& fleet_;
  TakenPlaces& taken_;
  std::size_t vehicle_;
  const VehicleState& state_;
  const World* world_;
};

void take(FleetState& fleet, std::size_t vehicle, const VehicleState& state, const Choice& choice) {
  TickState& tick = fleet.tick_states[group_of(vehicle)];
  const std::size_t lane = lane_of(vehicle);
  const auto [respawn, kept] = choice;
  if (respawn.source == Source::kList) {
    fleet.headings[vehicle] = unpacked(fleet.entry_heading(vehicle, kept));
    tick.newest.set(lane, kept > 0 ? fleet.entry(vehicle, kept - 1) : glm::vec3{kNoPosition});
    const std::size_t head = fleet.slot_of(vehicle, kept) + 1;
    fleet.cursors[kHead][vehicle] =
        static_cast<std::int32_t>(head < fleet.tuning.capacity ? head : 0);
    fleet.cursors[kCount][vehicle] = static_cast<std::int32_t>(kept);
  } else if (respawn.source == Source::kLastGood) {
    fleet.headings[vehicle] = unpacked(tick.last_good_heading[lane]);
  } else {
    fleet.headings[vehicle] = levelled(state.forward);
  }
  fleet.zero_timers(vehicle);
  tick.last_saved.set(lane, glm::vec3{kNoPosition});
  tick.last_respawn.set(lane, respawn.position);
}

}  // namespace

Respawn FleetState::respawn(std::size_t vehicle, const VehicleState& state, const World* world) {
  taken.start({});
  const Choice choice = Chooser(*this, vehicle, state, world).choose();
  take(*this, vehicle, state, choice);
  return choice.respawn;
}

// Every place is chosen before any is taken, so a World that throws costs no vehicle an entry.
Deaths FleetState::respawn_dead(const VehicleState* states, const World& world) {
  const std::span<Fleet::Death> dead(deaths.data(), death_count);
  taken.start(dead);
  for (std::uint32_t i = 0; i < dead.size(); ++i) {
    Fleet::Death& death = dead[i];
    const Choice choice = Chooser(*this, death.vehicle, states[death.vehicle], &world).choose();
    death.respawn = choice.respawn;
    entries_kept[death.vehicle] = static_cast<std::uint32_t>(choice.kept);
    // The game has a vehicle at its death position already, so the World can tell of that one.
    if (choice.respawn.source != Source::kDeathPosition && i + 1 < dead.size()) taken.add(i);
  }
  for (const Fleet::Death& death : dead)
    take(*this, death.vehicle, states[death.vehicle], {death.respawn, entries_kept[death.vehicle]});
  return dead;
}

}  // namespace respawn::fuel::detail
