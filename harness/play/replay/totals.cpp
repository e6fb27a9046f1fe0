#include "harness/play/replay/totals.h"

#include "harness/io/output.h"
#include "harness/report/verdicts.h"

namespace respawn::fuel {

Json violation_json(std::size_t row, const Finding& finding) {
  Json keys{{"invariant", kInvariantTable[row].name}, {"t", 0.0}};
  keys.update(to_json(finding));
  return keys;
}

void warn_of_sparse_frames(double seconds, const Tuning& tuning, std::string_view advice) {
  if (seconds <= 1.01 * tuning.save_interval) return;
  warn(
      fmt::format("save_interval is {} s, but a frame has at most one tick, and this has a frame "
                  "every {:g} s{}",
                  tuning.save_interval, seconds, advice));
}

void MovedRespawns::compare(vec3 from, vec3 to, double time, std::size_t vehicle) {
  if (same_place(from, to)) return;
  const double metres = std::fmin(distance_between(from, to), kInfinity);  // a NaN has no order
  distances.add(metres);
  merge_first(longest, {{metres, time, vehicle, from, to}}, kListed);
}

void MovedRespawns::merge(const MovedRespawns& other) {
  distances.merge(other.distances);
  merge_first(longest, other.longest, kListed);
}

Json MovedRespawns::longest_json() const {
  Json all = Json::array();
  for (const auto& [metres, time, vehicle, from, to] : longest) {
    all.push_back({{"t", time},
                   {"vehicle", vehicle},
                   {"distance", metres},
                   {"from", json_of(from)},
                   {"position", json_of(to)}});
  }
  return all;
}

void Totals::merge(const Totals& other) {
  saves += other.saves;
  respawns += other.respawns;
  accidents += other.accidents;
  loops += other.loops;
  deadly_respawns += other.deadly_respawns;
  std::ranges::transform(deaths, other.deaths, deaths.begin(), std::plus());
}

Json Totals::deaths_json() const {
  Json all = Json::object();
  for (std::size_t bit = 0; bit < deaths.size(); ++bit) {
    if (deaths[bit] > 0) all[std::string(kCauseNames[bit])] = deaths[bit];
  }
  return all;
}

Json Baseline::json() const {
  return {{"saves", totals.saves},
          {"respawns", totals.respawns},
          {"accidents", totals.accidents},
          {"deaths", totals.deaths_json()},
          {"respawns_moved", moves.distances.count()},
          {"moved_most", moves.longest_json()}};
}

Table comparison_table(std::span<const TotalsPair> comparisons) {
  Table table{{{"the game's values -> yours"}}};
  for (const TotalsPair& one : comparisons) table.rows[0].push_back(one.name);
  const auto add_row = [&](const std::string& label, const auto& count) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, label);
    for (const TotalsPair& one : comparisons) {
      const std::uint64_t before = std::invoke(count, one.before.totals);
      const std::uint64_t now = std::invoke(count, one.now);
      cells.push_back(with_commas(before) +
                      (now == before ? ", the same" : " -> " + with_commas(now)));
    }
  };
  add_row("saves", &Totals::saves);
  add_row("accidents", &Totals::accidents);
  add_row("deaths", &Totals::respawns);
  for (std::size_t bit = 0; bit < kCauseNames.size(); ++bit) {
    const auto deaths = [&](const Totals& totals) { return totals.deaths[bit]; };
    const auto has_any = [&](const TotalsPair& one) {
      return deaths(one.now) + deaths(one.before.totals) > 0;
    };
    if (std::ranges::any_of(comparisons, has_any))
      add_row(fmt::format("  {}", kCauseNames[bit]), deaths);
  }
  std::vector<std::string>& moved = table.rows.emplace_back(1, "respawns moved");
  for (const TotalsPair& one : comparisons) {
    const DistanceHistogram& distances = one.before.moves.distances;
    moved.push_back(
        with_commas(distances.count()) +
        (distances.count() > 0 ? fmt::format(", by up to {} m", distances.longest) : ""));
  }
  return table;
}

}  // namespace respawn::fuel
