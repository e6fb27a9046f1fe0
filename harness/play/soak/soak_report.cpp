#include "harness/play/soak/journey.h"
#include "harness/play/soak/soak.h"
#include "harness/report/verdicts.h"

namespace respawn::fuel {
namespace {

double seconds_of(const Tally& tally) {
  return static_cast<double>(tally.frames) / Journey::kFramesASecond;
}

double saves_a_second(const Tally& tally) {
  return tally.frames == 0 ? 0 : static_cast<double>(tally.totals.saves) / seconds_of(tally);
}

std::string spread(const DistanceHistogram& distances) {
  if (distances.count() == 0) return "-";
  return fmt::format("{} / {} m", distances.percentile(0.5), distances.longest);
}

Json to_json(const DistanceHistogram& distances) {
  return {{"median", distances.percentile(0.5)},
          {"p99", distances.percentile(0.99)},
          {"max", distances.longest}};
}

std::string moved(const Tally& tally) {
  const auto respawns = static_cast<double>(std::max<std::uint64_t>(tally.respawns.count(), 1));
  const std::uint64_t count = tally.moved.distances.count();
  return fmt::format("{} ({:.1f}%)", with_commas(count),
                     100 * static_cast<double>(count) / respawns);
}

Table results_table(std::span<const SoakResult> results) {
  Table table{{{""}}};
  for (const SoakResult& result : results) table.rows[0].push_back(result.name);
  const auto row = [&](std::string_view label, const auto& cell) {
    table.rows.emplace_back(1, std::string(label));
    for (const SoakResult& result : results) table.rows.back().emplace_back(cell(result.tally));
  };
  row("vehicle-hours", [](const Tally& t) { return fmt::format("{:.1f}", seconds_of(t) / 3600); });
  row("saves a second", [](const Tally& t) { return fmt::format("{:.2f}", saves_a_second(t)); });
  row("peak list size", [](const Tally& t) { return with_commas(t.peak_size); });
  row("overflows", [](const Tally& t) { return with_commas(t.overflows); });
  row("  the first after", [](const Tally& t) {
    return t.overflows == 0 ? "-"
                            : fmt::format("{:.1f} hours", t.first_overflows.begin()->time / 3600);
  });
  row("accidents", [](const Tally& t) { return with_commas(t.totals.accidents); });
  row("  loops", [](const Tally& t) { return with_commas(t.totals.loops); });
  row("respawns", [](const Tally& t) { return with_commas(t.respawns.count()); });
  for (std::size_t bit = 0; bit < kCauseNames.size(); ++bit) {
    const auto has_it = [&](const Tally& t) { return t.totals.deaths[bit] > 0; };
    if (std::ranges::none_of(results, has_it, &SoakResult::tally)) continue;
    row(fmt::format("  {}", kCauseNames[bit]),
        [&](const Tally& t) { return with_commas(t.totals.deaths[bit]); });
  }
  row("  distance, median / max", [](const Tally& t) { return spread(t.respawns); });
  row("  in water or out of area",
      [](const Tally& t) { return with_commas(t.totals.deadly_respawns); });
  row("  moved from the original's", moved);
  row("  moved by, median / max", [](const Tally& t) { return spread(t.moved.distances); });
  for (std::size_t i = 0; i < kInvariantTable.size(); ++i) {
    const auto breaks = [&](const Tally& t) { return t.violations.contains(i); };
    if (std::ranges::none_of(results, breaks, &SoakResult::tally)) continue;
    row(kInvariantTable[i].name, [&](const Tally& t) {
      if (breaks(t)) return "BROKEN";
      return t.exercised[i] ? "holds" : "not exercised";
    });
  }
  return table;
}

void add_longest_moves(Table& table, const std::string& name, const MovedRespawns& moves) {
  constexpr std::size_t kShown = 3;
  const auto place = [](vec3 at) {
    return fmt::format("({:.1f}, {:.1f}, {:.1f})", at.x, at.y, at.z);
  };
  std::size_t shown = 0;
  for (const auto& [metres, time, vehicle, from, to] : moves.longest) {
    if (shown == kShown) return;
    ++shown;
    table.rows.push_back({name, fmt::format("{:.0f} m", metres), std::to_string(vehicle),
                          time_digits(time), place(from), place(to)});
  }
}

/// The respawns that moved most, and what --set changed.
std::vector<Table> details(const SoakReport& report) {
  Table longest{{{"moved most", "by", "vehicle", "t", "from", "to"}}};
  std::vector<TotalsPair> comparisons;
  for (const auto& [name, tally] : report.results) {
    add_longest_moves(longest, name + ", from original", tally.moved);
    comparisons.push_back({name, tally.totals, tally.baseline});
  }
  for (const auto& [name, tally] : report.results)
    add_longest_moves(longest, name + ", by --set", tally.baseline.moves);
  std::vector<Table> tables;
  if (!report.options.set.empty()) tables.push_back(comparison_table(comparisons));
  if (longest.rows.size() > 1) tables.push_back(longest);
  return tables;
}

std::string breaks_of(std::span<const SoakResult> results) {
  std::string text;
  for (const auto& [name, tally] : results) {
    if (tally.violations.empty()) text += printable(name) + " breaks no invariant.\n";
    for (const auto& [row, incident] : tally.violations) {
      Finding finding = incident.event;
      finding.time.reset();  // or describe() would name a line, which a journey does not have
      text +=
          fmt::format("{}, on vehicle {} after {}: {}", printable(name), incident.vehicle,
                      describe_time(incident.time), describe(kInvariantTable[row], finding, true));
    }
  }
  return text;
}

std::string summary(const SoakReport& report) {
  const double metres = report.road_metres;
  const std::string length =
      metres < 999.5 ? fmt::format("{:.0f} m", metres) : fmt::format("{:.0f} km", metres / 1000);
  return fmt::format("{} for {:g} hours on {} of roads; fixed runs on core with {}.{}",
                     count_of(report.options.vehicles, "vehicle", "vehicles"), report.options.hours,
                     length, report.simd,
                     interrupted() ? " INTERRUPTED: these are the results so far." : "");
}

Json to_json(const SoakResult& result, bool with_set) {
  const Tally& tally = result.tally;
  Json loops = Json::array();
  for (const auto& [time, vehicle, loop] : tally.first_loops) {
    loops.push_back(
        {{"t", time},
         {"vehicle", vehicle},
         {"deaths", std::isfinite(loop.deaths) ? Json(std::llround(loop.deaths)) : Json()},
         {"position", json_of(loop.position)}});
  }
  Json overflows = Json::array();
  for (const auto& [time, vehicle, finding] : tally.first_overflows)
    overflows.push_back({{"t", time}, {"vehicle", vehicle}});
  Json violations = Json::array();
  for (const auto& [row, incident] : tally.violations) {
    violations.push_back(violation_json(row, incident.event));
    violations.back()["vehicle"] = incident.vehicle;
  }
  Json all{{"name", result.name},
           {"vehicle_hours", seconds_of(tally) / 3600},
           {"saves", tally.totals.saves},
           {"saves_per_second", saves_a_second(tally)},
           {"peak_list_size", tally.peak_size},
           {"overflows", tally.overflows},
           {"first_overflows", overflows},
           {"deaths", tally.totals.deaths_json()},
           {"accidents", tally.totals.accidents},
           {"loop_count", tally.totals.loops},
           {"loops", loops},
           {"respawns", tally.respawns.count()},
           {"respawn_distance", to_json(tally.respawns)},
           {"respawn_loops", tally.totals.deadly_respawns},
           {"respawns_moved", tally.moved.distances.count()},
           {"moved_distance", to_json(tally.moved.distances)},
           {"moved_most", tally.moved.longest_json()},
           {"violations", violations}};
  if (with_set) all["game_values"] = tally.baseline.json();
  return all;
}

}  // namespace

std::string SoakReport::text() const {
  std::string text = fmt::format("{}\n\n{}\n", summary(*this), results_table(results).to_text());
  for (const Table& table : details(*this)) text += table.to_text() + "\n";
  return text + breaks_of(results);
}

std::vector<std::string> SoakReport::warnings() const {
  std::vector<std::string> all;
  for (const auto& [name, tally] : results) {
    if (tally.totals.loops == 0) continue;
    const Incident<Accident>& first = *tally.first_loops.begin();
    all.push_back(fmt::format("{} has {}. The first is vehicle {}'s, after {}: it {}",
                              printable(name), count_of(tally.totals.loops, "loop", "loops"),
                              first.vehicle, describe_time(first.time), first.event.bad_respawn));
  }
  return all;
}

Json SoakReport::json() const {
  Json all{{"simd", simd},
           {"vehicle_hours", seconds_of(results[0].tally) / 3600},
           {"rounding", kRoundings[rounding]},
           {"road_metres", road_metres},
           {"set", options.set.json()}};
  for (const SoakResult& result : results)
    all["subjects"].push_back(to_json(result, !options.set.empty()));
  return all;
}

void SoakReport::add_to(Page& page) const {
  page.paragraph(summary(*this));
  page.heading("List size of the first vehicle");
  std::vector<NamedCurve> curves;
  for (const auto& [name, tally] : results) {
    if (tally.drawing) curves.push_back({name, tally.drawing->sizes()});
  }
  plot(page.body(), "entries", curves);
  page.heading("The same journeys under each rule set");
  page.table(results_table(results));
  for (const Table& table : details(*this)) page.table(table);
  page.code(breaks_of(results));
  if (const std::optional<RunDrawing>& drawing = results.back().tally.drawing) {
    page.heading("The first vehicle under " + results.back().name);
    drawing->draw_close_ups(drawing->draw_map(page));
  }
}

}  // namespace respawn::fuel
