// What replay and soak count of a run, and how two runs of the same frames differ.
#pragma once
#include <numeric>
#include <set>

#include "harness/fuel/search/run_drawing.h"
#include "harness/io/json.h"

namespace respawn::fuel {

inline Json json_of(vec3 v) { return {v.x, v.y, v.z}; }

/// Keeps the `most` least of both.
template <class T>
void merge_first(std::set<T>& first, const std::set<T>& more, std::size_t most) {
  first.insert(more.begin(), more.end());
  while (first.size() > most) first.erase(--first.end());
}

/// Whole metres, so that sums do not depend on the order in which threads finish.
struct Distances {
  static constexpr std::size_t kBins = 256;

  std::array<std::uint64_t, kBins> bins{};  ///< The last holds everything longer.
  std::uint64_t longest = 0;

  void add(double metres) {
    const auto whole = static_cast<std::uint64_t>(metres < 1e9 ? std::round(metres) : 1e9);
    ++bins[std::min<std::size_t>(whole, kBins - 1)];
    longest = std::max(longest, whole);
  }

  void merge(const Distances& other) {
    std::ranges::transform(bins, other.bins, bins.begin(), std::plus());
    longest = std::max(longest, other.longest);
  }

  std::uint64_t count() const {
    return std::accumulate(bins.begin(), bins.end(), std::uint64_t{0});
  }

  std::uint64_t percentile(double share) const {
    const double wanted = share * static_cast<double>(count());
    std::uint64_t seen = 0;
    for (std::size_t metres = 0; metres + 1 < kBins; ++metres) {
      seen += bins[metres];
      if (static_cast<double>(seen) >= wanted) return metres;
    }
    return kBins - 1;
  }

  void serialize(auto& archive) { archive(bins, longest); }
};

/// The respawns that are elsewhere than another run's of the same frame.
struct Moves {
  static constexpr std::size_t kListed = 10;

  struct Move {
    double metres;
    double time;
    std::size_t vehicle;
    vec3 from;
    vec3 to;

    bool operator<(const Move& other) const {
      return std::tie(other.metres, time, vehicle) < std::tie(metres, other.time, other.vehicle);
    }
    void serialize(auto& archive) { archive(metres, time, vehicle, from, to); }
  };

  Distances distances;
  std::set<Move> longest;

  void compare(vec3 from, vec3 to, double time, std::size_t vehicle = 0);
  void merge(const Moves& other);
  Json longest_json() const;
  void serialize(auto& archive) { archive(distances, longest); }
};

struct Totals {
  std::uint64_t saves = 0;
  std::uint64_t respawns = 0;
  std::uint64_t accidents = 0;  ///< Runs of deaths with no frame survived between them.
  std::array<std::uint64_t, kCauseNames.size()> deaths{};
  bool dying = false;  ///< In the latest frame.

  /// Counts all but the saves. Call it for every frame.
  void add(const FrameResult& frame);
  void merge(const Totals& other);
  Json deaths_json() const;
  void serialize(auto& archive) { archive(saves, respawns, accidents, deaths); }
};

inline bool dies(const FrameResult& frame) { return plays_cutscene(frame.death.causes); }

/// The same frames with the game's own values, and the respawns that a user's have moved.
struct AtGamesValues {
  Totals totals;
  Moves moves;

  Json json() const;
  void serialize(auto& archive) { archive(totals, moves); }
};

struct Changed {
  std::string name;
  const Totals& now;
  const AtGamesValues& before;
};

/// A column for each.
Table table_of(std::span<const Changed> changes);

/// The first few of each, in one table with a header.
void list_longest(Table& table, const std::string& name, const Moves& moves);

}  // namespace respawn::fuel
