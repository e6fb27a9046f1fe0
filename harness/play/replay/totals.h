// What replay and soak both report of a run, and how two runs of the same frames differ.
#pragma once
#include <numeric>
#include <set>

#include "harness/fuel/search/run_drawing.h"
#include "harness/io/json.h"

namespace respawn::fuel {

inline Json json_of(vec3 v) { return {v.x, v.y, v.z}; }

/// to_json(finding), with the invariant's name, and with a `t` even if the finding has no time.
Json violation_json(std::size_t row, const Finding& finding);

/// If frames that many seconds apart cannot give a tick at each save interval.
void warn_of_sparse_frames(double seconds, const Tuning& tuning, std::string_view advice = "");

/// Keeps the `most` least of both.
template <class T>
void merge_first(std::set<T>& first, const std::set<T>& more, std::size_t most) {
  first.insert(more.begin(), more.end());
  while (first.size() > most) first.erase(--first.end());
}

/// Whole metres, so that sums do not depend on the order in which threads finish.
struct DistanceHistogram {
  static constexpr std::size_t kBins = 256;
  static constexpr double kMaxMetres = 1e9;

  std::array<std::uint64_t, kBins> bins{};  ///< The last holds everything longer.
  std::uint64_t longest = 0;

  void add(double metres) {
    // A NaN counts as the longest too.
    const auto whole = static_cast<std::uint64_t>(std::fmin(std::round(metres), kMaxMetres));
    ++bins[std::min<std::size_t>(whole, kBins - 1)];
    longest = std::max(longest, whole);
  }

  void merge(const DistanceHistogram& other) {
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
struct MovedRespawns {
  static constexpr std::size_t kListed = 10;

  struct Move {
    double metres;
    double time;
    std::size_t vehicle;
    vec3 from;
    vec3 to;

    /// The longest comes first.
    bool operator<(const Move& other) const {
      return std::tie(other.metres, time, vehicle) < std::tie(metres, other.time, other.vehicle);
    }
    void serialize(auto& archive) { archive(metres, time, vehicle, from, to); }
  };

  DistanceHistogram distances;
  std::set<Move> longest;

  void compare(vec3 from, vec3 to, double time, std::size_t vehicle = 0);
  void merge(const MovedRespawns& other);
  Json longest_json() const;
  void serialize(auto& archive) { archive(distances, longest); }
};

struct Totals {
  std::uint64_t saves = 0;
  std::uint64_t respawns = 0;
  std::uint64_t accidents = 0;
  std::uint64_t loops = 0;
  std::uint64_t deadly_respawns = 0;  ///< Of a soak: in water or out of area, so they die again.
  std::array<std::uint64_t, kCauseNames.size()> deaths{};

  void merge(const Totals& other);
  Json deaths_json() const;
  void serialize(auto& archive) {
    archive(saves, respawns, accidents, loops, deadly_respawns, deaths);
  }
};

/// The same frames with the game's own values, and the respawns that a user's have moved.
struct Baseline {
  Totals totals;
  MovedRespawns moves;

  Json json() const;
  void serialize(auto& archive) { archive(totals, moves); }
};

/// One subject's totals with --set, and without.
struct TotalsPair {
  std::string name;
  const Totals& now;
  const Baseline& before;
};

/// What --set changed, with a column for each subject.
Table comparison_table(std::span<const TotalsPair> comparisons);

}  // namespace respawn::fuel
