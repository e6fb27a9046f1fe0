#include <nanoflann.hpp>

#include "harness/warfare/rules.h"

namespace respawn::warfare {
namespace {

constexpr double kLeaderRange = 50;
constexpr double kHotRadius = 50;

bool is_threat(const World& world, const Object& object) {
  const Side side = object.side;
  const bool in_the_open =
      is_vehicle(object.type) || (object.type == Type::kLeader && !object.vehicle);
  if (!in_the_open || !object.alive || side == Side::kCivilian) return false;
  if (world.threeway) return side != world.side;
  if (side == Side::kResistance) return world.params.camps_rule == 2;
  return side == (world.side == Side::kWest ? Side::kEast : Side::kWest);
}

/// The hostiles near enough to the death to make a camp hot. nanoflann names the functions.
struct Threats {
  const World& world;
  std::vector<Index> all = world.where([&](const Object& object) {
    return is_threat(world, object) && distance(object.position, world.death) <= 2 * kHotRadius;
  });

  std::size_t kdtree_get_point_count() const { return all.size(); }
  double kdtree_get_pt(std::size_t i, std::size_t axis) const {
    const Point at = world[all[i]].position;
    return std::array{at.x, at.y, at.z}[axis];
  }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

using ThreatTree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Threats>, Threats, 3>;

/// A nanoflann result set that ends the search at the first threat in range.
struct FirstThreat {
  using DistanceType = double;
  bool found = false;

  /// A little wide, so that the tree's rounding cannot hide a threat at the very edge.
  static double worstDist() { return kHotRadius * kHotRadius + 1e-9; }
  bool addPoint(double squared_distance, std::size_t /*i*/) {
    found = std::sqrt(squared_distance) <= kHotRadius;
    return !found;
  }
  bool full() const { return found; }
  static void sort() {}
};

class SpawnListBuilder {
 public:
  SpawnListBuilder(const World& world, Defects defects) : world_(world), defects_(defects) {
    list_.why.resize(world.objects.size(), "never a spawn");
    list_.listed.resize(world.objects.size());
  }

  SpawnList for_player() {
    add_base();
    const bool wreck_only = !world_[world_.hq].alive && list_.spawns.size() == 1;
    const bool keeps_wreck = wreck_only && !may_use_towns() && defects_.has(Defect::kDeadHqSpawn);
    if (!world_[world_.hq].alive && !keeps_wreck) drop_hq();
    add_ambulances(true);
    add_each(Type::kMash, "his tent, in reach", [&](Index i) { return why_not_mash(i); });
    add_each(Type::kLeader, "his leader, within 50 m", [&](Index i) { return why_not_leader(i); });
    add_towns();
    list_.why[world_.start] = "only a last resort";
    if (wreck_only && may_use_towns()) add(world_.start, "resistance has no base left");
    add_camps();
    if (list_.spawns.empty()) add(world_.start, "nothing else is left");
    return std::move(list_);
  }

  SpawnList for_ai() {
    add_camps();
    add_ambulances(false);
    return std::move(list_);
  }

 private:
  void add(Index index, const char* why) {
    list_.spawns.push_back(index);
    list_.listed[index] = true;
    list_.why[index] = why;
  }

  /// `why_not` gives the reason to leave an object out, or null.
  void add_each(Type type, const char* why, const auto& why_not) {
    for (const Index index : world_.all_of(type)) {
      list_.why[index] = why_not(index);
      if (list_.why[index] == nullptr) add(index, why);
    }
  }

  double from_death(Index index) const { return world_.distance_to(index, world_.death); }
  bool may_use_towns() const { return world_.threeway && world_.side == Side::kResistance; }

  const char* why_lost(Index index) const {
    if (!world_.owns(index)) return "another side's";
    return world_[index].alive ? nullptr : "destroyed";
  }

  void add_base() {
    add(world_.hq, world_[world_.hq].alive ? "the HQ" : "a wreck, but no factory stands");
    for (const Type type : {Type::kBarracks, Type::kLight, Type::kHeavy, Type::kAir}) {
      add_each(type, "a living factory", [&](Index i) { return why_lost(i); });
    }
  }

  void drop_hq() {
    std::erase(list_.spawns, world_.hq);
    list_.listed[world_.hq] = false;
    list_.why[world_.hq] = "destroyed";
  }

  void add_ambulances(bool to_board) {
    add_each(Type::kAmbulance, "an ambulance in reach", [&](Index i) -> const char* {
      if (world_.params.mobile == 0) return "mobile respawn is off";
      if (!world_[i].alive) return "destroyed";
      if (from_death(i) > world_.reach()) return "out of reach";
      if (!world_.owns(i) && !defects_.has(Defect::kEnemyAmbulance)) return "another side's";
      if (to_board && world_[i].free_seats == 0) return "no free seat";
      if (to_board && world_[i].locked && !defects_.has(Defect::kAmbulancePreviewMismatch))
        return "locked";
      return nullptr;
    });
  }

  const char* why_not_mash(Index index) const {
    if (world_.params.mash == 0) return "MASH respawn is off";
    return from_death(index) > world_.reach() ? "out of reach" : why_lost(index);
  }

  const char* why_not_leader(Index index) const {
    if (world_.params.leader == 0) return "leader respawn is off";
    if (world_[index].own_squad) return "the player is in his own squad";
    if (!world_[index].alive) return "dead";
    return from_death(index) > kLeaderRange ? "over 50 m away" : why_lost(index);
  }

  void add_towns() {
    std::vector<int> camps(world_.objects.size());
    std::vector<int> lost(world_.objects.size());
    for (const Index camp : world_.all_of(Type::kCamp)) {
      ++camps[world_[camp].town];
      if (!world_.owns(camp)) ++lost[world_[camp].town];
    }
    add_each(Type::kTown, "own, with no camp lost", [&](Index i) -> const char* {
      if (!may_use_towns()) return "only for resistance in threeway";
      if (!world_.owns(i)) return "another side's";
      if (lost[i] > 0) return "one of its camps is lost";
      return camps[i] == 0 && !defects_.has(Defect::kZeroCampTown) ? "it has no camp" : nullptr;
    });
  }

  void add_camps() {
    const Threats threats{world_};
    const ThreatTree tree(3, threats);
    const auto is_hot = [&](Index camp) {
      const Point at = world_[camp].position;
      FirstThreat first;
      return world_.params.camps_rule > 0 && from_death(camp) < kHotRadius &&
             tree.findNeighbors(first, std::array{at.x, at.y, at.z}.data(), {});
    };
    const std::optional<Index> town = world_.nearest(world_.all_of(Type::kTown), world_.death);
    std::vector<Index> usable = world_.all_of(Type::kCamp);
    std::erase_if(usable, [&](Index camp) { return why_not_camp(camp, town) != nullptr; });
    const std::optional<Index> nearest = world_.nearest(usable, world_.death);
    const bool only_nearest =
        world_.params.camps_mode == 1 && defects_.has(Defect::kClassicHotCamp);

    add_each(Type::kCamp, "a usable camp", [&](Index camp) -> const char* {
      if (const char* why = why_not_camp(camp, town)) return why;
      const bool tested = !only_nearest || camp == nearest;
      return tested && is_hot(camp) ? "hot: the death and a hostile are within 50 m" : nullptr;
    });
  }

  const char* why_not_camp(Index camp, std::optional<Index> nearest_town) const {
    const Parameters& params = world_.params;
    const Index town = world_[camp].town;
    if (params.camps_mode == 0) return "camp respawn is off";
    if (params.camps_mode == 1) {
      if (town != nearest_town) return "its town is not the nearest";
      if (from_death(town) >= params.camps_range) return "its town is out of range";
    } else if (from_death(camp) > params.camps_range) {
      return "out of range";
    }
    if (params.camps_mode == 3 && !world_.owns(town)) return "its town is another side's";
    return why_lost(camp);
  }

  const World& world_;
  Defects defects_;
  SpawnList list_;
};

}  // namespace

SpawnList player_spawns(const World& world, Defects defects) {
  return SpawnListBuilder(world, defects).for_player();
}

SpawnList ai_candidates(const World& world, Defects defects) {
  return SpawnListBuilder(world, defects).for_ai();
}

}  // namespace respawn::warfare
