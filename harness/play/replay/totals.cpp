#include "harness/play/replay/totals.h"

namespace respawn::fuel {

void Moves::compare(vec3 from, vec3 to, double time, std::size_t vehicle) {
  if (same_place(from, to)) return;
  const double metres = std::fmin(distance_between(from, to), kInfinity);  // a NaN has no order
  distances.add(metres);
  merge_first(longest, {{metres, time, vehicle, from, to}}, kListed);
}

void Moves::merge(const Moves& other) {
  distances.merge(other.distances);
  merge_first(longest, other.longest, kListed);
}

Json Moves::longest_json() const {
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

void Totals::add(const FrameResult& frame) {
  const bool was_dying = std::exchange(dying, dies(frame));
  if (!frame.respawn) return;
  ++respawns;
  accidents += dying && !was_dying ? 1U : 0U;
  for (std::size_t bit = 0; bit < deaths.size(); ++bit)
    deaths[bit] += (frame.death.causes >> bit) & 1U;
}

void Totals::merge(const Totals& other) {
  saves += other.saves;
  respawns += other.respawns;
  accidents += other.accidents;
  std::ranges::transform(deaths, other.deaths, deaths.begin(), std::plus());
}

Json Totals::deaths_json() const {
  Json all = Json::object();
  for (std::size_t bit = 0; bit < deaths.size(); ++bit) {
    if (deaths[bit] > 0) all[std::string(kCauseNames[bit])] = deaths[bit];
  }
  return all;
}

Json AtGamesValues::json() const {
  return {{"saves", totals.saves},
          {"respawns", totals.respawns},
          {"accidents", totals.accidents},
          {"deaths", totals.deaths_json()},
          {"respawns_moved", moves.distances.count()},
          {"moved_most", moves.longest_json()}};
}

Table table_of(std::span<const Changed> changes) {
  Table table{{{"the game's values -> yours"}}};
  for (const Changed& changed : changes) table.rows[0].push_back(changed.name);
  const auto add_row = [&](const std::string& label, const auto& count, bool even_if_none = true) {
    std::vector<std::string> cells{label};
    for (const Changed& changed : changes) {
      const std::uint64_t before = std::invoke(count, changed.before.totals);
      const std::uint64_t now = std::invoke(count, changed.now);
      even_if_none = even_if_none || before + now > 0;
      cells.push_back(with_commas(before) +
                      (now == before ? ", the same" : " -> " + with_commas(now)));
    }
    if (even_if_none) table.rows.push_back(cells);
  };
  add_row("saves", &Totals::saves);
  add_row("accidents", &Totals::accidents);
  add_row("deaths", &Totals::respawns);
  for (std::size_t bit = 0; bit < kCauseNames.size(); ++bit) {
    add_row(
        fmt::format("  {}", kCauseNames[bit]),
        [bit](const Totals& totals) { return totals.deaths[bit]; }, false);
  }
  std::vector<std::string>& moved = table.rows.emplace_back(1, "respawns moved");
  for (const Changed& changed : changes) {
    const Distances& distances = changed.before.moves.distances;
    moved.push_back(
        with_commas(distances.count()) +
        (distances.count() > 0 ? fmt::format(", by up to {} m", distances.longest) : ""));
  }
  return table;
}

void list_longest(Table& table, const std::string& name, const Moves& moves) {
  constexpr std::size_t kShown = 3;
  for (std::size_t shown = 0; const auto& [metres, time, vehicle, from, to] : moves.longest) {
    if (table.rows.empty())
      table.rows.push_back({"moved most", "by", "vehicle", "t", "from", "to"});
    if (shown++ == kShown) return;
    const auto place = [](vec3 at) {
      return fmt::format("({:.1f}, {:.1f}, {:.1f})", at.x, at.y, at.z);
    };
    table.rows.push_back({name, fmt::format("{:.0f} m", metres), std::to_string(vehicle),
                          time_digits(time), place(from), place(to)});
  }
}

}  // namespace respawn::fuel
