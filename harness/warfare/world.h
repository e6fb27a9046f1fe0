#pragma once
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "harness/io/names.h"
#include "harness/warfare/parameters.h"

namespace respawn::warfare {

enum class Side : std::uint8_t { kWest, kEast, kResistance, kCivilian };
inline constexpr auto kSides = names_of<Side>("west", "east", "resistance", "civilian");

// clang-format off
enum class Type : std::uint8_t {
  kHq, kBarracks, kLight, kHeavy, kAir, kService,
  kStart, kMash, kTown, kCamp, kUnit, kAmbulance, kLeader,
};
// clang-format on
inline constexpr auto kTypes =
    names_of<Type>("hq", "barracks", "light", "heavy", "air", "service", "start", "mash", "town",
                   "camp", "unit", "ambulance", "leader");

constexpr bool is_factory(Type type) { return type >= Type::kBarracks && type <= Type::kAir; }
constexpr bool is_structure(Type type) { return is_factory(type) || type == Type::kService; }
constexpr bool is_vehicle(Type type) {
  return type == Type::kHq || type == Type::kUnit || type == Type::kAmbulance;
}

/// z is the height.
struct Point {
  double x = 0, y = 0, z = 0;
};

inline double distance(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) +
                   (a.z - b.z) * (a.z - b.z));
}

/// An object's place in the world's order.
using Index = std::size_t;

struct Object {
  std::string id;
  Type type = Type::kUnit;
  Point position;
  bool alive = true;
  Side side = Side::kWest;
  Index town = 0;  ///< Of a camp.
  int free_seats = 1;
  bool locked = false;
  bool own_squad = false;
  std::optional<Index> vehicle;  ///< That a leader is in.

  bool can_be_boarded() const { return alive && !locked && free_seats > 0; }
};

/// An object as an event leaves it.
struct ListChange {
  Index index = 0;
  Object after;
};

/// The battlefield, seen by the side that respawns.
struct World {
  Parameters params;
  Side side = Side::kWest;
  bool threeway = false;
  int range_level = 0;
  Point death;
  std::vector<Object> objects;
  Index hq = 0;
  Index start = 0;

  const Object& operator[](Index index) const { return objects[index]; }
  bool owns(Index index) const { return objects[index].side == side; }
  bool is_base(Index index) const { return index == hq || is_structure(objects[index].type); }
  double reach() const {
    return std::array{250, 350, 500}.at(static_cast<std::size_t>(range_level));
  }

  /// The object itself, or the vehicle that it is in.
  Index anchor_of(Index index) const { return objects[index].vehicle.value_or(index); }
  double distance_to(Index index, Point from) const {
    return distance(objects[anchor_of(index)].position, from);
  }

  /// The earliest wins a tie.
  std::optional<Index> nearest(const std::vector<Index>& among, Point to) const {
    if (among.empty()) return std::nullopt;
    return *std::ranges::min_element(among, {},
                                     [&](Index index) { return distance_to(index, to); });
  }

  /// In the world's order.
  std::vector<Index> where(const auto& wanted) const {
    std::vector<Index> found;
    for (Index index = 0; index < objects.size(); ++index) {
      if (wanted(objects[index])) found.push_back(index);
    }
    return found;
  }

  std::vector<Index> all_of(Type type) const {
    return where([&](const Object& object) { return object.type == type; });
  }

  void apply(const std::vector<ListChange>& changes) {
    for (const ListChange& change : changes) objects[change.index] = change.after;
  }
};

}  // namespace respawn::warfare
