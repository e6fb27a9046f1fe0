#include "harness/soak/tally.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

namespace respawn::harness {
namespace {

void keep_earliest(std::vector<Incident>& incidents, Incident incident, std::size_t most) {
  const auto place = std::upper_bound(incidents.begin(), incidents.end(), incident);
  incidents.insert(place, std::move(incident));
  if (incidents.size() > most) incidents.pop_back();
}

template <std::size_t N>
void add_each(std::array<std::uint64_t, N>& sums, const std::array<std::uint64_t, N>& more) {
  std::ranges::transform(sums, more, sums.begin(), std::plus());
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Distances, bins, longest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Incident, time, vehicle, what)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PerInvariant<std::vector<Incident>>, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, frames, saves, peak_size, overflows, first_overflows,
                                   deaths, respawns, moved, loops, violations)

void Distances::add(double metres) {
  const auto whole = static_cast<std::uint64_t>(metres < 1e9 ? std::round(metres) : 1e9);
  ++bins[std::min<std::size_t>(whole, kBins - 1)];
  longest = std::max(longest, whole);
}

void Distances::merge(const Distances& other) {
  add_each(bins, other.bins);
  longest = std::max(longest, other.longest);
}

std::uint64_t Distances::count() const {
  return std::accumulate(bins.begin(), bins.end(), std::uint64_t{0});
}

std::uint64_t Distances::percentile(double share) const {
  const double wanted = share * static_cast<double>(count());
  std::uint64_t seen = 0;
  for (std::size_t metres = 0; metres + 1 < kBins; ++metres) {
    seen += bins[metres];
    if (static_cast<double>(seen) >= wanted) return metres;
  }
  return kBins - 1;
}

void Tally::add_overflow(Incident incident) {
  ++overflows;
  keep_earliest(first_overflows, std::move(incident), kListedOverflows);
}

void Tally::add_violation(Invariant invariant, Incident incident) {
  keep_earliest(violations[invariant], std::move(incident), 1);
}

void Tally::merge(const Tally& other) {
  frames += other.frames;
  saves += other.saves;
  peak_size = std::max(peak_size, other.peak_size);
  overflows += other.overflows;
  for (const Incident& incident : other.first_overflows) {
    keep_earliest(first_overflows, incident, kListedOverflows);
  }
  add_each(deaths, other.deaths);
  respawns.merge(other.respawns);
  moved.merge(other.moved);
  loops += other.loops;
  for (const Invariant invariant : kInvariants.values()) {
    for (const Incident& incident : other.violations[invariant]) add_violation(invariant, incident);
  }
}

Invariants Tally::broken() const {
  Invariants found;
  for (const Invariant invariant : kInvariants.values()) {
    if (!violations[invariant].empty()) found.add(invariant);
  }
  return found;
}

std::string pack(const Tally& tally) {
  return nlohmann::json(tally).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Tally unpack_tally(const std::string& text) { return nlohmann::json::parse(text).get<Tally>(); }

}  // namespace respawn::harness
