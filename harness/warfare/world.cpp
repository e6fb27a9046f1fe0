#include "harness/warfare/world.h"

#include <algorithm>

namespace respawn::warfare {

std::optional<Index> World::nearest(const std::vector<Index>& among, Point to) const {
  if (among.empty()) return std::nullopt;
  return *std::ranges::min_element(among, {}, [&](Index index) { return distance_to(index, to); });
}

std::vector<Index> World::all_of(Type type) const {
  std::vector<Index> found;
  for (Index index = 0; index < objects.size(); ++index) {
    if (objects[index].type == type) found.push_back(index);
  }
  return found;
}

void World::apply(const std::vector<Change>& changes) {
  for (const Change& change : changes) objects[change.index] = change.after;
}

}  // namespace respawn::warfare
